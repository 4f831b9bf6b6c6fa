# shellcheck shell=bash
# What the commands in this folder share: find a JDK and Maven, keep the jars current, start a JVM.
# Source it by its real path. Nothing here reads standard input or writes to standard output, since
# both belong to the user's job.

root=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd -P)
readonly root java_release=25

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
die() {
  say "$@"
  exit 1
}

# Takes $1 as $jdk if it is recent enough. Reading the release file is much quicker than asking java.
try_jdk() {
  [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] || return 1
  local line
  while IFS= read -r line || [[ $line ]]; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= java_release)); then
      jdk=$1
      jdk_name=${line//[!0-9.]/} # An archive of classes suits only the JDK that made it.
      return 0
    fi
  done <"$1/release"
  return 1
}

# Sets $jdk, or fails.
search_jdk() {
  local java folder
  try_jdk "$root/runtime" && return # A pack brings its own.
  [[ ${JAVA_HOME-} ]] && try_jdk "$JAVA_HOME" && return
  if java=$(type -P java); then
    folder=$(readlink -f "$java")
    try_jdk "${folder%/bin/java}" && return
  fi
  for folder in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/*jdk* /opt/java/* \
    /opt/*jdk*/lib/jvm ~/.sdkman/candidates/java/* ~/.jdks/* \
    {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    try_jdk "$folder" && return
  done
  # A version manager's shim does not lie in its JDK, so only running it can tell.
  [[ $java ]] && try_jdk "$("$java" -XshowSettings:properties -version 2>&1 </dev/null |
    sed -n 's/^ *java\.home = //p')"
}

find_jdk() {
  search_jdk || die "found no JDK $java_release or later in JAVA_HOME, on the PATH or in the usual" \
    "folders. Get one from https://adoptium.net or your package manager, and set JAVA_HOME to it."
}

# Sets $mvn, or fails.
search_maven() {
  for mvn in "${MAVEN_HOME:+$MAVEN_HOME/bin/mvn}" "$(type -P mvn)" /usr/share/maven/bin/mvn \
    /opt/*maven*/bin/mvn /opt/homebrew/bin/mvn ~/.sdkman/candidates/maven/current/bin/mvn; do
    [[ -x $mvn ]] && return
  done
  return 1
}

find_maven() {
  search_maven || die "found no Maven in MAVEN_HOME, on the PATH or in the usual folders. Get it" \
    "from https://maven.apache.org or your package manager (apt install maven, brew install maven)."
}

