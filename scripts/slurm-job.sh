#!/usr/bin/env bash
# One job that slurm.sh submits: a shard, or the merge. Slurm runs a copy of this file, so it is told where the rest is.
#
# Usage: slurm-job.sh SCRIPTS GAINSAY SHARDS OUT (shard [arguments of `gainsay run`] | merge)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$1/common.sh"
GAINSAY=$2 shards=$3 out=$4 role=$5
shift 5

[[ $role == shard ]] || merge_shards "$shards" "$out"

index=$SLURM_ARRAY_TASK_ID
echo "$(date '+%F %T') shard $index/$shards starts on $(hostname), after ${SLURM_RESTART_COUNT:-0} restarts"
# Not every cluster confines a job to its cores.
default_threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" "$@"
run_until_stopped "$GAINSAY" run ${threads[@]+"${threads[@]}"} \
    --shard "$index/$shards" --out "$out/shards/of-$shards/$index" "$@"

# Time is nearly up, by Slurm's warning or by --time-limit. A TERM is scancel, which must stick, or a preemption, after
# which Slurm itself requeues the job.
if ((status == 3)) && [[ $signalled == USR1 || -z $signalled ]]; then
    [[ $(squeue --noheader --jobs "${SLURM_ARRAY_JOB_ID}_$index" --format %T) != RUNNING ]] ||
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$index"
fi
exit "$status"
