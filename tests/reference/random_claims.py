#!/usr/bin/env python3
"""Differential test of `gainsay run` on random well-typed conjecture files.

Each file is swept twice. Within small bounds, `--method bulk` and `--method single` must agree with the slow Python
reference on all but witnesses; where evaluation fails, they must blame the same object. Within large bounds, the
three methods must write the same bytes. Files that disagree are kept, and their folder is printed.

The last line is the number of files that disagree. The exit status is 0 if there is none.
"""

import argparse
import csv
import json
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import sweep as reference

TABLES = ["counterexamples", "undecided", "statistics", "tally"]
SUMMARY = ["verdict", "objects", "checked", "passed", "failed", "undecided", "smallest_counterexample"]
EDGES = [2**15, 46341, 2**30, 2**31, 2**32, 3037000500, 2**53, 2**62, 2**63, 2**64, 2**126, 2**127, 2**128]
ORDERS = ["==", "!=", "<", "<=", ">", ">="]
FILES_PER_RUN = 25
KEEP = 40
REFERENCE_SECONDS = 5
PRODUCT_SECONDS = 60

# A form is a template whose `{kind}` holes are filled at random. `int` is a whole number and `num` any number; `ints`
# may be empty and `full` never is; `truth` is never unknown and `maybe` may be. `{x:kind}` opens a loop over that kind,
# and the holes to its left may use the variable. Forms that start with `!` can fail, and only some files use them.
LEAVES = {
    "int": ["{small}", "{small}", "{edge}"],
    "num": ["{int}", "({small} / {divisor})", "0.5", "0.1", "1e-9"],
    "ints": ["{full}"],
    "full": ["[{small}, {small}]"],
    "truth": ["({int} {order} {int})"],
    "maybe": ["{truth}"],
    "text": ['"a"', '"0^120"', '"b^2"'],
}
FORMS = {
    "int": [
        *["({int} + {int})", "({int} - {int})", "({int} * {int})", "(-{int})", "abs({int})", "({int} * {edge})"],
        *["({int} // {divisor})", "({int} % {divisor})", "({int} // (2 * {int} + 1))", "({int} % (2 * {int} + 1))"],
        *["({edge} + {int})", "({edge} - {int})", "({num} // {divisor})", "({int} ** {power})"],
        *["({small} ** ({int} % 70))", "({int} if {truth} else {int})", "len({ints})", "sum({ints})", "len({text})"],
        *["min({full})", "max({full})", "min({int}, {int})", "max({int}, {int}, {int})", "gcd({full})", "lcm({full})"],
        *["gcd({int}, {int})", "xor({ints})", "xor({int}, {int})", "mex({ints})", "{full}[0]", "{full}[-1]"],
        *["sum({truth} for {x:ints})", "sum({int} for {x:ints})", "({ints} + [0, 1, 2])[{int} % 3]"],
        *["({int} & {int})", "({int} | {int})", "({int} << {int} % 70)", "({int} >> {int} % 70)", "ceil({num})"],
        *["({int} | {int} & {int} << {power} + 1)", "isqrt(abs({int}))", "popcount({int})", "bit_length({int})"],
        *["golden_floor({int})", "count({ints}, {int})", "count({text}, {text})", "len(split({text}, '^'))"],
        *["!isqrt({int})", "!({int} >> {small})", "!({num} & {int})"],
        *["!({int} // {int})", "!({int} % {int})", "!{ints}[{small}]", "!min({ints})", "!{full}[{int}]"],
    ],
    "num": [
        *["{int}", "({num} + {num})", "({num} - {num})", "({num} * {num})", "({num} / {divisor})", "abs({num})"],
        *["({num} / (2 * {int} + 1))", "({num} % {divisor})", "({num} ** {power})", "((2 * {int} + 1) ** -{power})"],
        *["mean({full})", "variance({full})", "min({num}, {num})", "max({num}, {num})", "({num} / {edge})"],
        *["({num} if {truth} else {num})", "sum({num} for {x:ints})", "max({num} for {x:full})", "({num} % (2 / 3))"],
        *["!({num} / {num})", "!mean({ints})", "!({num} ** {small})", "!{full}[{num}]"],
    ],
    "ints": [
        *[
            "{full}",
            "{ints}[{bound}:{bound}]",
            "{ints}[{bound}:{bound}:{step}]",
            "({ints} + {ints})",
            "{ints}[{int} % 4:]",
        ],
        *["[{int} for {x:ints}]", "[{int} for {x:ints} if {truth}]", "[{int} for {x:ints} for {x:ints}]"],
        *["sorted({ints})", "distinct({ints})", "reversed({ints})", "range({int} % 5)", "({ints} * ({int} % 3))"],
        *["range({small}, {int} % 7, {step})", "[{int} for {pair}]", "({ints} if {truth} else {ints})"],
    ],
    "full": [
        *["[{int}, {int}]", "({int},)", "({full} + {ints})", "[{int} for {x:full}]", "sorted({full})"],
        *["distinct({full})", "{full}[::{step}]"],
    ],
    "truth": [
        *["({int} {order} {int})", "({num} {order} {num})", "({num} {order} {num} {order} {num})"],
        *["({int} % {divisor} == 0)", "({int} % 3 != 1)", "({ints} {order} {ints})", "({text} {order} {text})"],
        *[
            "({int} in {ints})",
            "({num} not in {ints})",
            "({truth} and {truth})",
            "({truth} or {truth})",
            "(not {truth})",
        ],
        *["implies({truth}, {truth})", "({truth} == {truth})", "({truth} if {truth} else {truth})"],
        *["all({truth} for {x:ints})", "any({truth} for {x:ints} if {truth})", "all({truth} for {pair})"],
        *["any([{truth}, {truth}])", "is_prime({int} % 100003 - 5)"],
    ],
    "maybe": [
        *["{truth}", "{truth}", "({maybe} and {maybe})", "({maybe} or {maybe})", "(not {maybe})"],
        *[
            "implies({maybe}, {maybe})",
            "({maybe} != {maybe})",
            "all({maybe} for {x:ints})",
            "any({maybe} for {x:ints})",
        ],
    ],
    "text": [
        *["({text} + {text})", "{text}[{bound}:{bound}]", "({text} if {truth} else {text})"],
        *["replace({text}, {text}, {text})", "split({text}, '0')[-1]", "!split({text}, {text})[0]"],
    ],
}
DOMAIN_LEAVES = {
    "endnim": {
        "int": ["boxes", "stacks", "row[0]", "row[-1]", "nim_value(row)", "misere_value(row)", "row[stacks // 2]"],
        "full": ["row", "row", "row", "row"],
        "ints": ["row[1:]", "row[1:-1]", "row[::2]"],
        "truth": ["tame(row)", "is_p(row)", "(row == row[::-1])"],
        "text": ["genus(row)", "phi(row)", "pattern(row)"],
        "row": ["row", "row", "row[1:]", "row[:-1]", "row[::-1]"],
    },
    "dice": {
        "int": ["largest_face", "len(dice)", "len(best({pile}))", "horizon"],
        "num": ["p({pile})", "p({pile})", "q({pile})", "p({die}, {pile})"],
        "full": ["{die}", "{die}"],
        "truth": [
            "({die} in dice)",
            "({die} in best({pile}))",
            "(best({pile}) == [{die}])",
            "(p({pile}) {order} 1 / 2)",
        ],
        "maybe": ["converges", "converges"],
        "die": ["(1,)", "(2,)", "(1, 2)", "(1, 3)", "(2, 3)", "(1, 2, 3)", "(2, 4)", "dice[0]", "dice[-1]"],
        "dice": ["dice", "dice", "best({pile})"],
        "pile": ["1", "2", "3", "4", "5", "7", "horizon"],
    },
}
DOMAIN_FORMS = {
    "endnim": {
        "int": ["nim_value({row})", "misere_value({row})", "genus_term({row}, {power})", "len(options({row}))"],
        "ints": ["{row}", "normal({row})", "[{int} for {x:rows}]"],
        "truth": [
            "tame({row})",
            "is_p({row}, {power})",
            "any({truth} for {x:rows})",
            "(normal({row}) in options(row))",
        ],
        "text": ["genus({row})", "phi({row})"],
        "row": ["sorted({row})", "{row}[{bound}:{bound}]", "([{power}] + {row})", "[abs({int}) % 3 for {x:full}][:5]"],
        "rows": ["options(row)", "options({row})"],
    },
    "dice": {
        "int": ["len({dice})", "sum({int} for {x:dice})", "max({int} for {x:dice})", "sum({truth} for {x:piles})"],
        "num": ["p({int} % 9 - 2)", "p_in({dice}, {pile})", "max({num} for {x:dice})", "sum({num} for {x:piles})"],
        "ints": ["[{int} for {x:dice} if {truth}]", "[{int} for {x:piles} if {truth}]"],
        "truth": [
            *["all({truth} for {x:piles})", "any({truth} for {x:piles} if {truth})", "all({truth} for {x:dice})"],
            *["any({truth} for {x:dice})", "({dice} {order} {dice})", "({die} not in {dice})"],
            *["all({truth} for {x:dice} if {truth})", "any({truth} for {x:piles} for {x:dice})"],
        ],
        "maybe": ["converges_in({dice})", "all({maybe} for {x:dice})"],
        "die": ["{dice}[0]", "{dice}[-1]", "min({dice})", "!{dice}[{small}]"],
        "dice": ["({dice} + [{die}])", "best_in({dice}, {pile})", "{dice}[:2]", "reversed({dice})", "distinct({dice})"],
        "pile": ["({int} % 6 + 1)", "({pile} + 1)", "!({int} % 6)"],
        "piles": ["piles", "piles", "piles[::2]", "range(1, 5)", "range(largest_face, horizon)"],
    },
}
ITEM = {"ints": "int", "full": "int", "rows": "row", "dice": "die", "piles": "pile"}
WIDER = {"pile": "int", "die": "full", "row": "ints"}


