#!/usr/bin/env bash
# Times gainsay. A fast wrong answer is no result, so it stops if two programs disagree.
set -euo pipefail
export LC_ALL=C
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

usage() {
    cat <<'END'
usage: scripts/benchmark.sh [ROUNDS] [--games]
       scripts/benchmark.sh [ROUNDS] [--against COMMIT|PROGRAM] [CASE...] [-- FLAG...]

The first form times gainsay beside the one-off programs in benches/baseline, and on two threads.
The second gives user time on one thread and peak memory for each case. Both need GNU time.

  ROUNDS     Each time is the least of this many runs (default 3).
  --games    Only the games in benches/games.
  --against  Also runs that commit, built under target/against, or that program, and compares the CSVs.
  CASE       A conjecture file, a folder whose files make one run, or a name or quoted glob in
             benches/conjectures (default '*'). A file NAME.flags beside it holds flags for its run.
  FLAG       Goes to every `gainsay run`.

$GAINSAY names the program to measure. Without it, this checkout is built.
END
}

fail() {
    echo "error: $*" >&2
    exit 1
}

# build FOLDER TARGET_FOLDER
build() {
    cargo build --quiet --release --locked --manifest-path "$1/Cargo.toml" --target-dir "$2"
}

# Sets `theirs` to the program that --against names.
prepare_theirs() {
    local commit folder
    if [[ -f $against && -x $against ]]; then
        theirs=$(realpath "$against")
        return
    fi
    commit=$(git -C "$root" rev-parse --quiet --verify "$against^{commit}") ||
        fail "$against is neither a program nor a commit"
    folder=$root/target/against/$commit
    theirs=$folder/target/release/gainsay
    [[ ! -x $theirs ]] || return 0
    mkdir -p "$folder"
    git -C "$root" archive "$commit" | tar -x -C "$folder"
    build "$folder" "$folder/target"
}

