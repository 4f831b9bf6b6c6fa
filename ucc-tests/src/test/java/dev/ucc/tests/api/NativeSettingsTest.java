package dev.ucc.tests.api;

import static dev.ucc.tests.api.Jobs.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.ConfigException;
import dev.ucc.Ucc;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The native UCC library reads variables of the same names. */
class NativeSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UCC_TLS          | ^sharp
          UCC_TLS          | ^sharp,nccl,cuda,mlx5
          UCC_TLS          | ucp,self,shm
          UCC_CONFIG_FILE  | auto
          UCC_CONFIG_FILE  | ''
          UCC_COLL_TRACE   | WARN
          UCC_COLL_TRACE   | DIAG
          UCC_TL_NCCL_TUNE | allreduce:Cuda,CudaManaged:inf#allgatherv:@bcopy#allgatherv:0-4k:@2
          UCC_TL_SHM_TUNE  | allreduce:@dbt#bcast:RocmManaged:@sag_knomial
          """)
  void aJobRunsAndLogsNothing(String name, String value) {
    assertEquals(
        List.of(), Jobs.logOf(() -> Ucc.builder().set(name, value).runLocal(2, Jobs::assertWorks)));
  }

  @Test
  void aNativeNameChoosesOurAlgorithmOfTheSameMethod() {
    Jobs.on("tcp")
        .set("UCC_TL_TCP_TUNE", "allreduce:@sra_knomial")
        .runLocal(
            2,
            team -> {
              Jobs.assertWorks(team);
              assertEquals(Set.of("allreduce/tcp/halving_doubling"), Jobs.served(team));
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UCC_TLS         | ucp,sharp            | it leaves no transport
          UCC_TLS         | ^shm,tcp,nccl,ucx    | it leaves no transport
          UCC_TLS         | ^shrap               | there is no transport "shrap"
          UCC_COLL_TRACE  | wran                 | expected off
          UCC_TL_TCP_TUNE | allreduce:@knomail   | there is no algorithm @knomail
          UCC_TL_TCP_TUNE | barrier:@sra_knomial | there is no algorithm
          """)
  void mistakesStayErrors(String name, String value, String words) {
    assertHas(
        assertThrows(ConfigException.class, () -> Ucc.builder().set(name, value).build())
            .getMessage(),
        words);
  }
}