class Writer:
    """Writes one random conjecture file."""

    def __init__(self, rng):
        self.rng = rng
        self.domain = rng.choice(["endnim", "dice"])
        self.may_fail = rng.random() < 0.25
        self.defined = []
        self.variables = 0

    def atom(self, kind):
        rng = self.rng
        match kind:
            case "small":
                return f"({rng.randint(-3, 6)})"
            case "edge":
                return f"({rng.choice([1, 1, -1]) * (rng.choice(EDGES) // rng.choice([1, 1, 1, 3, 8]) + rng.randint(-2, 1))})"
            case "divisor":
                return (
                    self.atom("edge") if rng.random() < 0.15 else f"({rng.choice([1, 2, 2, 3, 4, 5, 8, -1, -2, -3])})"
                )
            case "power":
                return str(rng.randint(0, 3))
            case "order":
                return rng.choice(ORDERS)
            case "bound":
                return rng.choice(["", "", "0", "1", "2", "3", "-1", "-2", "-9", "30"])
            case "step":
                return rng.choice(["1", "2", "3", "-1", "-2"])

    def expression(self, kind, depth, scope=()):
        if (atom := self.atom(kind)) is not None:
            return atom
        names = [form for own, form in (*self.defined, *scope, *scope) if kind in (own, WIDER.get(own))]
        leaves = LEAVES.get(kind, []) + DOMAIN_LEAVES[self.domain].get(kind, [])
        forms = FORMS.get(kind, []) + 2 * DOMAIN_FORMS[self.domain].get(kind, [])
        forms = [form.lstrip("!") for form in forms if self.may_fail or not form.startswith("!")]
        if leaves and (depth <= 0 or self.rng.random() < 0.12):
            forms = names if names and depth > -3 and self.rng.random() < 0.5 else leaves
        return self.fill(self.rng.choice(forms), depth - 1, scope)

    def fill(self, form, depth, scope):
        parts = form.replace("}", "{").split("{")
        holes = range(1, len(parts), 2)
        loops = [i for i in holes if parts[i] == "pair" or parts[i].startswith("x:")]
        for i in loops:
            parts[i], scope = self.loop(parts[i].removeprefix("x:"), depth, scope)
        for i in holes:
            if i not in loops:
                parts[i] = self.expression(parts[i], depth, scope)
        return "".join(parts)

    def loop(self, kind, depth, scope):
        self.variables += 1
        a, b = f"a{self.variables}", f"b{self.variables}"
        if kind == "pair":
            source = self.fill(self.rng.choice(["zip({ints}, {ints})", "enumerate({ints})"]), depth - 1, scope)
            return f"{a}, {b} in {source}", (*scope, ("int", a), ("int", b))
        return f"{a} in {self.expression(kind, depth - 1, scope)}", (*scope, (ITEM[kind], a))

    def settings(self):
        """The rules, the small bounds and the large bounds."""
        rng = self.rng

        def some(**choices):
            return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.25}

        if self.domain == "dice":
            shared = {"horizon": rng.choice([3, 6, 9])} | some(min_dice=[2], min_sides=[2], max_sides=[2, 3])
            large = [{"max_face": 4, "max_dice": 4}, {"max_face": 4, "max_dice": 6}, {"max_face": 5, "max_dice": 3}]
            return some(play=["misere"]), shared | {"max_face": 3}, shared | rng.choice(large)
        rules = {"take": sorted(rng.sample(range(1, 6), rng.randint(1, 3)))} if rng.random() < 0.5 else {}
        shared = some(min_boxes=[2, 5], min_stacks=[2, 3], max_stacks=[3, 4, 7], max_height=[2, 3, 6])
        large = rng.choice([20, 30]) if shared.get("max_stacks", 9) < 5 else rng.choice([13, 14, 15])
        return rules, shared | {"max_boxes": rng.choice([7, 8, 9])}, shared | {"max_boxes": large}

    def file(self):
        rng, defines = self.rng, {}
        for i in range(rng.choice([0, 0, 1, 2, 3])):
            kind = rng.choice(["int", "num", "ints", "truth", "maybe"])
            if rng.random() < 0.5:
                defines[f"d{i}"] = self.expression(kind, 2)
                self.defined.append((kind, f"d{i}"))
            else:
                defines[f"d{i}(n, s)"] = self.expression(kind, 2, (("int", "n"), ("ints", "s")))
                self.defined.append((kind, f"d{i}({{int}}, {{ints}})"))

        def values(prefix):
            kinds = rng.choices(["int", "int", "num", "num", "maybe", "ints", "text"], k=rng.randint(0, 2))
            return {f"{prefix}{i}": self.expression(kind, rng.randint(1, 3)) for i, kind in enumerate(kinds)}

        rules, small, large = self.settings()
        assume = [self.expression("maybe", rng.randint(1, 3)) for _ in range(rng.choice([0, 0, 1, 1, 2]))]
        top = {"domain": self.domain, "assume": assume, "claim": self.expression("maybe", rng.randint(2, 5))}
        tables = {"rules": rules, "bounds": small, "profile.large": large, "define": defines}
        tables |= {"tally": values("t"), "record": values("r")}
        return toml(top) + "".join(f"\n[{name}]\n{toml(table)}" for name, table in tables.items() if table)


