/** What programs call. Start with {@link dev.ucc.Ucc} and {@link dev.ucc.Team}. */
@NullMarked
package dev.ucc;

import org.jspecify.annotations.NullMarked;
