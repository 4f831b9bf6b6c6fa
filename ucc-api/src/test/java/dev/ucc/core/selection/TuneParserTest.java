package dev.ucc.core.selection;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneParserTest {
  static Tune parse(String text) {
    return Candidate.of(Fakes.TCP, Fakes.SHARED).tune().parse(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inf                                           | inf
          10                                            | ''
          allreduce:cuda:inf#alltoall:0                 | allreduce:cuda:inf#alltoall:0
          BCAST , Reduce_Scatter : CPU : 5 #            | broadcast,reduce_scatter:host:5
          fanin,exscan:7                                | fan_in,exclusive_scan:7
          0-256b,1M-INF:[2-8,16-inf]:0                  | 0-256:[2-8]:0#1m-inf:[2-8]:0#0-256:[16-inf]:0#1m-inf:[16-inf]:0
          [4]:1                                         | [4]:1
          allreduce:0-4k:@0#allreduce:4k-inf:@ring      | allreduce:0-4095:@recursive_doubling#allreduce:4k-inf:@ring
          @Recursive-Doubling                           | allreduce:@recursive_doubling
          @chain                                        | broadcast,allreduce:@chain
          @2                                            | allreduce:@chain
          bcast,allreduce:7:@ring                       | broadcast:7#allreduce:7:@ring
          allreduce:@ring#allreduce:7                   | allreduce:7:@ring
          cuda_managed,rocm:0                           | ''
          """)
  void means(String text, String canonical) {
    assertEquals(canonical, parse(text).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1#allreduce:0-4k      | in "allreduce:0-4k", a score (0 to inf) or an algorithm (@name or @number) is needed
          allreduse:0           | "allreduse" is not a collective [barrier, broadcast,
          bcast,host:0          | "host" is not a collective
          host,bcast:0          | "bcast" is not a memory type [host, cuda]
          bcast:allreduce:0     | "bcast" and "allreduce" are the same kind of field
          4k:0                  | "4k" is not a rising range of bytes
          4k-1k:0               | "4k-1k" is not a rising range of bytes
          0-4q:0                | "0-4q" is not a rising range of bytes
          inf-4k:0              | "inf-4k" is not a rising range of bytes
          [2-8:0                | "[2-8" does not end with ]
          []:0                  | a list is empty
          [0]:0                 | "0" is not a count from 1
          -1                    | "-1" is not a score
          2147483648            | "2147483648" is not a score
          bcast:@ring           | there is no algorithm @ring; broadcast has @tree (@0), @chain (@1)
          alltoall:@1           | there is no algorithm @1; alltoall has @pairwise (@0)
          scan:@0               | the transport has none for these collectives
          """)
  void refuses(String text, String part) {
    String message = assertThrows(IllegalArgumentException.class, () -> parse(text)).getMessage();
    assertTrue(message.contains(part), message);
  }
}