def toml(table):
    return "".join(f"{json.dumps(key) if '(' in key else key} = {json.dumps(value)}\n" for key, value in table.items())


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def digest(folder):
    """The tables without witnesses, and without the quote that guards text from spreadsheets."""
    tables = [rows(folder / f"{table}.csv") for table in TABLES]
    return [[[v.removeprefix("'") for c, v in row.items() if c != "witness"] for row in table] for table in tables]


def sweep(binary, files, out, *flags):
    command = [binary, "run", *files, "--out", out, "--threads", "1", "--keep", str(KEEP), *flags]
    done = subprocess.run(
        [*command, "--time-limit", f"{PRODUCT_SECONDS}s"], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1, 2, 3) or "panicked" in done.stderr or not (out / "summary.csv").exists():
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr[-3000:]}")
    return {file.stem: json.loads((out / file.stem / "run.json").read_text()) for file in files}


def drop_refused_tallies(binary, file):
    """A random tally often tells a row from its mirror, and gainsay refuses that."""
    text = file.read_text()
    if '"endnim"' not in text or "[tally]" not in text:
        return
    for flags in ([], ["--profile", "large"]):
        command = [binary, "run", file, "--out", file.parent / "trial", "--time-limit", "1ms", *flags]
        if "counted as one" in subprocess.run(command, capture_output=True, text=True, check=False).stderr:
            file.write_text(re.sub(r"\n\[tally\]\n(.+\n)+", "", text))
            return


