/**
 * Shared memory. A team maps one file, its {@link dev.ucc.tl.shm.TeamSegment}, on which each member
 * publishes a call's data step by step for the others to read; no member writes another's part. A
 * pair that needs a link maps a file of two rings. The core calls everything here with the progress
 * lock held.
 */
@NullMarked
package dev.ucc.tl.shm;

import org.jspecify.annotations.NullMarked;
