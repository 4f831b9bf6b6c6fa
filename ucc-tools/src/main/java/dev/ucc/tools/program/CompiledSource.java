package dev.ucc.tools.program;

import java.nio.file.Path;
import java.util.Map;

/**
 * The classes of a source file and of the sources that it uses.
 *
 * @param root the folder in which the package tree of the sources starts
 * @param inputs the {@link Fingerprint} of each folder and jar that the compiler looked in
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and nobody writes to the array.
record CompiledSource(String mainClass, Path root, Map<Path, String> inputs, byte[] jar) {}
