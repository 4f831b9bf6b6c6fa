/**
 * What ranks say about themselves while a job runs, and the reports, timelines and profiles that
 * are made of it.
 */
@NullMarked
package dev.ucc.monitor;

import org.jspecify.annotations.NullMarked;
