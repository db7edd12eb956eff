#!/usr/bin/env bash
# Runs a sweep as shards under GNU parallel, then merges them.
#
# Usage: scripts/parallel.sh SHARDS OUT [arguments of `gainsay run`] [-- options of parallel]
#
# By default each core of this machine takes one shard at a time. For several machines add `-- --sshlogin a,b`; this
# folder, the program, the conjectures and OUT must then be at the same paths on each. The same command resumes.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

(($# >= 2)) || fail "usage: $0 SHARDS OUT [arguments of gainsay run] [-- options of parallel]"
[[ $(parallel --version 2>/dev/null) == *'GNU parallel'* ]] || fail "this needs GNU parallel"
prepare_shards "$@"
set -- ${options[@]+"${options[@]}"}
default_threads 1 ${sweep[@]+"${sweep[@]}"}

# Each job is a whole quoted command, so that parallel finds no pattern of its own in a path or a flag.
folder=$out/shards/of-$shards
for ((index = 0; index < shards; index++)); do
    printf 'cd %q && exec' "$PWD"
    printf ' %q' "$GAINSAY" run ${threads[@]+"${threads[@]}"} --shard "$index/$shards" --out "$folder/$index" \
        ${sweep[@]+"${sweep[@]}"}
    printf ' >>%q 2>&1\n' "$folder/$index.log"
done >"$folder/commands"

# On a TERM, parallel passes it on and leaves the shards time to save.
run_until_stopped env PARALLEL_SHELL=bash parallel --termseq TERM,5000,KILL,25 --joblog "$folder/jobs.log" "$@" \
    --arg-file "$folder/commands"
if [[ -n $signalled ]] || awk -F '\t' 'NR > 1 && $7 == 3 { stopped = 1 } END { exit !stopped }' "$folder/jobs.log"; then
    echo "stopped; the same command resumes" >&2
    exit 3
fi
((status == 0)) || echo "warning: not every shard ended well; their logs are in $folder" >&2
merge_shards "$shards" "$out"
