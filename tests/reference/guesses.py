#!/usr/bin/env python3
"""Runs `gainsay guess` on thirty targets, and sweeps each proposal on ten times the objects that it was tried on.

Usage: guesses.py PROGRAM [TARGET_NUMBER...]
The exit status is 1 if a proposal is refuted, or if there are none. Targets 21 to 30 have known answers, and were not used
for tuning. One is solved if an exact proposal holds.
"""

import csv
import json
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = [
    "endnim 'nim_value(row) == 0' --set max_boxes=12",
    "endnim 'nim_value(row)' --set max_boxes=12",
    "endnim 'misere_value(row) == 0' --set min_stacks=3 --set max_stacks=3 --set max_boxes=12",
    "endnim 'misere_value(row)' --set max_stacks=2 --set max_height=12",
    "endnim 'nim_value(row) == 0' --set max_height=2 --set max_boxes=14",
    "endnim 'tame(row)' --set take=2,3 --set max_boxes=14",
    "endnim 'len(options(row))' --set max_boxes=10",
    "endnim 'phi(row)' --set max_boxes=10",
    "endnim 'nim_value(row + [1])' --using 'nim_value(row)' --set max_boxes=10",
    "endnim 'nim_value(row) == 0' --set take=1,2 --set max_boxes=12",
    "heap 'nim_value(heaps) == 0' --set take=1,2,3 --set max_heaps=3 --set max_heap=10",
    "heap 'nim_value(heaps)' --set take=2,3 --set max_heaps=2 --set max_heap=20",
    "dice 'p(2) == 1' --set max_face=4 --set max_dice=2",
    "dice 'p(3) >= 1/2' --set max_face=4 --set max_dice=2",
    "dice 'len(best(2))' --set max_face=4 --set max_dice=2",
    "toppling 'is_number(value(position))' --set max_size=6",
    "toppling 'misere_outcome(position)' --set max_size=6",
    "heap 'misere_outcome(heaps)' --set take=1,2 --set max_heaps=2 --set max_heap=20",
    "partizan-endnim 'outcome(position)' --set max_size=10",
    "maize 'outcome(position)' --set max_size=6",
]
HEAP = ("[size]", "position")
PAIR = ("[[size, b] for b in range(1, size + 1)]", "position[0]")
# The positions, their size, and the moves.
GAMES = {
    "lasker": (
        *HEAP,
        (
            "moves = '[[x] for x in range(position)] + [[x, position - x] for x in range(1, position // 2 + 1)]'\n"
            "splits = true"
        ),
    ),
    "aliquot": (*HEAP, "moves = '[position - d for d in range(1, position // 2 + 1) if position % d == 0]'"),
    "at-least-half": (*HEAP, "moves = '[x for x in range(position // 2 + 1) if x < position]'"),
    "euclid": (
        *PAIR,
        "moves = '[[max(x, b), min(x, b)] for a, b in [position] if b > 0 for x in range(a % b, a, b)]'",
    ),
    "empty-and-divide": (*PAIR, "moves = '[[n - x, x] for n in position for x in range(1, n // 2 + 1)]'"),
    "cutcake": (
        "[[a, size - a] for a in range(1, size)]",
        "sum(position)",
        (
            "left = '[[[a, x], [a, b - x]] for a, b in [position] for x in range(1, b // 2 + 1)]'\n"
            "right = '[[[x, b], [a - x, b]] for a, b in [position] for x in range(1, a // 2 + 1)]'\nsplits = true"
        ),
    ),
    "staircase": (
        (
            "[[a, b, c, size - a - b - c] for a in range(size + 1) for b in range(size - a + 1)"
            " for c in range(size - a - b + 1)]"
        ),
        "sum(position)",
        (
            "moves = '[o for a, b, c, d in [position] for o in [[x, b, c, d] for x in range(a)]"
            " + [[a + b - x, x, c, d] for x in range(b)] + [[a, b + c - x, x, d] for x in range(c)]"
            " + [[a, b, c + d - x, x] for x in range(d)]]'"
        ),
    ),
    "moore": (
        "[[size, b, c] for b in range(size + 1) for c in range(b + 1)]",
        "position[0]",
        (
            "moves = '[sorted(o)[::-1] for a, b, c in [position] for o in"
            " [[x, y, c] for x in range(a + 1) for y in range(b + 1) if x + y < a + b]"
            " + [[x, b, z] for x in range(a + 1) for z in range(c)]"
            " + [[a, y, z] for y in range(b) for z in range(c)]]'"
        ),
    ),
}
IS_P = "'outcome(position) == \"P\"'"
ANSWERS = {
    "heap 'misere_value(heaps) == 0' --set min_heaps=3 --set max_heaps=3 --set max_heap=8": "as Nim, but for 1,1,1",
    "heap 'nim_value(heaps) == 0' --set take=2,5,6 --set max_heap=40": "heap % 11 is 0, 1, 4 or 8",
    "lasker.toml 'nim_value(position)' --set max_size=30": "the heap, with 4k + 3 and 4k + 4 swapped",
    "aliquot.toml 'nim_value(position)' --set max_size=30": "the exponent of 2 in the heap",
    "at-least-half.toml 'nim_value(position)' --set max_size=30": "the number of binary digits",
    f"euclid.toml {IS_P} --set max_size=20": "b < a <= golden_floor(b)",
    f"empty-and-divide.toml {IS_P} --set max_size=20": "both are odd",
    f"cutcake.toml {IS_P} --set max_size=20": "both have as many binary digits",
    "staircase.toml 'nim_value(position)' --set max_size=8": "xor(a, c)",
    f"moore.toml {IS_P} --set max_size=8": "all three are equal",
}
ANSWERS = {f"{target} --effort=1": answer for target, answer in ANSWERS.items()}
TARGETS += ANSWERS
EXACT = ["iff", "equals", "period"]
SIZE_BOUNDS = ["max_boxes", "max_heap", "max_face", "max_size"]
FACTOR = 10


