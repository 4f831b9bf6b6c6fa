/**
 * The comparison with other libraries. It runs from source, so it uses nothing but the JDK; the
 * lint still takes it to be null-marked.
 */
package dev.ucc.bench.compare;
