/** Data-parallel training on buffers. Start at {@link dev.ucc.training.DataParallel}. */
@NullMarked
package dev.ucc.training;

import org.jspecify.annotations.NullMarked;
