/** Reaches another host: ssh, the files that it is sent, and the connection to its agent. */
@NullMarked
package dev.ucc.tools.remote;

import org.jspecify.annotations.NullMarked;
