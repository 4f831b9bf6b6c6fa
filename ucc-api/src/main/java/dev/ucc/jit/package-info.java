/** What the library tells the JIT compiler. It is not part of the API. */
@NullMarked
package dev.ucc.jit;

import org.jspecify.annotations.NullMarked;
