/** What the ranks of {@code ucc perf} run. It uses the library as any program would. */
@NullMarked
package dev.ucc.tools.perf;

import org.jspecify.annotations.NullMarked;
