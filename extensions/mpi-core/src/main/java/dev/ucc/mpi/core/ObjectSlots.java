package dev.ucc.mpi.core;

import dev.ucc.Codec;
import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The places in an array of objects that a call's items take, in the order of travelling. */
public final class ObjectSlots {
  private static final Codec<Object[]> CODEC = Codec.serialized(Object[].class);

  private final @Nullable Object[] array;
  private final int[] places;

  private ObjectSlots(@Nullable Object[] array, int[] places) {
    this.array = array;
    this.places = places;
  }

  /** Returns whether a type's elements are objects. */
  public static boolean areHeldBy(@Nullable MpiType type) {
    return type != null && type.content.wire() == Primitive.OBJECT;
  }

  /** Returns the places of so many items, which start so many items after a buffer's offset. */
  static ObjectSlots of(@Nullable Object data, long skipped, int count, @Nullable MpiType type) {
    MpiType usable = MpiType.usable(type);
    if (!areHeldBy(usable)) {
      throw new MpiError(
          MpiError.ERR_TYPE, "one side's datatype holds objects, but the other is " + usable);
    } else if (Sizes.count(count) == 0) {
      return new ObjectSlots(new Object[0], new int[0]);
    }
    BufferOffset origin = BufferOffset.origin(Errors.given(MpiError.ERR_BUFFER, "buffer", data));
    if (!(origin.whole() instanceof Object[] array)) {
      throw new MpiError(
          MpiError.ERR_BUFFER,
          "the buffer is a %s; for objects it must be an array of them"
              .formatted(origin.whole().getClass().getTypeName()));
    }
    TypeMap.Part items = usable.map.items(origin.offset() + skipped * usable.map.extent, count);
    if (items.size() > 0 && (items.first() < 0 || items.end() > array.length)) {
      throw new MpiError(
          MpiError.ERR_COUNT,
          "elements %d to %d are outside this array of %d"
              .formatted(items.first(), items.end() - 1, array.length));
    }
    IntStream.Builder places = IntStream.builder();
    new TypeMap(List.of(items)).forEachNumber(0, place -> places.add((int) place));
    return new ObjectSlots(array, places.build().toArray());
  }

  int size() {
    return places.length;
  }

  /** Returns an empty array of the program's own class. */
  Object[] newArray(int length) {
    return (Object[]) Array.newInstance(array.getClass().getComponentType(), length);
  }

  byte[] encode() {
    return CODEC.encode(IntStream.of(places).mapToObj(place -> array[place]).toArray());
  }

  /** Stores what {@link #encode} has returned, which may be fewer objects than there are places. */
  void decode(byte[] bytes) {
    Object[] values = CODEC.decode(bytes);
    if (values.length > places.length) {
      throw new MpiError(
          MpiError.ERR_TRUNCATE,
          "%d objects have come, but the count takes %d".formatted(values.length, places.length));
    }
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null && !array.getClass().getComponentType().isInstance(values[i])) {
        throw new MpiError(
            MpiError.ERR_TYPE,
            "a %s has come, but the buffer is a %s"
                .formatted(values[i].getClass().getTypeName(), array.getClass().getTypeName()));
      }
      array[places[i]] = values[i];
    }
  }
}
