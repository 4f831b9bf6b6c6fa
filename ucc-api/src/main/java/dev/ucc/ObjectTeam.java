package dev.ucc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A team's calls for objects, each through the call for bytes of the same name. What a rank
 * receives is a decoded copy, even from itself. Get one from {@link Team#objects}.
 *
 * @param <T> the type of the objects
 */
public final class ObjectTeam<T> {
  private final Team team;
  private final Codec<T> codec;

  ObjectTeam(Team team, Codec<T> codec) {
    this.team = team;
    this.codec = Nulls.given(codec, "objects: the codec");
  }

  /** As {@link Team#sendBytes}. */
  public void send(T value, int destination, int tag) {
    team.sendBytes(encode(value), destination, tag);
  }

  /** As {@link Team#receiveBytes}, from a rank or {@link Team#ANY_SOURCE}. */
  public Received<T> receive(int source, int tag) {
    if (source == Team.NO_RANK) {
      throw new IllegalArgumentException("receive: no object comes from NO_RANK");
    }
    Received<byte[]> message = team.receiveBytes(source, tag);
    return new Received<>(message.source(), message.tag(), codec.decode(message.value()));
  }

  /** As {@link Team#broadcastBytes}. */
  public T broadcast(@Nullable T value, int root) {
    return codec.decode(team.broadcastBytes(team.rank() == root ? encode(value) : null, root));
  }

  /** As {@link Team#gatherBytes}. */
  public List<T> gather(T value, int root) {
    return decode(team.gatherBytes(encode(value), root));
  }

  /** As {@link Team#scatterBytes}. */
  public T scatter(@Nullable List<? extends T> values, int root) {
    return codec.decode(team.scatterBytes(team.rank() == root ? encodeEach(values) : null, root));
  }

  /** As {@link Team#allgatherBytes}. */
  public List<T> allgather(T value) {
    return decode(team.allgatherBytes(encode(value)));
  }

  /** As {@link Team#alltoallBytes}. */
  public List<T> alltoall(List<? extends T> values) {
    return decode(team.alltoallBytes(encodeEach(values)));
  }

  private byte[] encode(@Nullable T value) {
    return codec.encode(Nulls.given(value, "an object to send"));
  }

  private List<byte[]> encodeEach(@Nullable List<? extends T> values) {
    return Nulls.given(values, "the list of objects").stream().map(this::encode).toList();
  }

  private List<T> decode(List<byte[]> all) {
    return all.stream().map(codec::decode).toList();
  }
}
