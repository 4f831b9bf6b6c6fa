/**
 * Reads settings from code, system properties, the environment and a file. Every rank does that at
 * start-up, so this package uses no regular expressions, streams or formatters.
 */
@NullMarked
package dev.ucc.config;

import org.jspecify.annotations.NullMarked;
