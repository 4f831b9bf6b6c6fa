/**
 * Contexts and teams: checks, numbers and selects each call, and watches that it ends. Unless a
 * class says otherwise, call it with the context's progress lock held.
 */
@NullMarked
package dev.ucc.core;

import org.jspecify.annotations.NullMarked;
