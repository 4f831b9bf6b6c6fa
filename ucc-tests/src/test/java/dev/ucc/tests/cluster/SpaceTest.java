package dev.ucc.tests.cluster;

import dev.ucc.Ucc;
import java.io.File;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Jobs on small file systems, and with few descriptors. */
class SpaceTest extends ClusterScript {
  static final class Leak {
    static void main() {
      Ucc.runLocal(
          2,
          world -> {
            for (int i = 0; i < 60; i++) {
              world.duplicate().barrier();
            }
            world.barrier();
            IO.println("half is free: " + (new File("/dev/shm").getUsableSpace() >= 8 << 20));
            world.barrier();
          });
    }
  }

  @Test
  void teamsThatAreNeverClosedLeaveHalfOfSharedMemory() throws Exception {
    List<String> out =
        sh(
            """
            mount -t tmpfs -o size=16m none /dev/shm
            java -cp "$TEST_CLASSES" 'dev.ucc.tests.cluster.SpaceTest$Leak' 2>&1
            """);
    assertSays(out, "half is free: true");
    assertSays(out, "close the teams that are no longer used");
  }

  @Test
  void aFullDiskIsNamed() throws Exception {
    List<String> out =
        sh(
            """
            mkdir full; mount -t tmpfs -o size=4k none full; head -c 4096 /dev/zero >full/all
            echo 'void main() {}' >Empty.java
            TMPDIR=$PWD/full fails uccrun Empty.java
            fails sh -c 'uccrun echo words >full/log'
            UCC_RANK=0 UCC_WORLD_SIZE=2 UCC_RENDEZVOUS=$PWD/full fails sum 1
            """);
    assertSays(out, "/full/uccrun-");
    assertSays(out, "/full/log");
    assertSays(out, "/full/ucc-meeting-");
  }

  @Test
  void aServerWithoutDescriptorsRefusesRanksWithItsLimit() throws Exception {
    List<String> out =
        sh(
            """
            export UCC_SECRET=shared UCC_LIGHTHOUSE=127.0.0.1:29510
            (ulimit -n 100; exec ucc lighthouse >started) & server=$!
            until ucc lighthouse --status >/dev/null 2>&1; do kill -0 $server; sleep 0.1; done
            prlimit --pid $server --nofile=$(ls /proc/$server/fd | wc -l)
            fails ucc lighthouse --status
            """);
    assertSays(out, "too many open files, and its limit is 100");
  }
}
