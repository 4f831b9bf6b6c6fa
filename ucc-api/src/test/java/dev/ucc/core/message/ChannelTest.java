package dev.ucc.core.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.core.progress.Cores;
import dev.ucc.core.progress.Engine;
import dev.ucc.spi.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Two ends of the message layer, over a link in memory that cuts the stream at random. */
class ChannelTest {
  private static final int LONG = 200_000;

  private static final class End implements Link {
    final ByteBuffer inbox = ByteBuffer.allocate(100_000);
    final Engine engine = new Engine(Cores.SHARED, 0);
    final Mailbox mailbox;
    final Channel channel;
    final Random random;
    End peer;
    boolean readsDirectly;
    boolean readsFail;
    long bytesReadDirectly;
    long bytesStreamed;

    End(Random random) {
      this.random = random;
      Mailboxes mailboxes = new Mailboxes(1000);
      mailbox = mailboxes.get(1);
      channel = mailbox.channel(new FramedLink("test", 0, this, mailboxes, engine, null), 0);
    }

    private int some(long most) {
      return (int) Math.min(most, random.nextInt(1 << random.nextInt(18)));
    }

    @Override
    public boolean open() {
      return true;
    }

    @Override
    public int maxBodyBytes() {
      return 1 << (10 + random.nextInt(9));
    }

    @Override
    public boolean hasCheapReads() {
      return random.nextBoolean();
    }

    @Override
    public int write(MemorySegment header, MemorySegment body, long offset, int length) {
      int count = some(Math.min(header.byteSize() + length, peer.inbox.remaining()));
      int ofHeader = (int) Math.min(count, header.byteSize());
      byte[] ofBody = body.asSlice(offset, count - ofHeader).toArray(JAVA_BYTE);
      peer.inbox.put(header.toArray(JAVA_BYTE), 0, ofHeader).put(ofBody);
      return count;
    }

    @Override
    public int read(MemorySegment destination, long offset, int length) {
      int count = some(Math.min(length, inbox.position()));
      MemorySegment.copy(inbox.array(), 0, destination, JAVA_BYTE, offset, count);
      inbox.flip().position(count).compact();
      bytesStreamed += count;
      return count;
    }

    @Override
    public boolean isReadByPeer() {
      return peer.readsDirectly;
    }

    @Override
    @SuppressWarnings("restricted") // The tests keep the memory at the address mapped.
    public boolean readPeer(long address, MemorySegment destination, long offset, long length) {
      if (!readsFail) {
        MemorySegment source = MemorySegment.ofAddress(address).reinterpret(length);
        MemorySegment.copy(source, 0, destination, offset, length);
        bytesReadDirectly += length;
      }
      return !readsFail;
    }

    @Override
    public void close() {}
  }

  private End sender;
  private End receiver;

  private void connect(long seed, boolean readsDirectly) {
    sender = new End(new Random(seed));
    receiver = new End(sender.random);
    sender.peer = receiver;
    receiver.peer = sender;
    receiver.readsDirectly = readsDirectly;
  }

  private Recorder send(MemorySegment data, int tag) {
    Recorder owner = new Recorder();
    long bytes = data.byteSize();
    sender.channel.send(new Send(owner).of(data, 0, bytes).labelled(tag, 0, 0, bytes));
    return owner;
  }

  private Recorder receive(MemorySegment place, int tag) {
    Recorder owner = new Recorder();
    Receive receive = receiver.mailbox.newReceive(owner).of(place, 0, place.byteSize(), false);
    receiver.mailbox.matcher.post(receive, 0, tag);
    return owner;
  }

  private void poll(int times) {
    for (int i = 0; i < times; i++) {
      sender.channel.poll(true);
      receiver.channel.poll(true);
    }
    assertNull(sender.engine.fault());
    assertNull(receiver.engine.fault());
  }

