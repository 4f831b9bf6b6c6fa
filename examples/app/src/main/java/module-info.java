/** A program that uses UCC. It names no transport: those on the module path are found. */
module com.example.app {
  requires dev.ucc;
}
