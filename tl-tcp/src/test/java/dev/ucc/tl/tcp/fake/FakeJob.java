package dev.ucc.tl.tcp.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlEnvironment;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The core's side of the SPI for a job of eight ranks in one JVM. */
public final class FakeJob implements Settings {
  public final Map<String, String> settings = new ConcurrentHashMap<>();
  public volatile boolean loopbackOnly = true;

  private final Map<String, CompletableFuture<byte[]>> store = new ConcurrentHashMap<>();
  private final String id;
  private final String secret;

  public FakeJob(String id, String secret) {
    this.id = id;
    this.secret = secret;
  }

  @Override
  public <T> T get(Setting<T> setting) {
    return setting.parse(settings.getOrDefault(setting.name(), setting.defaultText()));
  }

  public CompletableFuture<byte[]> entry(int rank, String key) {
    return store.computeIfAbsent(rank + "/" + key, _ -> new CompletableFuture<>());
  }

  public TlEnvironment environment(int rank) {
    return new TlEnvironment() {
      @Override
      public int rank() {
        return rank;
      }

      @Override
      public int size() {
        return 8;
      }

      @Override
      public String jobId() {
        return id;
      }

      @Override
      public Settings settings() {
        return FakeJob.this;
      }

      @Override
      public boolean loopbackOnly() {
        return loopbackOnly;
      }

      @Override
      public String describe(int other) {
        return "rank " + other;
      }

      @Override
      public void publish(String key, byte[] value) {
        if (!entry(rank, key).complete(value)) {
          throw new AssertionError("rank " + rank + " published " + key + " twice");
        }
      }

      @Override
      public CompletableFuture<byte[]> lookup(int other, String key) {
        return entry(other, key);
      }

      @Override
      public byte[] sign(byte[] message) {
        try {
          Mac mac = Mac.getInstance("HmacSHA256");
          mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
          return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
          throw new AssertionError(e);
        }
      }

      @Override
      public void wakeup() {}

      @Override
      public void peerFailed(int other, String reason) {
        throw new AssertionError("a link must throw instead: " + reason);
      }
    };
  }
}