  private MemorySegment filled(int bytes, boolean onHeap) {
    byte[] data = new byte[bytes];
    sender.random.nextBytes(data);
    MemorySegment array = MemorySegment.ofArray(data);
    return onHeap ? array : Arena.ofAuto().allocate(bytes).copyFrom(array);
  }

  @Property(tries = 100, seed = "13")
  void messagesArriveWholeInAnyOrderOfReceives(@ForAll long seed, @ForAll boolean directly) {
    connect(seed, directly);
    Random random = sender.random;
    receiver.readsFail = random.nextInt(4) == 0;
    List<MemorySegment> sent = new ArrayList<>();
    List<MemorySegment> places = new ArrayList<>();
    List<Recorder> owners = new ArrayList<>();
    List<Runnable> receives = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      int tag = i;
      int bytes = random.nextInt(1 << random.nextInt(20));
      sent.add(filled(bytes, random.nextBoolean()));
      places.add(filled(random.nextInt(5) == 0 ? bytes / 2 : bytes, random.nextBoolean()));
      receives.add(() -> owners.add(receive(places.get(tag), tag)));
    }
    Collections.shuffle(receives, random);
    for (int tag = 0; tag < sent.size(); tag++) {
      owners.add(send(sent.get(tag), tag));
      poll(random.nextInt(20));
      receives.get(tag).run();
    }
    for (int i = 0; i < 1000 && owners.stream().anyMatch(each -> each.finished == 0); i++) {
      poll(100);
    }
    owners.forEach(each -> assertEquals(1, each.finished));
    for (int tag = 0; tag < sent.size(); tag++) {
      byte[] got = places.get(tag).toArray(JAVA_BYTE);
      assertArrayEquals(sent.get(tag).asSlice(0, got.length).toArray(JAVA_BYTE), got);
    }
  }

  @Test
  void whatWaitsForAReceiveIsBoundedByTheCredit() {
    connect(1, false);
    MemorySegment data = filled(10_000, true);
    List<Recorder> sends = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      sends.add(send(data, 0));
    }
    poll(5000);
    long window = receiver.mailbox.window;
    assertEquals(
        window / (10_000 + Channel.OVERHEAD_BYTES),
        sends.stream().filter(each -> each.finished == 1).count());
    assertTrue(receiver.bytesStreamed <= window + 100 * FrameHeader.BYTES);
  }

  @Test
  void aLongNativeMessageIsReadFromItsSender() {
    connect(2, true);
    MemorySegment data = filled(LONG, false);
    MemorySegment place = filled(LONG, false);
    List<Recorder> owners = List.of(receive(place, 0), send(data, 0));
    poll(1000);
    owners.forEach(each -> assertEquals(1, each.finished));
    assertEquals(-1, data.mismatch(place));
    assertEquals(LONG, receiver.bytesReadDirectly);
    assertTrue(receiver.bytesStreamed < 200);
  }

  @Test
  @SuppressWarnings("restricted") // It gives lasting memory an arena that can be closed.
  void whatIsReadFromFreedMemoryEndsNoReceive() {
    connect(3, true);
    MemorySegment lasting = filled(LONG, false);
    Recorder send;
    try (Arena arena = Arena.ofShared()) {
      send = send(lasting.reinterpret(arena, null), 0);
      poll(1000);
    }
    Recorder receive = receive(filled(LONG, false), 0);
    poll(1000);
    assertEquals(lasting.byteSize(), receiver.bytesReadDirectly);
    assertInstanceOf(IllegalStateException.class, send.fault);
    assertEquals(0, send.finished + receive.finished);
  }

  @Test
  void whatIsReadFromAFailedSendEndsNoReceive() {
    connect(4, true);
    MemorySegment data = filled(LONG, false);
    send(data, 0);
    poll(1000);
    sender.mailbox.close();
    Recorder receive = receive(filled(LONG, false), 0);
    poll(1000);
    assertEquals(data.byteSize(), receiver.bytesReadDirectly);
    assertEquals(0, receive.finished);
  }
}
