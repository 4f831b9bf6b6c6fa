# shellcheck shell=sh
# shellcheck disable=SC2046,SC2086 # Lists of process ids are split on purpose.
#
# Ends a job's processes and removes its files once standard input closes. See Watchdog.java.
#
#   $1     the name of a variable that only the job's processes have in their environment
#   $2     the time between TERM and KILL, in ticks of 50 ms
#   $3...  prefixes of the paths to remove
#   input  lines of "started PID", "exited PID", "warn" and "succeeded"

trap '' HUP INT QUIT TERM USR1 USR2
mark=$1
grace=$2
shift 2

# Prints the given processes and their descendants.
families() {
  for pid; do
    echo "$pid"
    families $(cat /proc/"$pid"/task/*/children || pgrep -P "$pid")
  done
}

# Prints those of the given processes that still run. A zombie does not.
living() {
  for pid; do
    stat=
    read -r stat <"/proc/$pid/stat"
    case $stat in
    *') Z '*) ;;
    *) if kill -0 "$pid"; then echo "$pid"; fi ;;
    esac
  done
}

# Prints what lives of the job, given some of it. The mark finds children whose parents are gone.
members() {
  living $(families $(living "$@") $(grep -lF "$mark=" /proc/[0-9]*/environ | cut -d/ -f3) | sort -u)
}

end_processes() {
  left=$(members "$@")
  kill -TERM $left
  kill -CONT $left
  ticks=$grace
  while left=$(living $left) && [ "$left" ] && [ $((ticks -= 1)) -ge 0 ]; do
    sleep 0.05
  done
  # A process may start another before its own KILL arrives, so look again until none is found.
  ticks=40
  while left=$(members $left) && [ "$left" ] && [ $((ticks -= 1)) -ge 0 ]; do
    kill -KILL $left
    sleep 0.05
  done
}

ranks=' '
succeeded=false
while read -r event pid; do
  case $event in
  started) ranks="$ranks$pid " ;;
  exited) ranks="${ranks%% "$pid" *} ${ranks#* "$pid" }" ;;
  warn) kill -USR1 $ranks ;;
  succeeded) succeeded=true ;;
  esac
done

$succeeded || end_processes $ranks
for prefix; do
  rm -rf -- "$prefix"*
done
