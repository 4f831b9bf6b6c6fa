/**
 * Finds which launcher started this process ({@code LauncherDetection}), chooses where its ranks
 * meet ({@code RendezvousMethods}), and meets them there ({@code LauncherRendezvous}).
 */
@NullMarked
package dev.ucc.bootstrap.launcher;

import org.jspecify.annotations.NullMarked;
