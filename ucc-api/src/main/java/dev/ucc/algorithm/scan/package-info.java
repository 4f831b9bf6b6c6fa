/** The shared algorithms for the scans. */
@NullMarked
package dev.ucc.algorithm.scan;

import org.jspecify.annotations.NullMarked;