def call(folder, *command):
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert ran.returncode in (0, 1), (command, ran.stderr)
    return ran.stdout


def sweep(program, folder, files, bound, size):
    """The row of the summary for each file."""
    with tempfile.TemporaryDirectory() as out:
        call(folder, program, "run", *files, "--set", f"{bound}={size}", "--keep=1", "--out", out)
        with open(Path(out, "summary.csv"), newline="") as summary:
            rows = {row["conjecture"]: row for row in csv.DictReader(summary)}
    return [rows[Path(file).stem] for file in files]


def wider_size(program, folder, proposal, bound):
    """A size up to which there are ten times the objects."""
    text = Path(folder, proposal["file"]).read_text().splitlines()
    lines = [line for line in text if not line.startswith(("assume", "claim"))]
    Path(folder, "count.toml").write_text("\n".join(['claim = "true"', *lines]))

    def objects(size):
        return int(sweep(program, folder, ["count.toml"], bound, size)[0]["objects"])

    size = proposal["bounds"][bound]
    wanted = FACTOR * objects(size)
    while objects(size) < wanted:
        size += max(1, size // 16)
    return size


def child_seconds():
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime


def check(program, target):
    """The kind of each proposal, and whether it holds."""
    with tempfile.TemporaryDirectory() as folder:
        for name, (positions, size, moves) in GAMES.items():
            Path(folder, f"{name}.toml").write_text(f"[game]\npositions = '{positions}'\nsize = '{size}'\n{moves}")
        start = child_seconds()
        proposals = json.loads(call(folder, program, "guess", *shlex.split(target), "--json", "--threads=1"))
        print(f"{target}: {child_seconds() - start:.1f} s", flush=True)
        if not proposals:
            return []
        bound = next(name for name in SIZE_BOUNDS if name in proposals[0]["bounds"])
        size = wider_size(program, folder, proposals[0], bound)
        rows = sweep(program, folder, [proposal["file"] for proposal in proposals], bound, size)
    for proposal, row in zip(proposals, rows, strict=True):
        statement = " ".join(proposal[key] for key in ("target", "kind", "expression"))
        print(f"    {row['verdict']} to {size}, from {proposal['bounds'][bound]}: {statement}", flush=True)
    return [(proposal["kind"], row["verdict"] == "holds") for proposal, row in zip(proposals, rows, strict=True)]


def main(program, *numbers):
    targets = [TARGETS[int(number) - 1] for number in numbers] or TARGETS
    results = {target: check(str(Path(program).resolve()), target) for target in targets}
    held = [holds for proposals in results.values() for _, holds in proposals]
    known = [target for target in targets if target in ANSWERS]
    missed = [target for target in known if not any(kind in EXACT and holds for kind, holds in results[target])]
    for target in missed:
        print(f"missed {target}: {ANSWERS[target]}")
    print(f"{len(known) - len(missed)} of {len(known)} targets with known answers are solved")
    print(f"{sum(held)} of {len(held)} proposals hold on {FACTOR} times the objects")
    return 0 if held and all(held) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
