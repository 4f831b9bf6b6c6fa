/** The CUDA driver through JCuda, with raw handles and checked results. It is not exported. */
@NullMarked
package dev.ucc.tl.nccl.driver;

import org.jspecify.annotations.NullMarked;
