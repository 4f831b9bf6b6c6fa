package dev.ucc.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has the JIT compile a method once, and call it from everywhere else.
 *
 * <p>HotSpot's optimising compiler copies a hot method, with all that it calls, into each of its
 * callers. A call to this library is many methods deep, so the whole path would be compiled again
 * for each level and for each of the program's own methods, while the rank runs slow code and
 * shares its core with the compiler. A real call costs about a nanosecond.
 *
 * <p>The JDK's own annotation for this works only inside the JDK, and a JVM option would reach only
 * the ranks that {@code uccrun} starts. So the build's {@code PreventInlining} step appends
 * unreachable instructions to the method, until it is longer than HotSpot will inline.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface NotInlined {}
