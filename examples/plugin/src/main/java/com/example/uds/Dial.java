package com.example.uds;

import dev.ucc.spi.TlEnvironment;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One rank's half of making a connection. The lower rank listens, and the higher one calls. */
interface Dial extends Closeable {
  /** Returns the connection, or null if it is not there yet. */
  @Nullable SocketChannel poll() throws IOException;

  /** Listens for one peer, in a folder that only this user can enter. */
  final class Listening implements Dial {
    private final Path folder;
    private final Path path;
    private final ServerSocketChannel server;

    Listening(TlEnvironment environment, int peer) throws IOException {
      Path parent = environment.settings().get(UdsTransport.DIR).toAbsolutePath();
      folder = Files.createTempDirectory(parent, "ucc-" + environment.jobId() + "-");
      path = folder.resolve("s");
      try {
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      } catch (IOException e) {
        Files.delete(folder);
        throw e;
      }
      try {
        server.bind(UnixDomainSocketAddress.of(path)).configureBlocking(false);
      } catch (IOException e) {
        close();
        throw new IOException("cannot listen on " + path + ": " + e.getMessage(), e);
      }
      environment.publish("for-" + peer, path.toString().getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public @Nullable SocketChannel poll() throws IOException {
      return server.accept();
    }

    @Override
    public void close() throws IOException {
      server.close();
      Files.deleteIfExists(path);
      Files.deleteIfExists(folder);
    }
  }

  /** Waits for the peer to publish its path, and connects to it. */
  final class Calling implements Dial {
    private final CompletableFuture<byte[]> path;

    Calling(TlEnvironment environment, int peer) {
      path = environment.lookup(peer, "for-" + environment.rank());
    }

    @Override
    public @Nullable SocketChannel poll() throws IOException {
      if (!path.isDone()) {
        return null;
      }
      // This does not wait: the peer already listens, and nobody else is in its queue.
      String text = new String(path.join(), StandardCharsets.UTF_8);
      return SocketChannel.open(UnixDomainSocketAddress.of(text));
    }

    @Override
    public void close() {}
  }
}
