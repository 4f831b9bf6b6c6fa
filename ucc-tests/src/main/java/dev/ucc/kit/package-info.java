/**
 * The conformance kit. Extend {@link dev.ucc.kit.TransportConformance} and name the transport. Each
 * test checks the rule of that number in {@code docs/reference/spi.md}.
 */
@NullMarked
package dev.ucc.kit;

import org.jspecify.annotations.NullMarked;
