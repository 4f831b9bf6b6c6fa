package dev.ucc.tests.hosts;

import dev.ucc.testing.Namespace;
import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hosts that are namespaces, each with its own name, network, mounts, users and home. The launcher
 * runs on {@code head}. The others run a real sshd, and see neither its work folder nor UCC's
 * classes; {@code bare} has no JDK either. Nothing listens at the address of {@code down}.
 */
final class SshHosts implements AutoCloseable {
  private static final List<String> HOSTS = List.of("a", "b", "bare");

  private static final String IDENTITY =
      """
      home=$1/$2; mkdir -p "$home"; hostname "$2"; ip link set dev lo up
      printf 'root:x:0:0::%s:/bin/sh\\nsshd:*:65534:65534::/:/bin/false\\n' "$home" > "$home/passwd"
      mount --bind "$home/passwd" /etc/passwd
      echo 'root:*:::::::' > "$home/shadow"; mount --bind "$home/shadow" /etc/shadow
      mount -t tmpfs -o mode=755 none /run; mkdir -m 755 /run/sshd
      shift 2; for hidden; do [ ! -d "$hidden" ] || mount -t tmpfs none "$hidden"; done
      """;

  private final Path folder;
  private final Map<String, Namespace> holders = new HashMap<>();
  private final List<Process> daemons = new ArrayList<>();

  SshHosts(Path folder) {
    this.folder = folder;
  }

  /**
   * Stands aside where namespaces are refused, or unless tools are required, where ssh is absent.
   */
  static void assumePossible() throws Exception {
    Namespace.assumeAllowed("-nmu", "ip link add name one type bridge");
    Subprocess.require("sshd", "ssh");
  }

  void boot() throws Exception {
    Files.createDirectories(work());
    hold("head", List.of());
    // Its first address leads nowhere, as a second network's may.
    run(
        "head",
        """
        for d in aside lan; do ip link add name $d type bridge; ip link set dev $d up; done
        ip link add name stub type veth peer name stub2; ip link set dev stub master aside up
        ip link set dev stub2 up; ip addr add 10.8.0.1/24 dev aside; ip addr add 10.9.0.1/24 dev lan
        cd '%s'; mkdir head/.ssh; ssh-keygen -q -t ed25519 -N '' -f key
        """
            .formatted(folder));
    StringBuilder client = new StringBuilder("Host down\nHostName 10.9.0.2\nPort 23\n");
    for (String host : HOSTS) {
      String address = "10.9.0." + (2 + HOSTS.indexOf(host));
      bootHost(host, address);
      client.append("Host %s\nHostName %s\n".formatted(host, address));
    }
    client.append("Host *\nHostKeyAlias any\nGlobalKnownHostsFile /dev/null\n");
    client.append("IdentityFile \"%s\"\n".formatted(folder.resolve("key")));
    Files.writeString(folder.resolve("head/.ssh/config"), client);
    Files.writeString(
        folder.resolve("head/.ssh/known_hosts"),
        "any " + Files.readString(folder.resolve("key.pub")));
    run("head", "chmod 600 '" + folder.resolve("head/.ssh/config") + "'");
    run("head", untilUp("lan"));
  }

  private void bootHost(String host, String address) throws Exception {
    String checkout = Path.of("..").toRealPath().toString();
    List<String> hidden = new ArrayList<>(List.of(work().toString(), checkout));
    if (host.equals("bare")) {
      hidden.addAll(List.of(System.getProperty("java.home"), "/usr/lib/jvm", "/usr/lib64/jvm"));
      hidden.addAll(List.of("/usr/java", "/usr/local", "/opt"));
    }
    hold(host, hidden);
    run(
        "head",
        "ip link add name to-%1$s type veth peer name eth0 netns %2$d; ip link set dev to-%1$s master lan up"
            .formatted(host, holders.get(host).pid()));
    run(
        host,
        "ip addr add " + address + "/24 dev eth0; ip link set dev eth0 up; " + untilUp("eth0"));
    Path config = folder.resolve(host).resolve("sshd_config");
    Files.writeString(
        config,
        """
        ListenAddress %1$s
        HostKey "%2$s/key"
        AuthorizedKeysFile "%2$s/key.pub"
        StrictModes no
        PidFile none
        ForceCommand printf 'Welcome!\\n\\nNo mail.'; echo motd >&2; eval "$SSH_ORIGINAL_COMMAND"
        """
            .formatted(address, folder));
    List<String> sshd = new ArrayList<>(enter(host));
    sshd.addAll(List.of("sh", "-c", "exec \"$(command -v sshd)\" -D -E \"$0.log\" -f \"$0\""));
    sshd.add(config.toString());
    daemons.add(Subprocess.builder(sshd).redirectErrorStream(true).start());
    run(
        host,
        "until ss -Hltn | grep -q ':22 '; do kill -0 %d; sleep 0.05; done"
            .formatted(daemons.getLast().pid()));
  }

  /** Returns the folder that only the head has. */
  Path work() {
    return folder.resolve("work");
  }

  Path home(String host) {
    return folder.resolve(host);
  }

  /** Returns the words that run a command on a host. */
  List<String> enter(String host) {
    return holders.get(host).enter();
  }

  void run(String host, String script) throws Exception {
    holders.get(host).sh(script);
  }

  /** Makes a host's packets vanish without a word to either side, or pass again. */
  void setCut(String host, boolean cut) throws Exception {
    run("head", "ip link set dev to-" + host + (cut ? " nomaster" : " master lan"));
  }

  @Override
  public void close() {
    daemons.forEach(Subprocess::kill);
    holders.values().forEach(Namespace::close);
  }

  private void hold(String host, List<String> hidden) throws IOException {
    List<String> arguments = Subprocess.concat(List.of(folder.toString(), host), hidden);
    holders.put(
        host,
        Namespace.create(
            List.of("unshare", "-nmu"), List.of("-n", "-m", "-u"), IDENTITY, arguments));
  }

  /** The kernel may take a second to see a new link's carrier. */
  private static String untilUp(String device) {
    return "until ip link show dev " + device + " | grep -q 'state UP'; do sleep 0.05; done";
  }
}
