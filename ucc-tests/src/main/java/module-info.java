import org.jspecify.annotations.NullMarked;

/** The conformance kit: JUnit 5 tests that hold a transport to the rules of the SPI. */
@NullMarked
module dev.ucc.kit {
  requires transitive dev.ucc;
  requires transitive org.junit.jupiter.api;
  requires static org.jspecify;

  exports dev.ucc.kit;

  uses dev.ucc.spi.Transport;
}
