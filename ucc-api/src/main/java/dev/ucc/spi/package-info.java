/**
 * What a transport plugin implements. Start with {@link dev.ucc.spi.Transport}.
 *
 * <p>The core calls a context, and its teams, links and tasks, with the context's progress lock
 * held, so one thread at a time, though not always the same one and perhaps a virtual one. No
 * method may wait for another rank. Later releases add only default methods to these interfaces.
 */
@NullMarked
package dev.ucc.spi;

import org.jspecify.annotations.NullMarked;
