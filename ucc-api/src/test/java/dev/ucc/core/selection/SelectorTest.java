package dev.ucc.core.selection;

import static dev.ucc.CollectiveKind.ALLREDUCE;
import static dev.ucc.MemoryType.CUDA;
import static dev.ucc.MemoryType.HOST;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.core.selection.Fakes.Call;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
  private static final Selector ONE_HOST = Fakes.catalog(Map.of()).selector(4, 4, 1);
  private static final Selector TWO_HOSTS = Fakes.catalog(Map.of()).selector(4, 2, 2);

  private static String refusal(Selector selector, Call call, Map<String, String> unusable) {
    assertNull(selector.select(call, unusable));
    return selector.explain(call, unusable);
  }

  private static Call sum(MemoryType memoryType, long bytes, int hosts) {
    return new Call(ALLREDUCE, DataType.FLOAT32, ReduceOp.SUM, memoryType, bytes, 4, hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allreduce | 1000 | 1 | shm/slots              |
          allreduce | 1001 | 1 | shm/recursive_doubling |
          allreduce | 4097 | 1 | shm/ring               |
          allreduce | 8    | 4 | tcp/recursive_doubling |
          allreduce | 8    | 1 | tcp/recursive_doubling | UCC_TLS=^shm
          allreduce | 8    | 1 | tcp/recursive_doubling | UCC_TL_SHM_TUNE=allreduce:0
          alltoall  | 8    | 1 | shm/pairwise           | UCC_TL_SHM_TUNE=allreduce:0
          allreduce | 8    | 1 | shm/slots              | UCC_TL_TCP_TUNE=40
          allreduce | 8    | 1 | tcp/ring               | UCC_TL_TCP_TUNE=41:@ring
          allreduce | 8    | 1 | shm/slots              | UCC_TL_TCP_TUNE=[2-3,5-inf]:inf#cuda:inf
          allreduce | 8    | 1 | shm/recursive_doubling | UCC_TL_SHM_TUNE=@1
          allreduce | 2000 | 1 | shm/slots              | UCC_TL_SHM_TUNE=@slots
          allreduce | 8000 | 1 | shm/ring               | UCC_TL_SHM_TUNE=@slots
          allreduce | 4095 | 1 | shm/chain              | UCC_TL_SHM_TUNE=0-4k:@chain#4k-inf:@ring
          allreduce | 4096 | 1 | shm/ring               | UCC_TL_SHM_TUNE=0-4k:@chain#4k-inf:@ring
          bcast     | 8    | 1 | shm/chain              | UCC_TL_SHM_TUNE=@chain#@ring
          allreduce | 8    | 2 | hier/leaders           |
          alltoall  | 8    | 2 | hier/pairwise          |
          allreduce | 8    | 2 | hier/ring              | UCC_TL_HIER_TUNE=@ring
          allreduce | 8    | 2 | tcp/recursive_doubling | UCC_TL_HIER_TUNE=0
          allreduce | 8    | 2 | tcp/recursive_doubling | UCC_TLS=tcp,gpu
          allreduce | 8    | 2 | tcp/recursive_doubling | UCC_TL_SHM_TUNE=0
          allreduce | 8    | 2 | hier/leaders           | UCC_TL_SHM_TUNE=inf
          allreduce | 8    | 2 | tcp/recursive_doubling | UCC_TL_TCP_TUNE=inf UCC_TL_HIER_TUNE=inf
          """)
  void chooses(String kind, long bytes, int hosts, String expected, String settings) {
    Map<String, String> code = new HashMap<>();
    for (String setting : settings == null ? new String[0] : settings.split(" ", -1)) {
      code.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    Call call =
        new Call(
            CollectiveKind.named(kind).orElseThrow(), DataType.INT8, null, HOST, bytes, 4, hosts);
    assertEquals(
        expected,
        Fakes.catalog(code)
            .selector(4, 4 / hosts, hosts)
            .select(call, Map.of())
            .choice()
            .toString());
  }

  @Test
  void aSharedAlgorithmHasItsOwnNameBesideItsNamesake() {
    Catalog catalog =
        Fakes.catalog(
            Map.of("UCC_TL_X_TUNE", "allreduce:0-8:@shared_ring"),
            new Fakes.FakeTransport(
                "x", 1, true, new Fakes.Algorithm("ring", ALLREDUCE, false, 64, 64)));
    Selector selector = catalog.selector(4, 4, 1);
    assertEquals("x/shared_ring", selector.select(sum(HOST, 8, 1), Map.of()).choice().toString());
    assertEquals("x/ring", selector.select(sum(HOST, 16, 1), Map.of()).choice().toString());
  }

  @Test
  void anUnusableTransportGivesWay() {
    Map<String, String> unusable = Map.of("shm", "no room");
    assertEquals("tcp", ONE_HOST.select(sum(HOST, 8, 1), unusable).choice().transportName());
    assertEquals("tcp", TWO_HOSTS.select(sum(HOST, 8, 2), unusable).choice().transportName());
  }

  @Test
  void anAlgorithmThatDoesNotSuitIsBetterThanNone() {
    assertEquals("gpu/native", TWO_HOSTS.select(sum(CUDA, 8, 2), Map.of()).choice().toString());
  }

  @Test
  void anOperatorThatDoesNotCommuteOverrulesTuning() {
    ReduceOp ordered = ReduceOp.of("append", false, (_, _) -> {});
    Selector selector = Fakes.catalog(Map.of("UCC_TL_HIER_TUNE", "@ring")).selector(4, 2, 2);
    assertEquals(
        "hier/chain",
        selector
            .select(new Call(ALLREDUCE, DataType.INT8, ordered, HOST, 8, 4, 2), Map.of())
            .choice()
            .toString());
  }

  @Test
  void theErrorGivesEveryReason() {
    assertEquals(
        """
        allreduce: no transport can serve 8 bytes of float32 with sum in host memory for a team of 4 on 2 hosts
          shm: it does not cross hosts
          gpu: it serves devices only
          tcp: no port on rank 3
          hier: it needs two usable transports with links, one of which crosses hosts\
        """,
        refusal(TWO_HOSTS, sum(HOST, 8, 2), Map.of("tcp", "no port on rank 3")));
    Selector selector =
        Fakes.catalog(Map.of("UCC_TLS", "^tcp", "UCC_TL_SHM_TUNE", "0")).selector(4, 4, 1);
    assertEquals(
        """
        allreduce: no transport can serve 2097152 bytes of float32 with sum in cuda memory for a team of 4 on 1 host
          shm: its score for this call is 0 (see UCC_TL_SHM_TUNE)
          gpu: none of its algorithms can run the call (native: too large)
          tcp: UCC_TLS excludes it\
        """,
        refusal(selector, sum(CUDA, 2 << 20, 1), Map.of()));
  }

  @Test
  void havingNoTransportIsAnErrorOnlyAtSelection() {
    Selector selector = Fakes.catalog(Map.of(), new Transport[0]).selector(4, 4, 1);
    String message = refusal(selector, sum(HOST, 8, 1), Map.of());
    assertTrue(message.contains("shaded jar") && message.contains("META-INF/services"), message);
  }

  @Test
  void sectionsSteerTeamsOfTheirShape(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("ucc.conf"),
            """
            UCC_TLS=shm,tcp
            [nnodes=1]
            UCC_TLS=^shm
            UCC_TL_TCP_TUNE=@ring
            UCC_TL_TCP_LAZY_INIT=no
            """);
    Catalog catalog = Fakes.catalog(Map.of("UCC_CONFIG_FILE", file.toString()));
    Selector local = catalog.selector(4, 4, 1);
    assertEquals("tcp/ring", local.select(sum(HOST, 8, 1), Map.of()).choice().toString());
    assertEquals("staged-tcp/ring", local.select(sum(CUDA, 8, 1), Map.of()).choice().toString());
    assertFalse(local.lazyInit(Fakes.TCP));
    assertTrue(catalog.selector(64, 1, 64).lazyInit(Fakes.TCP));
    assertEquals(
        "hier/leaders",
        catalog.selector(4, 2, 2).select(sum(HOST, 8, 2), Map.of()).choice().toString());
  }

  @Test
  void theTableHasExactBoundaries() {
    Selector selector =
        Fakes.catalog(Map.of("UCC_TL_TCP_TUNE", "allreduce:5000-6000:99")).selector(4, 4, 1);
    assertEquals(
        List.of(
            "broadcast host 0-inf shm/tree 40",
            "broadcast cuda 0-inf staged-shm/tree 40",
            "allreduce host 0-1000 shm/slots 40",
            "allreduce host 1001-4k shm/recursive_doubling 40",
            "allreduce host 4097-4999 shm/ring 40",
            "allreduce host 5000-6000 tcp/ring 99",
            "allreduce host 6001-inf shm/ring 40",
            "allreduce cuda 0-1m gpu/native 20",
            "allreduce cuda 1048577-inf staged-shm/ring 40",
            "alltoall host 0-inf shm/pairwise 40",
            "alltoall cuda 0-inf staged-shm/pairwise 40"),
        selector.table(Map.of()).stream()
            .map(
                row ->
                    "%s %s %s %s %d"
                        .formatted(
                            row.kind(),
                            row.memoryType(),
                            row.bytes().toBytesString(),
                            row.choice(),
                            row.score()))
            .toList());
  }
}