def sweeps(binary, files, work, size, methods, *flags):
    """The runs by each method, by the name of their folder."""
    return {f"{size}-{m}": sweep(binary, files, work / f"{size}-{m}", "--method", m, *flags) for m in methods}


def too_slow(*_):
    raise TimeoutError


def against_reference(file, work, runs):
    """The verdict that all agree on, `slow` if there is none to compare, or else `DISAGREE`."""
    signal.alarm(REFERENCE_SECONDS)
    try:
        row = reference.run(file, work / "reference", {}, KEEP)
    except TimeoutError:
        return "slow"
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        state = next(f.f_locals for f, _ in traceback.walk_tb(error.__traceback__) if f.f_code.co_name == "run")
        blamed = [f"on {state['domain'].write(turn)}:" for turn in state["turns"]]
        errors = [run[file.stem]["error"] or "" for run in runs.values()]
        # A record is worked out after the sweep, so a larger object may fail first.
        has_records = "[record]" in file.read_text()
        return "error" if all(e.startswith(tuple(blamed)) or e and has_records for e in errors) else "DISAGREE"
    finally:
        signal.alarm(0)
    wanted = [str(cell) for cell in (row[2], *row[4:])], digest(work / "reference" / file.stem)
    found = [
        ([run[file.stem]["summary"][c] for c in SUMMARY], digest(work / out / file.stem)) for out, run in runs.items()
    ]
    return row[2] if all(own == wanted for own in found) else "DISAGREE"


