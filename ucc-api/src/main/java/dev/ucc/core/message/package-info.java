/** Users' tagged messages between two ranks. Everything here needs the progress lock. */
@NullMarked
package dev.ucc.core.message;

import org.jspecify.annotations.NullMarked;
