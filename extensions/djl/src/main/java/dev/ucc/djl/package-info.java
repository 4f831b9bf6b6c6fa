/** Data-parallel training with DJL. Start at {@link dev.ucc.djl.DataParallelTrainer}. */
@NullMarked
package dev.ucc.djl;

import org.jspecify.annotations.NullMarked;
