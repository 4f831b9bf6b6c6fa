/** What {@code ucc info} prints, from a JVM that is started like a rank's. */
@NullMarked
package dev.ucc.tools.info;

import org.jspecify.annotations.NullMarked;
