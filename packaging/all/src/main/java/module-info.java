/**
 * The API with the transports {@code shm} and {@code tcp}. A program need only require {@code
 * dev.ucc}, which finds the transports on the module path. Requiring this module in its place also
 * brings them into an image that {@code jlink} makes.
 */
module dev.ucc.all {
  requires transitive dev.ucc;
  requires dev.ucc.tl.shm;
  requires dev.ucc.tl.tcp;
}