# Adds the files and folders that one CASE means to `cases`.
choose_cases() {
    local path before=${#cases[@]}
    for path in "$root"/benches/conjectures/*; do
        # shellcheck disable=SC2053 # The right side is a glob.
        if [[ (-d $path || $path == *.toml) && $(basename "$path" .toml) == ${1%.toml} ]]; then
            cases+=("$path")
        fi
    done
    ((${#cases[@]} == before)) || return 0
    [[ -e $1 ]] || fail "$1 is no file or folder, and matches nothing in benches/conjectures"
    cases+=("${1%/}")
}

# Notes a command's user or real time, and leaves its output in $scratch/output: measure NAME U|R COMMAND...
measure() {
    local TIMEFORMAT=%3$2
    { time "${@:3}" >"$scratch/output" 2>"$scratch/messages"; } 2>>"$scratch/$1.times" || {
        cat "$scratch/messages" >&2
        fail "could not measure ${*:3}"
    }
}

least_time() {
    sort -n "$scratch/$1.times" | awk 'NR == 1 { print $1 }'
}

megabytes() {
    sort -n "$scratch/$1.kilobytes" | awk 'END { print int($1 / 1024) }'
}

# Sweeps benches/conjectures/NAME.toml from scratch: sweep NAME THREADS [FLAG...]
sweep() {
    rm -rf "$scratch/results"
    "$ours" run "$root/benches/conjectures/$1.toml" --out "$scratch/results" --threads "${@:2}"
}

# The objects and the failures of the last sweep.
counts() {
    awk -F, 'NR == 2 { print $5 "," $8 }' "$scratch/results/summary.csv"
}

# agree WHAT OURS THEIRS
agree() {
    [[ $2 == "$3" ]] || fail "$1 is $2, but should be $3"
}

# row LABEL OURS THEIRS TARGET
row() {
    awk -v label="$1" -v ours="$(least_time "$2")" -v theirs="$(least_time "$3")" -v target="$4" \
        'BEGIN { printf "%-46s %8.2f s %8.2f s %8.2f %8s\n", label, ours, theirs, theirs / (ours > 0 ? ours : 0.001), target }'
}

# The same without a ratio, since the one-off program answers another question: yardstick LABEL OURS THEIRS
yardstick() {
    printf '%-46s %8.2f s %8.2f s\n' "$1" "$(least_time "$2")" "$(least_time "$3")"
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
    measure toppling U sweep toppling 1
    agree 'the count of toppling rows' "$(counts)" 32766,0
}

measure_variants() {
    local name
    for name in classic "${variants[@]}"; do
        measure "variant-$name" U sweep "variant-$name" 1 --method single
        agree "the count of sets for $name" "$(counts | cut -d, -f1)" 39711
    done
}

compare_with_baselines() {
    local variants=(min-rolls max-rolls blocks players)
    local threaded=('behrens max_boxes=32' 'census horizon=1000' 'families horizon=100')
    local round case name setting

    # A shared machine's speed drifts, so every round runs everything once.
    for ((round = 0; round < rounds; round++)); do
        measure_rows
        measure_dice
        measure_variants
        for case in "${threaded[@]}"; do
            read -r name setting <<<"$case"
            measure "$name-2" R sweep "$name" 2 --set "$setting"
            measure "$name-1" R sweep "$name" 1 --set "$setting"
        done
    done

    printf '%-46s %10s %10s %8s %8s\n' 'user time on one thread' gainsay baseline ratio target
    row "Behrens's conjecture and nim-values, 28 boxes" behrens table 10
    row 'census of idle dice, 2.5 million sets' census dice 3
    row 'values of toppling rows to 14, by that census' toppling dice 5

    printf '\n%-46s %10s %10s\n' 'other questions, beside the same programs' gainsay yardstick
    yardstick 'end stacks of rows of value 0, 28 boxes' row-ends table
    yardstick 'tallest stack of rows of value 0, 28 boxes' whole-row table
    yardstick 'a loop over rows of value 0, 28 boxes' row-loop table
    yardstick 'a loop over every row, 28 boxes' every-row table
    yardstick 'p(50) >= 1/2 by families, 2.1 billion sets' families dice

    printf '\n%-46s %10s %10s %8s %8s\n' 'p(100) set by set, 39,711 sets' variant classic ratio target
    for name in "${variants[@]}"; do
        row "$name" "variant-$name" variant-classic 0.1
    done

    printf '\n%-46s %10s %10s %8s %8s\n' 'time by the clock' '2 threads' '1 thread' ratio target
    for case in "${threaded[@]}"; do
        read -r name setting <<<"$case"
        row "$name, $setting" "$name-2" "$name-1" 1.8
    done
}

# Tallies benches/games/GAME.toml, and notes its peak memory: tally NAME GAME SIZE EXPRESSION THREADS
tally() {
    env time --quiet --format %M --append --output "$scratch/$1.kilobytes" \
        "$ours" table "$root/benches/games/$2.toml" --set "max_size=$3" --by "$4" --threads "$5"
}

# measure_game GAME SIZE EXPRESSION
measure_game() {
    local expected zeros
    measure "$1-baseline" U "$baseline/$1" "$2"
    expected=$(cat "$scratch/output")
    measure "$1" 'U %3R' tally "$1" "$@" 1
    agree "the tally of $1" "$(cat "$scratch/output")" "$expected"
    tail -n 1 "$scratch/$1.times" | cut -d ' ' -f 2 >>"$scratch/$1-1.times"
    measure "$1-2" R tally "$1" "$@" 2
    agree "the tally of $1 on two threads" "$(cat "$scratch/output")" "$expected"
    [[ " ${by_outcome[*]} " == *" $1 "* ]] || return 0
    # The P-positions are those whose nim-value or birthday is 0.
    zeros=$(sed -n 's/^0,//p' <<<"$expected")
    measure "$1-outcome" U tally "$1" "$1" "$2" 'outcome(position)' 1
    agree "the count of P-positions of $1" "$(sed -n 's/^P,//p' "$scratch/output")" "$zeros"
}

# measure_period CODE PERIOD FROM
measure_period() {
    measure "period-$1" U "$ours" formula "$1" --json
    agree "the period of $1" "$(grep -oE '"(from|period)":[0-9]+' "$scratch/output" | sort | xargs)" "from:$3 period:$2"
}

measure_graph() {
    local expected
    measure grid-baseline U python3 "$root/benches/baseline/node_kayles.py" 16
    expected=$(cat "$scratch/output")
    measure grid U "$ours" eval --domain node-kayles @ 'nim_value(grid(3, 16))'
    agree 'the nim-value of the grid' "$(cat "$scratch/output")" "$expected"
}

# The enclosure of the first player's chance must hold what the program in doubles gives.
measure_pig() {
    local chance
    measure pig-baseline U "$baseline/pig" 100
    chance=$(cat "$scratch/output")
    measure pig U env time --quiet --format %M --append --output "$scratch/pig.kilobytes" \
        "$ours" eval '[0,0,0]' "abs(win_chance(position) - $chance) < 1 / 10 ** 9" --domain pig
    agree "that Pig's chance is $chance" "$(cat "$scratch/output")" true
}

# A million points, and their table.
measure_plot() {
    local objects=(wythoff --set max_size=1413 --threads 1) values=('position[0]' 'position[1]' 'nim_value(position)')
    measure plot-table U "$ours" table "${objects[@]}" "${values[@]}"
    measure plot U "$ours" plot "${objects[@]}" --x "${values[0]}" --y "${values[1]}" --colour "${values[2]}" \
        --out "$scratch/plot.png"
}

compare_games() {
    local impartial='nim_value(position)' partizan='birthday(value(position))'
    # The name, the size, what is tallied, the target, and the target for two threads.
    local games=(
        "wythoff 2000 $impartial 4 1"
        "grundy 100000 $impartial 2 1"
        "chomp 250 $impartial 1 1"
        "nimpass 250 $impartial 1 1.5"
        "squares 1000000 $impartial 0.5 1"
        "slownim 400 $impartial 0.125 1"
        "toads 12 $partizan 0.25 1.5"
        "cram 6 $impartial 0.25 1"
        "domineering 6 $partizan 0.25 1"
        "nodekayles 11 $impartial 0.25 1"
    )
    # The code, its published period and start, and the target.
    local periods=('0.127 4 46578 1' '0.16 149459 105351 1' '0.56 144 326640 1' '0.376 4 2268248 0.1')
    local by_outcome=(squares domineering)
    local round game name size expression target period from
    for ((round = 0; round < rounds; round++)); do
        for game in "${games[@]}"; do
            read -r name size expression _ <<<"$game"
            measure_game "$name" "$size" "$expression"
        done
        for game in "${periods[@]}"; do
            read -r name period from _ <<<"$game"
            measure_period "$name" "$period" "$from"
        done
        measure_graph
        measure_pig
        measure_plot
    done

    printf '%-46s %10s %10s %8s %8s\n' 'games in files, user time on one thread' gainsay baseline ratio target
    for game in "${games[@]}"; do
        read -r name size _ target _ <<<"$game"
        row "$name to size $size, in $(megabytes "$name") MB" "$name" "$name-baseline" "$target"
    done
    row "pig to 100, enclosed, in $(megabytes pig) MB" pig pig-baseline 0.1

    printf '\n%-46s %10s %10s %8s %8s\n' 'the same, for the outcome alone' outcome value ratio target
    for name in "${by_outcome[@]}"; do
        row "$name" "$name-outcome" "$name" 3
    done

    printf '\n%-46s %10s %10s %8s %8s\n' 'the same, by the clock' '2 threads' '1 thread' ratio target
    for game in "${games[@]}"; do
        read -r name _ _ _ target <<<"$game"
        row "$name" "$name-2" "$name-1" "$target"
    done

    printf '\n%-46s %10s %10s %8s %8s\n' 'proving a period, beside grundy to 100000' formula baseline ratio target
    for game in "${periods[@]}"; do
        read -r name _ _ target <<<"$game"
        row "$name" "period-$name" grundy-baseline "$target"
    done

    printf '\n%-46s %10s %10s %8s %8s\n' 'a game on graphs, user time' gainsay Python ratio target
    row 'node-kayles on the grid of 3 by 16' grid grid-baseline 10

    printf '\n%-46s %10s %10s %8s %8s\n' 'a million points, user time on one thread' plot table ratio target
    row 'nim-values of wythoff, as PNG' plot plot-table 0.5
}

# Runs a case from scratch, and notes its peak memory: run_case NAME PROGRAM CASE
run_case() {
    local own_flags=() flags_file=${3%.toml}.flags
    [[ ! -f $flags_file ]] || read -ra own_flags <<<"$(tr '\n' ' ' <"$flags_file")"
    # Status 1 is only a verdict that the file did not expect.
    env time --quiet --format %M --append --output "$scratch/$1.kilobytes" \
        "$2" run "$3" --out "$scratch/results" --threads 1 "${own_flags[@]}" "${flags[@]}" || (($? == 1))
}

# measure_case NAME PROGRAM CASE
measure_case() {
    rm -rf "$scratch/results"
    measure "$1" U run_case "$@"
    [[ -f $scratch/results/summary.csv ]] || fail "$2 wrote no results for $3: $(cat "$scratch/messages")"
    (cd "$scratch/results" && find . -name '*.csv' -exec sha256sum {} + | sort -k 2) >"$scratch/$1.checksums"
}

print_time_and_memory() {
    printf ' %9.3f s %6d MB' "$(least_time "$1")" "$(megabytes "$1")"
}

measure_cases() {
    local index round case name
    printf '%-24s %21s' 'user time, peak memory' gainsay
    [[ -z $against ]] || printf ' %21s %13s' "$against" 'times as fast'
    echo
    for index in "${!cases[@]}"; do
        case=${cases[index]}
        name=$(basename "$case" .toml)
        # The programs take turns, since a shared machine's speed drifts.
        for ((round = 0; round < rounds; round++)); do
            measure_case "ours-$index" "$ours" "$case"
            [[ -n $against ]] || continue
            measure_case "theirs-$index" "$theirs" "$case"
            diff "$scratch"/{ours,theirs}-"$index".checksums >&2 || fail "the CSVs of $name differ"
        done
        printf '%-24s' "$name"
        print_time_and_memory "ours-$index"
        if [[ -n $against ]]; then
            print_time_and_memory "theirs-$index"
            awk -v ours="$(least_time "ours-$index")" -v theirs="$(least_time "theirs-$index")" \
                'BEGIN { if (ours > 0) printf " %13.2f", theirs / ours }'
        fi
        echo
    done
}

rounds=3
against=
only_games=
cases=()
flags=()
while (($#)); do
    case $1 in
    -h | --help) usage && exit ;;
    --games) only_games=true ;;
    --against) against=${2:?--against needs a commit or a program} && shift ;;
    --) flags=("${@:2}") && break ;;
    -*) fail "$1 is not an option; see --help" ;;
    *) if [[ $1 =~ ^[1-9][0-9]*$ ]]; then rounds=$1; else choose_cases "$1"; fi ;;
    esac
    shift
done

[[ -z $only_games || -z $against${cases[*]}${flags[*]} ]] || fail '--games goes with ROUNDS alone'
[[ -z $against ]] || prepare_theirs
[[ -n ${GAINSAY:-} ]] || build "$root" "$root/target"
ours=${GAINSAY:-$root/target/release/gainsay}

if [[ -z $against ]] && ((${#cases[@]} + ${#flags[@]} == 0)); then
    build "$root/benches/baseline" "$root/target/baseline"
    baseline=$root/target/baseline/release
    if [[ -z $only_games ]]; then
        compare_with_baselines
        echo
    fi
    compare_games
else
    ((${#cases[@]})) || choose_cases '*'
    measure_cases
fi
