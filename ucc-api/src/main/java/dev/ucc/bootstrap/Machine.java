package dev.ucc.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.BitSet;

/** Facts about the machine that this process runs on, from {@code /proc} where there is one. */
public final class Machine {
  private Machine() {}

  /** Returns the host's name, without asking a name server where that can be avoided. */
  public static String hostName() {
    String name = read("/proc/sys/kernel/hostname");
    try {
      return name.isEmpty() ? InetAddress.getLocalHost().getHostName() : name;
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }

  /** Returns a name shared by the processes that compete for the same cores. */
  public static String kernelId() {
    String id = read("/proc/sys/kernel/random/boot_id");
    return id.isEmpty() ? hostName() : id;
  }

  /**
   * Returns the cores that this process may run on. A launcher may bind each rank to one, so only
   * the union over a machine's ranks tells how many they have. Under a CPU quota it is the first
   * few, as many as the quota allows.
   */
  public static BitSet cores() {
    BitSet cores = allowedCores();
    if (!read("/sys/fs/cgroup/cpu.max").startsWith("max")) {
      while (cores.cardinality() > Runtime.getRuntime().availableProcessors()) {
        cores.clear(cores.length() - 1);
      }
    }
    return cores;
  }

  /** Returns the cores that the scheduler may put this process on, whatever its quota. */
  public static BitSet allowedCores() {
    String status = read("/proc/self/status");
    String label = "Cpus_allowed_list:";
    int start = status.indexOf(label);
    if (start < 0) {
      BitSet cores = new BitSet();
      cores.set(0, Runtime.getRuntime().availableProcessors());
      return cores;
    }
    int end = status.indexOf('\n', start);
    return parseCores(status.substring(start + label.length(), end < 0 ? status.length() : end));
  }

  /** Reads a list in the kernel's form, such as {@code 0-3,8}. */
  public static BitSet parseCores(String list) {
    BitSet cores = new BitSet();
    for (String range : list.strip().split(",", -1)) {
      int dash = range.indexOf('-');
      int last = Integer.parseInt(range.substring(dash + 1));
      cores.set(dash < 0 ? last : Integer.parseInt(range.substring(0, dash)), last + 1);
    }
    return cores;
  }

  private static String read(String path) {
    try (InputStream in = new FileInputStream(path)) {
      // A sysctl file gives its value to the first read only, so that one must be large enough.
      return new String(in.readNBytes(1 << 16), ISO_8859_1).strip();
    } catch (IOException e) {
      return "";
    }
  }
}
