package dev.ucc.bootstrap.launcher;

import dev.ucc.ConfigException;
import dev.ucc.net.FrameClient;
import dev.ucc.net.Service;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0 leaves its invitation in a private folder that is named for the job, until all have come.
 * Each invitation has a new secret, so a stale one admits nobody anywhere: a rank that has read one
 * just reads again.
 */
final class FolderMethod implements RendezvousMethod {
  private static final String PRIVATE = "rwx------";

  private final Path parent;
  private final Path folder;
  private final Path file;
  private final ListenPolicy policy;
  private final boolean oneHost;
  private @Nullable UserPrincipal user;
  private boolean announced;

  FolderMethod(Path parent, String jobName, ListenPolicy policy, boolean oneHost) {
    this.parent = parent;
    this.policy = policy;
    this.oneHost = oneHost;
    folder = parent.resolve("ucc-meeting-".concat(jobName));
    file = folder.resolve("invitation");
  }

  @Override
  public List<ServerSocketChannel> listen() throws IOException {
    return policy.listen(oneHost);
  }

  @Override
  public void announce(StoreAddress invitation) throws IOException, InterruptedException {
    user();
    try {
      Files.createDirectory(
          folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(PRIVATE)));
    } catch (FileAlreadyExistsException _) {
      checkPrivate();
      if (isLive()) {
        throw new ConfigException(
            "init: another rank 0 is waiting for its job in %s; give each job its own MASTER_PORT or UCC_RENDEZVOUS"
                .formatted(folder));
      }
    }
    announced = true;
    checkPrivate();
    Path draft = Files.createTempFile(folder, "draft", "");
    try {
      Files.writeString(draft, invitation.encode());
    } catch (IOException e) {
      throw new IOException("cannot write in " + folder + ": " + e.getMessage(), e);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private boolean isLive() throws InterruptedException {
    try {
      StoreAddress old = look();
      FrameClient.probe(Service.STORE, old.addresses(), old.secret(), 0);
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public StoreAddress look() throws IOException {
    user();
    try {
      refresh(parent);
    } catch (IOException _) {
      // A folder that cannot be listed still serves.
    }
    try {
      checkPrivate();
      refresh(folder);
      return StoreAddress.decode(Files.readString(file));
    } catch (NoSuchFileException e) {
      throw new IOException("it has left no invitation", e);
    }
  }

  /** NFS remembers that a name was missing, until the folder around it is opened again. */
  private static void refresh(Path directory) throws IOException {
    try (var _ = Files.newDirectoryStream(directory)) {
      // Opening it is enough.
    }
  }

  private void checkPrivate() throws IOException {
    var found = Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    String mode = PosixFilePermissions.toString(found.permissions());
    if (!found.isDirectory() || !found.owner().equals(user()) || !mode.equals(PRIVATE)) {
      throw new ConfigException(
          "init: %s must be a folder that only %s can use, but it has the owner %s and the mode %s; remove it, or set UCC_RENDEZVOUS to another folder"
              .formatted(folder, user(), found.owner(), mode));
    }
  }

  /** Returns the owner that this process's files get here, which a file server may have mapped. */
  private UserPrincipal user() {
    if (!parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      throw new ConfigException(
          "init: ranks cannot meet in a folder on this system; set UCC_RENDEZVOUS to host:port, and UCC_SECRET");
    }
    if (user == null) {
      try {
        if (!Files.isDirectory(parent)) {
          Files.createDirectories(parent);
        }
        Path probe = Files.createTempFile(parent, "ucc-probe", "");
        user = Files.getOwner(probe);
        Files.delete(probe);
      } catch (IOException e) {
        throw new ConfigException(
            "init: the ranks cannot meet in %s (%s); set UCC_RENDEZVOUS to a folder that they can write"
                .formatted(parent, e),
            e);
      }
    }
    return user;
  }

  @Override
  public boolean mayBeStale() {
    return true;
  }

  @Override
  public void withdraw() {
    if (announced) {
      try (var files = Files.newDirectoryStream(folder)) {
        for (Path each : files) {
          Files.deleteIfExists(each);
        }
        Files.delete(folder);
      } catch (IOException _) {
        // What is left admits nobody once the store has closed.
      }
    }
  }

  @Override
  public String toString() {
    return (oneHost ? "on this host alone, in " : "in ") + folder;
  }
}
