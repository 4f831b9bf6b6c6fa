/**
 * Finds which launcher started this process ({@code Detection}), chooses where its ranks meet
 * ({@code Venues}), and meets them there ({@code LaunchedMeeting}).
 */
@NullMarked
package dev.ucc.core.launcher;

import org.jspecify.annotations.NullMarked;
