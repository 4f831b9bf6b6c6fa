/** CUDA for programs: JCuda's pointers and streams as buffers and streams, and all-to-one. */
@NullMarked
package dev.ucc.cuda;

import org.jspecify.annotations.NullMarked;