# Runs the command "$@" on the files below the current folder that the jars are made from.
on_sources() {
  local path paths=()
  for path in ./{*,extensions/*,packaging/*}/{pom.xml,src}; do
    [[ -e $path ]] && paths+=("$path")
  done
  find pom.xml .mvn "${paths[@]}" -path '*/src/test' -prune \
    -o -type f ! -name '.*' ! -name '*~' -exec "$@" {} +
}

# Prints a name for the sources below $1. Contents tell of a deleted or restored file; times do not.
source_key() {
  local sum
  sum=$(cd "$1" && on_sources cksum | LC_ALL=C sort | cksum)
  printf '%s\n' "${sum%% *}"
}

# Copies to the folder $1 the files that the jars are made from.
copy_sources() {
  (cd "$root" && on_sources printf '%s\0' | tar -cf - --null -T -) | tar -xf - -C "$1"
}

# Builds the sources as they are now, and prints the folder that holds the result.
#
# A build is compiled in a copy, appears by one rename and never changes. So neither `mvn clean`, an
# edit nor another build disturbs it or a job that runs from it, and the lock only saves work.
build() {
  mkdir -p "$root/.build" || die "cannot build, because $root is not writable"
  exec 9>>"$root/.build/lock"
  if type -P flock >/dev/null && ! flock -n 9; then
    say "waiting for another build of UCC"
    flock 9
  fi
  local built
  built=$root/.build/$(source_key "$root")
  if [[ ! -d $built/lib ]]; then
    find_maven
    say "building UCC, which happens on first use and after its sources change"
    work=$(mktemp -d "$root/.build/work.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    copy_sources "$work"
    built=$root/.build/$(source_key "$work")
    compile "$work"
    mkdir -p "$built"
    mv "$work/ucc-tools/target/lib" "$built/" 2>/dev/null || [[ -d $built/lib ]]
    archive_classes "$built" "$work" "$built"
    remove_old_builds
  fi
  printf '%s\n' "$built"
}

# Runs Maven without the lint in $1, a copy of the sources, and shows its output only if it fails.
quick_maven() {
  if ! (cd "$1" && JAVA_HOME=$jdk MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS-}" \
    "$mvn" -B -q -Dstyle.color=never -Dquick "${@:2}" >maven.log 2>&1); then
    local log
    log=$(<"$1/maven.log")
    printf '%s\n' "${log//"$1"/"$root"}" >&2
    die "the build failed"
  fi
}

# Leaves all jars in $1/ucc-tools/target/lib.
compile() {
  quick_maven "$1" -Dmaven.test.skip -pl ucc-tools -am package
  cp "$1"/ucc-tools/target/ucc-tools-*.jar "$1/ucc-tools/target/lib/"
}

# Records the classes that a small job loads, so that later starts map them ready-made: one archive
# for the launcher and javac, and one for the ranks. The commands work without them, only more slowly.
# It takes the jars from $1/lib, works in the folder $2, and leaves the archives in the folder $3.
archive_classes() {
  local lists api dumps=()
  cat >"$2/Job.java" <<'JAVA'
import dev.ucc.*;
import dev.ucc.Buffer;
import mpi.MPI;

void main(String[] args) throws Exception {
  try (Context context = Ucc.init()) {
    Team world = context.world();
    int other = 1 - world.rank();
    Buffer large = Buffer.of(Arena.ofAuto().allocate(1 << 20), DataType.FLOAT32);
    world.barrier();
    world.broadcast(Buffer.of(new int[1 << 18]), 0);
    world.allreduce(List.of(large, Buffer.of(new double[1]), Buffer.of(new int[1])), ReduceOp.SUM);
    world.post(Collective.allgather(large.slice(0, 1 << 16), large.slice(1 << 16, 1 << 17))).await();
    Request.awaitAll(world.postReceive(Buffer.of(new float[1 << 18]), other, 0), world.postSend(large, other, 0));
    IO.println(Stream.of(world.allreduce(1L, ReduceOp.MAX)).map(i -> "%s".formatted(i) + i).toList());
  }
  MPI.Init(args);
  int other = 1 - MPI.COMM_WORLD.getRank();
  MPI.COMM_WORLD.sendRecv(new int[1], 1, MPI.INT, other, 0, new int[1], 1, MPI.INT, other, 0);
  MPI.COMM_WORLD.allReduce(new double[1], 1, MPI.DOUBLE, MPI.MAX);
  MPI.Finalize();
}
JAVA
  # The allgather goes over TCP, so that the job loads both transports.
  # The user's settings are for the user's job.
  (unset "${!UCC_@}" && XDG_CACHE_HOME=$2 exec_java "$1" "-XX:ArchiveClassesAtExit=$2/tools.jsa" \
    dev.ucc.tools.UccrunCommand -n 2 --timeout 1m -x UCC_TLS=all -x UCC_TL_SHM_TUNE=allgather:0 \
    "-J-XX:DumpLoadedClassList=$2/rank-%p.classes" "$2/Job.java") >/dev/null 2>&1 || return 0
  lists=("$2"/rank-*.classes)
  [[ -f $2/tools.jsa && -f ${lists[0]} ]] || return 0
  mv -f "$2/tools.jsa" "$3/tools-$jdk_name.jsa"
  # An archive suits one class path, and the two MPI APIs have one each.
  for api in open-mpi mpj; do
    (
      library=$(exec_java "$1" "-XX:SharedArchiveFile=$3/tools-$jdk_name.jsa" dev.ucc.tools.UccCommand classpath --mpi $api)
      if env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS "$jdk/bin/java" -Xshare:dump \
        "-XX:SharedClassListFile=${lists[0]}" "-XX:SharedArchiveFile=$2/$api.jsa" -cp "$library" \
        --enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector >/dev/null 2>&1; then
        suffix=${api#open-mpi}
        mv -f "$2/$api.jsa" "$3/ranks-$jdk_name.jsa${suffix:+.$suffix}"
      fi
    ) &
    dumps+=($!)
  done
  wait "${dumps[@]}" || true
}

# Prints the folder for the class archives of an unpacked tarball, which may itself be read-only. An
# archive suits only one JDK, and jars with the same paths, contents and times.
archive_folder() {
  local sum cache=${XDG_CACHE_HOME:-~/.cache}
  sum=$({ echo "$jdk" && cksum "$root"/lib/* && LC_ALL=C TZ=UTC ls -lnL "$root/lib"; } | cksum)
  printf '%s\n' "$cache/ucc/archives/$jdk_name-${sum%% *}"
}

# Makes a tarball's archives in the folder $1, unless another command is at it. It tries only once.
archive_tarball() {
  [[ $1 == /* && -f $jdk/lib/server/classes.jsa ]] && mkdir -p "$1" && exec 9>>"$1/lock" || return 0
  ! type -P flock >/dev/null || flock -n 9 || return 0
  work=$(mktemp -d "$1/work.XXXXXX") || return 0
  trap 'rm -rf "$work"' EXIT
  archive_classes "$root" "$work" "$1"
  touch "$1/tried"
  find "${1%/*}" -mindepth 1 -maxdepth 1 -type d -mtime +30 -exec rm -rf {} +
}

# Removes the builds that no command has used for a day and that no running process names.
remove_old_builds() {
  local running old
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  find "$root/.build" -mindepth 1 -maxdepth 1 -type d -mtime +0 | while IFS= read -r old; do
    [[ $running == *"$old/"* ]] || rm -rf "$old"
  done
}

# Replaces this shell by a light JVM with the jars of $1/lib and the remaining arguments.
exec_java() {
  local home=$1 name settings=(env)
  shift
  # Variables that are set aside as UCCRUN_SAVED_*, from which the launcher restores them for the
  # ranks: JVM options, which are meant for those, and a locale that would garble non-ASCII arguments
  # because it is ASCII or may not be installed.
  for name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; do
    [[ ${!name-} ]] && settings+=("UCCRUN_SAVED_$name=${!name}")
    unset "$name"
  done
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX | *.[Uu][Tt][Ff]*8*) settings+=("UCCRUN_SAVED_LC_ALL=${LC_ALL-}" LC_ALL=C.UTF-8) ;;
  esac
  exec "${settings[@]}" "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData \
    -Xlog:disable -cp "$home/lib/*" "$@"
}

# A JVM opens its own files in the place of closed streams, and rank 0 would then read one.
open_standard_streams() {
  true 3>&2 || exec 2>/dev/null
  true 2>/dev/null 3<&0 || exec </dev/null
  true 2>/dev/null 3>&1 || exec >/dev/null
}

# Replaces this shell by the main class $1 of ucc-tools, with the remaining arguments.
exec_tool() {
  open_standard_streams
  find_jdk
  local home=$root archives
  if [[ -f $root/pom.xml && -d $root/ucc-tools ]]; then
    home=$root/.build/$(source_key "$root")
    # Bash turns -e off inside a command substitution.
    [[ -d $home/lib ]] || home=$(set -e && build </dev/null)
    archives=$home
  elif [[ -d $root/lib ]]; then
    archives=$(archive_folder 2>/dev/null) || true
    if [[ $1 == *.UccrunCommand && ! -e $archives/tried ]]; then
      (archive_tarball "$archives") </dev/null >/dev/null 2>&1 || true
    fi
  else
    die "$root holds neither lib/ with UCC's jars nor the sources to build them from"
  fi
  touch -c "$archives" 2>/dev/null || true
  [[ -f $archives/tools-$jdk_name.jsa ]] && set -- "-XX:SharedArchiveFile=$archives/tools-$jdk_name.jsa" "$@"
  [[ -f $archives/ranks-$jdk_name.jsa ]] && set -- "-Duccrun.archive=$archives/ranks-$jdk_name.jsa" "$@"
  exec_java "$home" "$@"
}
