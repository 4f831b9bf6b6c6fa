package dev.ucc.djl;

import java.lang.reflect.Field;
import java.util.Objects;

/** Reads and sets the fields for which DJL has no accessors. */
final class PrivateFields {
  private PrivateFields() {}

  static Field find(Class<?> owner, String name) {
    try {
      return open(owner.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(
          "this release of DJL has no field %s in %s; use the one that ucc-djl's manual names"
              .formatted(name, owner.getName()),
          e);
    }
  }

  static Field open(Field field) {
    field.setAccessible(true);
    return field;
  }

  static Object get(Field field, Object owner) {
    try {
      return Objects.requireNonNull(field.get(owner), field.getName());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static void set(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
