# shellcheck shell=sh
# shellcheck disable=SC2154 # Delivery.java sets the variables that are not set here.
#
# Finds a JDK on this host, fetches the files that its cache lacks, and becomes the job's agent.
# See Ssh.java. The ranks inherit the environment, so every variable of its own starts with ucc_.

ucc_release=25

tell() { printf '\n%s%s\n' "$ucc_mark" "$*"; }
fail() {
  tell "failed $*"
  exit 0
}

try_jdk() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
  ucc_version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  [ "${ucc_version:-0}" -ge $ucc_release ] && ucc_jdk=$1
}

# As bin/common.sh does, but it tries the launcher's own folder too.
search_jdk() {
  try_jdk "${JAVA_HOME:-/nonexistent}" && return
  if ucc_java=$(command -v java); then
    ucc_each=$(readlink -f "$ucc_java")
    try_jdk "${ucc_each%/bin/java}" && return
  fi
  for ucc_each in "$ucc_launchers_jdk" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* \
    /opt/*jdk* /opt/java/* /opt/*jdk*/lib/jvm ~/.sdkman/candidates/java/* ~/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    ~/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    try_jdk "$ucc_each" && return
  done
  [ "$ucc_java" ] && try_jdk "$("$ucc_java" -XshowSettings:properties -version 2>&1 </dev/null |
    sed -n 's/^ *java\.home = //p')"
}

# Takes $1 as the cache if it is this user's, since what lies there will be run.
try_cache() {
  case $1 in *:* | [!/]*) return 1 ;; esac # A class path could not name it.
  (umask 077 && mkdir -p "$1") 2>/dev/null && [ -w "$1" ] &&
    [ "$(find "$1" -prune -type d -user "$(id -u)")" ] && ucc_cache=$1
}

# Receives the file $1 of $2 bytes. It appears by one rename, so jobs may do this side by side.
fetch() (
  umask 077
  mkdir -p "${1%/*}" && ucc_draft=$(mktemp "$1.XXXXXX") || exit
  trap 'rm -f "$ucc_draft"' EXIT
  trap exit HUP INT PIPE TERM
  tell "send ${1#"$ucc_cache"/}"
  { [ "$2" = 0 ] || head -c "$2" >"$ucc_draft"; } &&
    [ $(($(wc -c <"$ucc_draft"))) = "$2" ] && mv -f "$ucc_draft" "$1"
)

{ [ "$ucc_named_jdk" ] && try_jdk "$ucc_named_jdk"; } || search_jdk ||
  fail "found no JDK $ucc_release or later in JAVA_HOME (${ucc_named_jdk:-${JAVA_HOME:-unset}})," \
    "on the PATH ($PATH), in $ucc_launchers_jdk or in the usual folders such as /usr/lib/jvm" \
    "and /opt. Install one there, or name it with -x JAVA_HOME=FOLDER"

try_cache "${XDG_CACHE_HOME:-$HOME/.cache}/ucc/shipped" ||
  try_cache "${TMPDIR:-/tmp}/ucc-shipped-$(id -u)" ||
  fail "cannot write to ${XDG_CACHE_HOME:-$HOME/.cache} or ${TMPDIR:-/tmp}"

ucc_fetched=false
set --
for ucc_each in $ucc_files; do
  ucc_file=$ucc_cache/${ucc_each%:*}
  set -- "$@" "${ucc_file%/*}"
  if [ ! -f "$ucc_file" ] || [ $(($(wc -c <"$ucc_file"))) != "${ucc_each#*:}" ]; then
    fetch "$ucc_file" "${ucc_each#*:}" || fail "cannot write $ucc_file"
    ucc_fetched=true
  fi
done
touch -c "$@"
if $ucc_fetched; then
  find "$ucc_cache"/* -prune -mtime +30 -exec rm -rf {} + 2>/dev/null
fi

if ! cd "$ucc_folder" 2>/dev/null; then
  $ucc_folder_required && fail "cannot enter the folder $ucc_folder that -wdir names"
  tell homeless
  cd 2>/dev/null || :
fi

ucc_class_path=
for ucc_each in $ucc_jars; do
  ucc_class_path=${ucc_class_path:+$ucc_class_path:}$ucc_cache/$ucc_each
done

# What would harm the agent's JVM is set aside for the ranks, as bin/common.sh does it.
export UCCRUN_SAVED_JAVA_TOOL_OPTIONS="${JAVA_TOOL_OPTIONS-}" UCCRUN_SAVED_LC_ALL="${LC_ALL-}" \
  UCCRUN_SAVED_JDK_JAVA_OPTIONS="${JDK_JAVA_OPTIONS-}" UCCRUN_SAVED__JAVA_OPTIONS="${_JAVA_OPTIONS-}"
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
exec env LC_ALL=C.UTF-8 "$ucc_jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms16m \
  -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable -cp "$ucc_class_path" \
  "$ucc_agent" "$ucc_cache"
