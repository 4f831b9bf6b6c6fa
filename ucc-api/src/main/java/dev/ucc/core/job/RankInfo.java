package dev.ucc.core.job;

import dev.ucc.bootstrap.Machine;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.selection.Catalog;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a rank tells all others when it joins.
 *
 * @param agreed the settings that must be the same on all ranks
 * @param unavailable why, by name, an enabled transport cannot work on this rank
 * @param warnings hashes of this rank's warnings about settings, so that the job logs each once
 */
public record RankInfo(
    String hostName,
    long pid,
    String hostId,
    String kernelId,
    BitSet cores,
    Map<String, String> agreed,
    Map<String, String> unavailable,
    List<Integer> warnings) {

  public static RankInfo own(Catalog catalog) {
    Configuration settings = catalog.configuration();
    String hostName = Machine.hostName();
    String kernelId = Machine.kernelId();
    String hostId = settings.get(CoreSettings.HOST_ID);
    Map<String, String> unavailable = new TreeMap<>();
    for (Transport transport : catalog.enabled()) {
      Optional<String> reason = catalog.unavailableReason(transport);
      if (reason.isPresent()) {
        unavailable.put(transport.name(), reason.get());
      }
    }
    List<Integer> warnings = new ArrayList<>();
    for (String warning : settings.warnings()) {
      warnings.add(warning.hashCode());
    }
    return new RankInfo(
        hostId.isEmpty() ? hostName : hostId,
        ProcessHandle.current().pid(),
        hostId.isEmpty() ? hostName.concat(kernelId) : hostId,
        kernelId,
        Machine.cores(),
        settings.agreed(),
        unavailable,
        warnings);
  }

  public byte[] encode() {
    WireWriter out = new WireWriter().put(hostName).put(pid).put(hostId).put(kernelId);
    put(out.put(cores.toByteArray()), agreed);
    put(out, unavailable);
    return out.putInts(warnings).toBytes();
  }

  public static RankInfo decode(byte[] bytes) {
    WireReader in = new WireReader(bytes);
    return new RankInfo(
        in.getString(),
        in.getLong(),
        in.getString(),
        in.getString(),
        BitSet.valueOf(in.getBytes()),
        getMap(in),
        getMap(in),
        in.getInts());
  }

  private static void put(WireWriter out, Map<String, String> map) {
    out.put(map.size());
    for (Map.Entry<String, String> entry : map.entrySet()) {
      out.put(entry.getKey()).put(entry.getValue());
    }
  }

  private static Map<String, String> getMap(WireReader in) {
    Map<String, String> map = new TreeMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      map.put(in.getString(), in.getString());
    }
    return map;
  }
}
