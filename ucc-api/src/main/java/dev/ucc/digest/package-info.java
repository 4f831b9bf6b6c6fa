/** The hash by which ranks compare what they do. */
@NullMarked
package dev.ucc.digest;

import org.jspecify.annotations.NullMarked;
