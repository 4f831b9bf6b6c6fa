/** Reads lists of hosts, and places ranks on them. It contacts none. */
@NullMarked
package dev.ucc.tools.hosts;

import org.jspecify.annotations.NullMarked;
