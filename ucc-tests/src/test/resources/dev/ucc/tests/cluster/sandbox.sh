# shellcheck shell=bash
# What the scripts of this package's tests start with. They run in namespaces of their own.
set -euo pipefail
ip link set lo up
mount -t tmpfs none /run
hostname head
printf '127.0.0.1 localhost\n127.0.0.1 head\n' >/run/hosts
mount --bind /run/hosts /etc/hosts
[ ! -e /etc/nsswitch.conf ] || {
  sed 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf >/run/nsswitch.conf
  mount --bind /run/nsswitch.conf /etc/nsswitch.conf
}
mkdir -p tmp bin /run/netns
export TMPDIR=/run PATH=$PWD/bin:$PATH UCC_TIMEOUT=90s
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

script() {
  { echo '#!/bin/sh' && cat; } >"bin/$1"
  chmod +x "bin/$1"
}

echo networkaddress.cache.negative.ttl=0 >/run/java.security
script java <<END
exec "$TEST_JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData \
  -Djava.security.properties=/run/java.security -Djava.io.tmpdir="$PWD/tmp" "\$@"
END
script sum <<END
exec java --enable-native-access=ALL-UNNAMED -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Sum "\$@"
END
script ucc <<END
exec java -cp "$TEST_CLASSES" dev.ucc.tools.UccCommand "\$@"
END
script uccrun <<END
exec java -cp "$TEST_CLASSES" dev.ucc.tools.UccrunCommand "\$@"
END

# on HOST COMMAND...
script on <<'END'
exec nsenter --net="/run/netns/$1" unshare --uts sh -c 'hostname "$0" && exec "$@"' "$@"
END

# Stands in for ssh, in the MPI launchers.
script remote <<'END'
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
exec on "$host" sh -c "$*"
END

# Makes the hosts n1 and n2, on one network with this one.
two_hosts() {
  ip link add hub type bridge
  ip address add 10.9.0.9/24 dev hub
  ip link set hub up
  printf '127.0.0.1 localhost\n10.9.0.9 head\n' >/run/hosts
  for i in 1 2; do
    touch /run/netns/n$i
    unshare --net=/run/netns/n$i ip link set lo up
    ip link add to$i type veth peer name eth0 netns n$i
    ip link set to$i master hub up
    on n$i sh -c "ip address add 10.9.0.$i/24 dev eth0 && ip link set eth0 up"
    echo "10.9.0.$i n$i" >>/run/hosts
  done
}

# Starts Slurm, with the nodes n1 and n2.
slurm() {
  two_hosts
  mkdir -m 755 /run/munge /run/slurm /run/slurm/n1 /run/slurm/n2
  head -c 128 /dev/urandom >/run/munge/key
  chmod 600 /run/munge/key
  munged --force --key-file=/run/munge/key --log-file=/run/munge/log --seed-file=/run/munge/seed
  export SLURM_CONF=/run/slurm/slurm.conf
  # Older versions cannot go without a cgroup plugin, but with this one they touch no cgroup.
  case $(slurmd -V) in
  *' 2'[0-3].*) echo CgroupPlugin=cgroup/v1 ;;
  *) echo CgroupPlugin=disabled ;;
  esac >/run/slurm/cgroup.conf
  trap '[ $? = 0 ] || tail ./*.log' EXIT
  cat >$SLURM_CONF <<END
ClusterName=test
SlurmctldHost=head
SlurmUser=root
StateSaveLocation=/run/slurm
SlurmdSpoolDir=/run/slurm/%n
SlurmctldPidFile=/run/slurm/head.pid
SlurmdPidFile=/run/slurm/%n.pid
SlurmctldLogFile=$PWD/head.log
SlurmdLogFile=$PWD/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MessageTimeout=60
ReturnToService=2
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=n[1-2] CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
END
  slurmctld
  on n1 slurmd
  on n2 slurmd
  until [ "$(sinfo -h -o '%D %t')" = '2 idle' ]; do sleep 0.1; done
}

# Runs a command that must fail, with its errors as output.
fails() {
  if "$@" 2>&1; then return 1; fi
}
