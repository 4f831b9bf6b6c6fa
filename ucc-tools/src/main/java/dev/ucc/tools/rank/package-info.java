/** What the launcher runs inside a Java rank, before the program. */
@NullMarked
package dev.ucc.tools.rank;

import org.jspecify.annotations.NullMarked;
