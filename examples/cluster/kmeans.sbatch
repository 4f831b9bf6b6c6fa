#!/usr/bin/env bash
# k-means under Slurm. Submit it from UCC's folder, which all nodes must see:
#   sbatch examples/cluster/kmeans.sbatch [points.csv [clusters]]
#SBATCH --job-name=kmeans
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=10
set -euo pipefail

# Slurm tells each task its rank and the first node. Only the secret is missing.
UCC_SECRET=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
export UCC_SECRET

read -ra flags <<<"$(bin/ucc jvm-flags)"
srun --kill-on-bad-exit java "${flags[@]}" -cp "$(bin/ucc classpath)" examples/KMeans.java "$@"
