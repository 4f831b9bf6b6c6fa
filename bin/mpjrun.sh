#!/usr/bin/env bash
# Starts a program for MPJ Express with that launcher's options, through uccrun. See
# docs/reference/mpj.md.
set -euo pipefail
self=$(readlink -f "${BASH_SOURCE[0]}")
# shellcheck source=bin/common.sh
source "${self%/*}/common.sh"

usage="usage: mpjrun.sh [-np N] [-dev DEVICE] [-machinesfile FILE] [-cp PATH] [-wdir FOLDER]
  [JVM OPTION]... {CLASS | -jar FILE | FILE.java} [ARGUMENT]..."
ranks='' device=multicore machines='' class_path='' options=()
while [[ ${1-} == -* && $1 != -jar ]]; do
  case $1 in
  -h | -help | --help) echo "$usage" && exit ;;
  -D* | -X* | -ea* | -da* | -verbose* | -server | -agentlib:* | -javaagent:* | --*=*)
    options+=("-J$1")
    shift
    continue
    ;;
  esac
  (($# > 1)) || die "$1 needs a value"$'\n'"$usage"
  case $1 in
  -np) ranks=$2 ;;
  -dev) device=$2 ;;
  -machinesfile) machines=$2 ;;
  -cp | -classpath) class_path=${class_path:+$class_path:}$2 ;;
  -wdir) options+=(-wdir "$2") ;;
  -dport | -psl | -sport | -headnodeip) ;; # They concern its daemons, and there are none.
  *) die "$1 is no option that this launcher takes"$'\n'"$usage" ;;
  esac
  shift 2
done
[[ ${1-} != -jar ]] || shift
(($#)) || die "$usage"

case $device in
multicore) options+=(-H localhost) ;;
niodev | hybdev | mxdev | native)
  machines=${machines:-machines}
  [[ -f $machines ]] || die "-dev $device needs the file '$machines', with a host on each line"
  options+=(--hostfile "$machines" --map-by node)
  ;;
*) die "the device is multicore, niodev, hybdev, mxdev or native, not '$device'" ;;
esac
[[ $device != multicore ]] || ranks=${ranks:-$(getconf _NPROCESSORS_ONLN)}
[[ ! $ranks ]] || options+=(-n "$ranks")
# MPJ Express always looks in the current folder too.
[[ ! $class_path ]] || options+=(-cp "$class_path:.")
exec "$root/bin/uccrun" --mpi mpj -J-Duccrun.mpjArguments=true "${options[@]}" "$@"
