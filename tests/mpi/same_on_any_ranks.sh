#!/usr/bin/env bash
# same_on_any_ranks.sh MPIEXEC PROGRAM: several ranks get one rank's result, and compile each kernel
# once between them.
set -euo pipefail
mpiexec=$1 program=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Unspecialised, the ranks need the same code although their shares differ in size.
export FALX_DEVICE_PER_RANK=1 FALX_SPECIALISE=0 FALX_LOG=jit
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader

run_on() {
  FALX_CACHE_DIR=$scratch/cache$1 "$mpiexec" --oversubscribe -np "$1" "$program" >"$scratch/$1" 2>&1
  cat "$scratch/$1"
}
run_on 1
run_on 4

alone=$(grep '^checksum [1-9a-f]' "$scratch/1")
[[ $(grep '^checksum' "$scratch/4") == "$alone" ]]
compiled=$(grep -c 'compiled ' "$scratch/1")
[[ $(grep -c 'compiled ' "$scratch/4") == "$compiled" ]]
