package dev.ucc.bootstrap;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Consumer;

/** Stands between one rank and its store on loopback, and shows a test the rank's messages. */
public final class StoreRelay {
  /** The caller's part of the handshake: its hello and its response. */
  private static final int HANDSHAKE_MESSAGES = 2;

  private static final int HANDSHAKE_BYTES = 64;

  private StoreRelay() {}

  /** Returns the address to call in place of the store's. It serves one connection. */
  public static String start(String store, Consumer<Message> observer) {
    try {
      ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      int port = Integer.parseInt(store.substring(store.lastIndexOf(':') + 1));
      Thread.ofVirtual().start(() -> relay(listener, port, observer));
      return listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void relay(ServerSocket listener, int port, Consumer<Message> observer) {
    try (Socket rank = listener.accept();
        Socket store = new Socket(listener.getInetAddress(), port)) {
      listener.close();
      rank.setTcpNoDelay(true);
      store.setTcpNoDelay(true);
      Thread.ofVirtual().start(() -> answer(store, rank));
      var in = new DataInputStream(rank.getInputStream());
      var out = new DataOutputStream(store.getOutputStream());
      for (int i = 0; i < HANDSHAKE_MESSAGES; i++) {
        out.write(in.readNBytes(HANDSHAKE_BYTES));
      }
      while (true) {
        byte[] frame = in.readNBytes(in.readInt());
        observer.accept(MessageCodec.decode(frame));
        out.writeInt(frame.length);
        out.write(frame);
      }
    } catch (IOException _) {
      // One side has hung up.
    }
  }

  private static void answer(Socket store, Socket rank) {
    try {
      store.getInputStream().transferTo(rank.getOutputStream());
      rank.shutdownOutput();
    } catch (IOException _) {
      // One side has hung up.
    }
  }
}
