/**
 * Finds the transports, and chooses a transport and an algorithm for each call. A choice depends
 * only on what all ranks know, so they make the same one without a word between them.
 */
@NullMarked
package dev.ucc.core.selection;

import org.jspecify.annotations.NullMarked;
