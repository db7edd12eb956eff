#!/usr/bin/env bash
# Times gainsay against the one-off programs in benches/baseline, and prints the ratios.
# usage: scripts/benchmark.sh [ROUNDS]    Each time is the least of ROUNDS runs (default 3).
set -euo pipefail
export LC_ALL=C
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
rounds=${1:-3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo build --quiet --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
cargo build --quiet --release --locked --manifest-path "$root/benches/baseline/Cargo.toml" --target-dir "$root/target/baseline"
baseline=$root/target/baseline/release

# Notes a command's user or real time, and leaves its output in $scratch/output: measure NAME U|R COMMAND...
measure() {
    local TIMEFORMAT=%3$2
    { time "${@:3}" >"$scratch/output" 2>"$scratch/messages"; } 2>>"$scratch/$1.times" || {
        cat "$scratch/messages" >&2
        return 1
    }
}

least_time() {
    sort -n "$scratch/$1.times" | sed -n 1p
}

# Sweeps benches/conjectures/NAME.toml from scratch: sweep NAME THREADS [FLAG...]
sweep() {
    rm -rf "$scratch/results"
    "$root/target/release/gainsay" run "$root/benches/conjectures/$1.toml" --out "$scratch/results" --threads "${@:2}"
}

# The objects and the failures of the last sweep.
counts() {
    awk -F, 'NR == 2 { print $5 "," $8 }' "$scratch/results/summary.csv"
}

# A fast wrong answer is no result: agree WHAT OURS THEIRS
agree() {
    [[ $2 == "$3" ]] || {
        echo "error: $1 is $2, but should be $3" >&2
        exit 1
    }
}

# row LABEL OURS THEIRS TARGET
row() {
    awk -v label="$1" -v ours="$(least_time "$2")" -v theirs="$(least_time "$3")" -v target="$4" \
        'BEGIN { printf "%-46s %8.2f s %8.2f s %8.2f %8s\n", label, ours, theirs, theirs / ours, target }'
}

measure_rows() {
    local rows values name
    measure table U "$baseline/endnim_table" 28
    rows=$(awk -F, '{ rows += $2; failed += $3 } END { printf "%.0f,%.0f", rows, failed }' "$scratch/output")
    values=$(awk -F, '{ sum += $4 } END { printf "%.0f", sum }' "$scratch/output")
    for name in row-ends whole-row row-loop every-row behrens; do
        measure "$name" U sweep "$name" 1
        agree "the count of rows for $name" "$(counts)" "$rows"
    done
    agree 'the sum of nim-values' \
        "$(awk -F, '{ sum += $3 * $4 } END { printf "%.0f", sum }' "$scratch/results/behrens/tally.csv")" "$values"
}

measure_dice() {
    local sets
    measure dice U "$baseline/dice_census" 8 3 200
    sets=$(cat "$scratch/output")
    measure census U sweep census 1
    agree 'the census' "$(counts)" "$sets"
    measure families U sweep families 1
    agree 'the count of sets' "$(counts)" 2147483647,280700881
}

threaded=('behrens max_boxes=32' 'census horizon=1000' 'families horizon=100')

# A shared machine's speed drifts, so every round runs everything once.
for ((round = 0; round < rounds; round++)); do
    measure_rows
    measure_dice
    for case in "${threaded[@]}"; do
        read -r name setting <<<"$case"
        measure "$name-2" R sweep "$name" 2 --set "$setting"
        measure "$name-1" R sweep "$name" 1 --set "$setting"
    done
done

printf '%-46s %10s %10s %8s %8s\n' 'user time on one thread' gainsay baseline ratio target
row "Behrens's conjecture and nim-values, 28 boxes" behrens table 10
row 'end stacks of rows of value 0, 28 boxes' row-ends table 1
row 'tallest stack of rows of value 0, 28 boxes' whole-row table 1
row 'a loop over rows of value 0, 28 boxes' row-loop table 1
row 'a loop over every row, 28 boxes' every-row table 1
row 'census of idle dice, 2.5 million sets' census dice 3
row 'p(50) >= 1/2 by families, 2.1 billion sets' families dice 1

printf '\n%-46s %10s %10s %8s %8s\n' 'time by the clock' '2 threads' '1 thread' ratio target
for case in "${threaded[@]}"; do
    read -r name setting <<<"$case"
    row "$name, $setting" "$name-2" "$name-1" 1.8
done
