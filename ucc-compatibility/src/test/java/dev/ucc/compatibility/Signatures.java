package dev.ucc.compatibility;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lists a type as another package sees it. Inherited members count as its own, so they may move
 * between superclasses, and those of a hidden superclass are held too.
 */
final class Signatures {
  private static final Set<String> OF_EVERY_OBJECT =
      Set.of("toString[]", "hashCode[]", "equals[class java.lang.Object]");

  private final Class<?> type;
  private final Listing listing;
  private final boolean extensible;
  private final List<Type> supertypes = new ArrayList<>();

  private Signatures(Class<?> type, Listing listing) {
    this.type = type;
    this.listing = listing;
    extensible =
        !Modifier.isFinal(type.getModifiers())
            && !type.isSealed()
            && (type.isInterface()
                || Stream.of(type.getDeclaredConstructors()).anyMatch(Signatures::isVisible));
    collect(type);
  }

  /** Adds the type, unless it is hidden. */
  static void list(Class<?> type, Listing listing) throws IllegalAccessException {
    if (isVisible(type)) {
      Signatures signatures = new Signatures(type, listing);
      signatures.addType();
      signatures.addConstructors();
      signatures.addMethods();
      signatures.addFields();
    }
  }

  /** Puts a class and its superclasses before their interfaces, as method resolution does. */
  private void collect(Type next) {
    supertypes.add(next);
    if (raw(next).getGenericSuperclass() != null) {
      collect(raw(next).getGenericSuperclass());
    }
    Stream.of(raw(next).getGenericInterfaces()).forEach(this::collect);
  }

  private void addType() {
    Set<String> limits = limits(type.getModifiers() & Modifier.PROTECTED);
    if (!extensible) {
      limits.add("closed");
    } else if (!type.isInterface() && Modifier.isAbstract(type.getModifiers())) {
      limits.add("abstract");
    }
    add((kind() + " " + typeParameters(type)).strip(), limits);
    for (Type supertype : supertypes) {
      if (!supertype.equals(type) && !supertype.equals(Object.class) && isVisible(raw(supertype))) {
        add("is " + name(supertype), Set.of());
      }
    }
  }

  /** A pattern or a switch names all components or cases, so those may not even grow. */
  private String kind() {
    if (type.isRecord()) {
      return "record " + names(Stream.of(type.getRecordComponents()).map(c -> c.getGenericType()));
    } else if (type.isEnum()) {
      return "enum " + Arrays.toString(type.getEnumConstants());
    }
    String kind = type.isInterface() ? "interface" : "class";
    return type.isSealed() ? kind + " of " + names(Stream.of(type.getPermittedSubclasses())) : kind;
  }

  private void addConstructors() {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (isVisible(constructor)) {
        add(
            typeParameters(constructor) + "new" + parameters(constructor),
            limits(constructor.getModifiers()));
      }
    }
  }

  private void addMethods() {
    Map<String, Method> resolved = new HashMap<>();
    for (Type supertype : supertypes) {
      for (Method method : raw(supertype).getDeclaredMethods()) {
        String key = method.getName() + Arrays.toString(method.getParameterTypes());
        boolean inherited = !(raw(supertype).isInterface() && isStatic(method));
        if (!method.isSynthetic()
            && !OF_EVERY_OBJECT.contains(key)
            && (inherited || supertype.equals(type))) {
          resolved.merge(key, method, Signatures::moreSpecific);
        }
      }
    }
    for (Method method : resolved.values()) {
      Set<String> limits = limits(method.getModifiers());
      if (limits.contains("abstract") || (isVisible(method) && isOurs(method))) {
        add(
            (isStatic(method) ? "static " : "")
                + typeParameters(method)
                + "%s %s".formatted(name(method.getGenericReturnType()), method.getName())
                + parameters(method),
            limits);
      }
    }
  }

  private static Method moreSpecific(Method first, Method second) {
    Class<?> owner = first.getDeclaringClass();
    return owner.isInterface() && owner.isAssignableFrom(second.getDeclaringClass())
        ? second
        : first;
  }

  private void addFields() throws IllegalAccessException {
    for (Type supertype : supertypes) {
      for (Field field : raw(supertype).getDeclaredFields()) {
        if (isVisible(field) && isOurs(field)) {
          String item = name(field.getGenericType()) + " " + field.getName();
          Set<String> limits = limits(field.getModifiers());
          if (Modifier.isFinal(field.getModifiers())) {
            limits.add("final");
            item += value(field);
          }
          add(isStatic(field) ? "static " + item : item, limits);
        }
      }
    }
  }

  /** The compiler copies a constant into its users. That of the SPI's version is meant to age. */
  private static String value(Field field) throws IllegalAccessException {
    boolean constant = field.getType().isPrimitive() || field.getType().equals(String.class);
    if (!constant || !isStatic(field) || field.getName().equals("SPI_VERSION")) {
      return "";
    }
    field.setAccessible(true);
    return " = " + field.get(null);
  }

  private void add(String item, Set<String> limits) {
    listing.add(type.getName(), item, limits);
  }

  private Set<String> limits(int modifiers) {
    int telling = Modifier.PROTECTED | (extensible ? Modifier.FINAL | Modifier.ABSTRACT : 0);
    Set<String> limits = new HashSet<>(List.of(Modifier.toString(modifiers & telling).split(" ")));
    limits.remove("");
    return limits;
  }

  private static String parameters(Executable executable) {
    String list = names(Stream.of(executable.getGenericParameterTypes()));
    String checked =
        Stream.of(executable.getGenericExceptionTypes())
            .filter(e -> !(e instanceof Class<?> c && RuntimeException.class.isAssignableFrom(c)))
            .map(Signatures::name)
            .sorted()
            .collect(joining(", "));
    return (executable.isVarArgs() ? list.replaceAll("\\[]\\)$", "...)") : list)
        + (checked.isEmpty() ? "" : " throws " + checked);
  }

  private static String typeParameters(GenericDeclaration declaration) {
    List<String> all = new ArrayList<>();
    for (var variable : declaration.getTypeParameters()) {
      String bounds = Stream.of(variable.getBounds()).map(Signatures::name).collect(joining(" & "));
      all.add(variable.getName() + (bounds.equals("Object") ? "" : " extends " + bounds));
    }
    return all.isEmpty() ? "" : "<" + String.join(", ", all) + "> ";
  }

  private static String names(Stream<? extends Type> types) {
    return types.map(Signatures::name).collect(joining(", ", "(", ")"));
  }

  private static String name(Type type) {
    return type.getTypeName().replaceAll("\\bjava\\.lang\\.(?=[A-Z])", "");
  }

  private static Class<?> raw(Type type) {
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  /** What the JDK gives a type is held by the line that names that supertype. */
  private static boolean isOurs(Member member) {
    return !member.getDeclaringClass().getModule().isNamed();
  }

  private static boolean isStatic(Member member) {
    return Modifier.isStatic(member.getModifiers());
  }

  private static boolean isVisible(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  private static boolean isVisible(Class<?> type) {
    return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }
}
