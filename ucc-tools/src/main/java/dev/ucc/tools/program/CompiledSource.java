package dev.ucc.tools.program;

import java.nio.file.Path;
import java.util.Map;

/**
 * The classes of a source file and of the sources that it uses.
 *
 * @param root the folder in which the package tree of the sources starts
 * @param loadsByName whether it may ask for siblings that the compiler could not see
 * @param inputs the {@link Fingerprint} of each folder and jar that the compiler looked in
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and nobody writes to the array.
record CompiledSource(
    String mainClass, Path root, boolean loadsByName, Map<Path, String> inputs, byte[] jar) {}
