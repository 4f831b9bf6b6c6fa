package dev.ucc.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.kit.ForwardingContext;
import dev.ucc.kit.ForwardingLink;
import dev.ucc.kit.ForwardingTransport;
import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import dev.ucc.tests.failure.Warnings;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A transport that cleans up only when nothing is thrown must fail the rule about that. */
class BrokenCleanupTest {
  private final List<SocketChannel> sockets = new CopyOnWriteArrayList<>();

  @AutoClose final Warnings expected = new Warnings();

  @Test
  @Tag("long") // The kit gives a leak five seconds to go away.
  void aSocketThatOnlyOpenReleasesBreaksRule26() {
    Transport careless =
        new ForwardingTransport(Small.real("tcp")) {
          @Override
          public TlContext createContext(TlEnvironment environment) {
            return new ForwardingContext(super.createContext(environment)) {
              @Override
              public Link connect(int peer) throws IOException {
                return holdingASocketUntilOpen(super.connect(peer));
              }
            };
          }
        };
    String message =
        assertThrows(AssertionError.class, Small.of(careless)::rule26_anythingThrownFailsCleanly)
            .getMessage();
    assertTrue(message.contains("threw left: [descriptor"), message);
  }

  /** The socket is neither bound nor connected. */
  private Link holdingASocketUntilOpen(Link real) throws IOException {
    SocketChannel socket = SocketChannel.open();
    sockets.add(socket);
    return new ForwardingLink(real) {
      @Override
      public boolean open() throws IOException {
        socket.close();
        return super.open();
      }
    };
  }

  @AfterEach
  void closeSockets() throws IOException {
    for (SocketChannel socket : sockets) {
      socket.close();
    }
  }
}