def between_methods(file, work, runs):
    records = [run[file.stem] for run in runs.values()]
    if not all(record["finished"] for record in records):
        return "slow"
    found = [
        (record["summary"], record["error"], [(work / out / file.stem / f"{t}.csv").read_bytes() for t in TABLES])
        for out, record in zip(runs, records)
    ]
    return records[0]["summary"]["verdict"] if all(own == found[0] for own in found) else "DISAGREE"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    args = parser.parse_args()
    sys.setrecursionlimit(100_000)
    sys.set_int_max_str_digits(0)
    csv.field_size_limit(sys.maxsize)
    signal.signal(signal.SIGALRM, too_slow)

    small, large, disagreeing = Counter(), Counter(), 0
    for start in range(0, args.count, FILES_PER_RUN):
        work = Path(tempfile.mkdtemp(prefix="random-claims-"))
        files = [work / f"s{args.seed}-{i}.toml" for i in range(start, min(start + FILES_PER_RUN, args.count))]
        for file in files:
            file.write_text(Writer(random.Random(file.stem)).file())
            drop_refused_tallies(args.binary, file)

        small_runs = sweeps(args.binary, files, work, "small", ["bulk", "single"])
        large_runs = sweeps(args.binary, files, work, "large", ["bulk", "single", "auto"], "--profile", "large")
        before = disagreeing
        for file in files:
            results = against_reference(file, work, small_runs), between_methods(file, work, large_runs)
            small[results[0]] += 1
            large[results[1]] += 1
            if "DISAGREE" in results:
                disagreeing += 1
                print(f"{file}: reference {results[0]}, methods {results[1]}", flush=True)
        if disagreeing == before:
            shutil.rmtree(work)
    print("against the reference:", dict(small.most_common()))
    print("between the methods:", dict(large.most_common()))
    if args.count in (small["slow"], large["slow"]):
        sys.exit("no file was quick enough to compare")
    print(disagreeing)
    return int(disagreeing > 0)


if __name__ == "__main__":
    sys.exit(main())
