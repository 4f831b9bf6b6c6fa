/**
 * The transport {@code nccl}. {@link dev.ucc.tl.nccl.CudaMemory} fences calls and copies for the
 * core's staging. A team that runs on NCCL has a {@link dev.ucc.tl.nccl.Worker}, the one thread
 * that calls NCCL for it. The core calls everything else with the progress lock held.
 */
@NullMarked
package dev.ucc.tl.nccl;

import org.jspecify.annotations.NullMarked;
