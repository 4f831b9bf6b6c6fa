/**
 * Finds which launcher started this process ({@code Detection}), chooses where its ranks meet
 * ({@code RendezvousMethods}), and meets them there ({@code LaunchedMeeting}).
 */
@NullMarked
package dev.ucc.bootstrap.launcher;

import org.jspecify.annotations.NullMarked;
