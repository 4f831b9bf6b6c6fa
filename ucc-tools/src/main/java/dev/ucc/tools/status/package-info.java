/** Looks inside a running job, for {@code ucc status} and the dashboard. */
@NullMarked
package dev.ucc.tools.status;

import org.jspecify.annotations.NullMarked;
