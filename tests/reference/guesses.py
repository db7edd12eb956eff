#!/usr/bin/env python3
"""Runs `gainsay guess` on twenty targets, and sweeps each proposal on ten times the objects that it was tried on.

Usage: guesses.py PROGRAM [TARGET_NUMBER...]
The exit status is 1 unless there are proposals and all of them hold.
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
    """Whether each proposal holds."""
    with tempfile.TemporaryDirectory() as folder:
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
    return [row["verdict"] == "holds" for row in rows]


def main(program, *numbers):
    targets = [TARGETS[int(number) - 1] for number in numbers] or TARGETS
    held = [holds for target in targets for holds in check(str(Path(program).resolve()), target)]
    print(f"{sum(held)} of {len(held)} proposals hold on {FACTOR} times the objects")
    return 0 if held and all(held) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
