/** Who drives the transports, and how threads wait. */
@NullMarked
package dev.ucc.core.progress;

import org.jspecify.annotations.NullMarked;
