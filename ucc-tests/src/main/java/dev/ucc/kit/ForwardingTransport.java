package dev.ucc.kit;

import dev.ucc.MemoryType;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.DefaultUse;
import dev.ucc.spi.DeviceMemory;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Promise;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A provider that acts as another, except where a subclass steps in to watch or to break it. */
public class ForwardingTransport implements Transport {
  private final Transport real;

  /** Forwards to a provider. */
  public ForwardingTransport(Transport real) {
    this.real = real;
  }

  @Override
  public String name() {
    return real.name();
  }

  @Override
  public int spiVersion() {
    return real.spiVersion();
  }

  @Override
  public int defaultScore() {
    return real.defaultScore();
  }

  @Override
  public boolean crossesHosts() {
    return real.crossesHosts();
  }

  @Override
  public boolean encrypts() {
    return real.encrypts();
  }

  @Override
  public DefaultUse defaultUse() {
    return real.defaultUse();
  }

  @Override
  public boolean offersLinks() {
    return real.offersLinks();
  }

  @Override
  public List<TlAlgorithm> algorithms() {
    return real.algorithms();
  }

  @Override
  public Optional<String> refusal(CallShape call) {
    return real.refusal(call);
  }

  @Override
  public Set<Promise> promises() {
    return real.promises();
  }

  @Override
  public List<Setting<?>> settings() {
    return real.settings();
  }

  @Override
  public Optional<ListenPolicy> listenPolicy(Settings settings) {
    return real.listenPolicy(settings);
  }

  @Override
  public Optional<String> unavailableReason(Settings settings) {
    return real.unavailableReason(settings);
  }

  @Override
  public List<String> describe(Settings settings) {
    return real.describe(settings);
  }

  @Override
  public Optional<DeviceMemory> openMemory(MemoryType memoryType, Settings settings)
      throws IOException {
    return real.openMemory(memoryType, settings);
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return real.createContext(environment);
  }
}
