#!/usr/bin/env bash
# Sweeps the `overnight` profile for up to 12 hours on this machine, and adds all it prints to a log.
#
# Usage: scripts/overnight.sh [arguments of `gainsay run`]
#
# --profile, --time-limit and --out replace the defaults. The log is $GAINSAY_LOG, or overnight.log beside the
# results. The exit status is gainsay's; after 3, the same command resumes.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

out=results previous='' profile=(--profile overnight) limit=(--time-limit 12h)
for argument in "$@"; do
    [[ $previous != --out ]] || out=$argument
    case $argument in
        --out=*) out=${argument#*=} ;;
        --profile | --profile=*) profile=() ;;
        --time-limit | --time-limit=*) limit=() ;;
    esac
    previous=$argument
done

find_gainsay
command=("$GAINSAY" run ${profile[@]+"${profile[@]}"} ${limit[@]+"${limit[@]}"} "$@")
log=${GAINSAY_LOG:-$out/overnight.log}
{ mkdir -p -- "$(dirname -- "$log")" && : >>"$log"; } || fail "cannot write the log $log"

# The log must outlast Ctrl-C and a closed terminal, to take the last words of the run.
exec > >(
    trap '' INT TERM HUP PIPE
    exec tee -a -- "$log"
) 2>&1
logger=$!

echo "$(date '+%F %T') started:$(printf ' %q' "${command[@]}")"
# Ignoring a hangup leaves it to this script, which turns it into a stop that saves.
# shellcheck disable=SC2317 # run_until_stopped calls it.
start_run() {
    trap '' HUP
    exec "${command[@]}"
}
run_until_stopped start_run
echo "$(date '+%F %T') ended with exit status $status"
exec >&- 2>&-
wait "$logger" || true
exit "$status"
