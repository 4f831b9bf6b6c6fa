/** JMH benchmarks of the reduction kernels. */
@NullMarked
package dev.ucc.bench.kernels;

import org.jspecify.annotations.NullMarked;
