"""Reads a results folder."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ._cells import BOOLEANS, NUMBER, frame, value
from ._program import Error, Location, call, located

FORMAT = 1
WORST_FIRST = ["error", "refuted", "incomplete", "vacuous", "undecided", "holds"]
COUNTS = ["objects", "checked", "passed", "failed", "undecided"]
LIST = {"object": "text", "size": "number", "witness": "text"}
COUNT_OF_LIST = {"counterexamples": "failed", "undecided": "undecided"}
SPREADSHEET_GUARD = re.compile(r"\A'(?=[=+\-@\t\r\n])")

Row = dict[str, Any]


@dataclass(frozen=True)
class _Table:
    # Each column's name and type.
    columns: dict[str, str]
    rows: list[Row]


@dataclass(frozen=True)
class _Sweep:
    conjecture: str
    rules: str
    verdict: str
    summary: Row
    tables: dict[str, _Table]
    # That of its proof for every size.
    method: str | None
    # The least counterexample that a hunt found.
    hunted: str | None


class Results:
    """The verdicts, lists and counts of some conjectures, as they were when they were read.

    With more than one conjecture or ruleset, every frame has the columns `conjecture` and `rules`.
    """

    def __init__(self, sweeps: Iterable[_Sweep], *, was_stopped: bool = False) -> None:
        self._sweeps = sorted(sweeps, key=lambda sweep: (sweep.conjecture, len(sweep.rules), sweep.rules))
        self._was_stopped = was_stopped

    def __getitem__(self, conjecture: str) -> "Results":
        """The results of one conjecture."""
        sweeps = [sweep for sweep in self._sweeps if sweep.conjecture == conjecture]
        if not sweeps:
            raise KeyError(conjecture)
        # A stop may have come before some of its rulesets were written.
        return Results(sweeps, was_stopped=self._was_stopped)

    def __iter__(self) -> Iterator[str]:
        """The names of the conjectures."""
        return iter(dict.fromkeys(sweep.conjecture for sweep in self._sweeps))

    def __contains__(self, conjecture: object) -> bool:
        return any(sweep.conjecture == conjecture for sweep in self._sweeps)

    def __len__(self) -> int:
        return len({sweep.conjecture for sweep in self._sweeps})

    def __repr__(self) -> str:
        shown = self.summary[["conjecture", "rules", "verdict", "checked", "failed", "complete_through"]]
        if len(self.proofs):
            shown = shown.assign(proved=[sweep.method is not None for sweep in self._sweeps])
        if any(sweep.hunted is not None for sweep in self._sweeps):
            shown = shown.assign(hunted=[sweep.hunted or "" for sweep in self._sweeps])
        return "\n".join([shown.to_string(index=False), *filter(None, map(self._note_on_cut, COUNT_OF_LIST))])

    @property
    def verdict(self) -> str:
        """The worst of the verdicts, so `"holds"` only if all hold within their bounds.

        If a hunt has refuted a claim that held there, reading it gives a warning.
        """
        for sweep in self._sweeps:
            if sweep.hunted is not None and sweep.verdict != "refuted":
                warnings.warn(f"a hunt has refuted {sweep.conjecture} by {sweep.hunted}; see `hunted`", stacklevel=2)
        verdicts = [sweep.verdict for sweep in self._sweeps] + ["incomplete"] * self._was_stopped
        return min(verdicts, key=WORST_FIRST.index)

    @property
    def proved(self) -> bool:
        """Whether all have a proof for every size."""
        return not self._was_stopped and all(sweep.method for sweep in self._sweeps)

    @property
    def proofs(self) -> pd.DataFrame:
        """A row for each conjecture and ruleset that has a proof for every size."""
        rows = [[sweep.conjecture, sweep.rules, sweep.method] for sweep in self._sweeps if sweep.method]
        return frame(["conjecture", "rules", "method"], rows)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each conjecture and ruleset."""
        return frame(list(self._sweeps[0].summary), [list(sweep.summary.values()) for sweep in self._sweeps])

    @property
    def counterexamples(self) -> pd.DataFrame:
        """The smallest objects that failed, with their witnesses and records.

        `attrs["total"]` is how many failed. If that is more than are listed, `attrs["cut"]` is true, with a warning.
        """
        return self._list("counterexamples")

    @property
    def hunted(self) -> pd.DataFrame:
        """The counterexamples that `hunt` found for these claims, which need not be the smallest."""
        return self._joined("hunted")

    @property
    def undecided(self) -> pd.DataFrame:
        """As `counterexamples`, for undecided objects."""
        return self._list("undecided")

    @property
    def statistics(self) -> pd.DataFrame:
        """The counts by size."""
        return self._joined("statistics")

    @property
    def tally(self) -> pd.DataFrame:
        """The tallies by size."""
        return self._joined("tally")

    def _total(self, name: str) -> int:
        return sum(sweep.summary[COUNT_OF_LIST[name]] for sweep in self._sweeps)

    def _note_on_cut(self, name: str) -> str | None:
        listed, total = sum(len(sweep.tables[name].rows) for sweep in self._sweeps), self._total(name)
        return f"`{name}` lists only {listed:,} of {total:,}; `keep` sets how many" if listed < total else None

    def _list(self, name: str) -> pd.DataFrame:
        listed, note = self._joined(name), self._note_on_cut(name)
        listed.attrs = {"total": self._total(name), "cut": note is not None}
        if note:
            warnings.warn(note, stacklevel=3)
        return listed

    def _joined(self, name: str) -> pd.DataFrame:
        columns = {column: kind for sweep in self._sweeps for column, kind in sweep.tables[name].columns.items()}
        rows = [
            [sweep.conjecture, sweep.rules, *map(row.get, columns)]
            for sweep in self._sweeps
            for row in sweep.tables[name].rows
        ]
        joined = frame(["conjecture", "rules", *columns], rows, ["text", "text", *columns.values()])
        return joined if len(self._sweeps) > 1 else joined.iloc[:, 2:]


def load(folder: Location = "results") -> Results:
    """Reads a results folder, or the folder of one conjecture or ruleset in it."""
    records = find_records(Path(located(folder)))
    if not records:
        raise Error(f"{located(folder)} holds no results; `gainsay run` writes them")
    return Results(read_sweeps(Path(located(folder)), records))


def find_records(folder: Path) -> list[Path]:
    """The `run.json` of each sweep in a folder."""
    return [path for depth in ("", "[!.]*/", "[!.]*/*=*/") for path in folder.glob(f"{depth}run.json")]


def read_sweeps(folder: Path, records: Sequence[Path]) -> list[_Sweep]:
    """`records` are some of those in `folder`."""
    statuses = {}
    if any(record.with_name(name).exists() for record in records for name in ("proof.json", "hunted.csv")):
        # Only the program can tell whether a proof or a hunt is of the claim beside it.
        with call("status", "--json", "--", str(folder)) as (_, output):
            statuses = {(each["conjecture"], each["rules"]): each for each in json.load(output)}
    return [_read_sweep(record, statuses) for record in records]


def _read_sweep(path: Path, statuses: Mapping[tuple[str, str], Row]) -> _Sweep:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise Error(f"{path} has format {record['format']}, which needs a newer gainsay")
        summary = record["summary"]
        for name in [*COUNTS, "complete_through"]:
            summary[name] = value(summary[name], "number")
        # One shard has seen only part of the objects.
        verdict = "incomplete" if record["shard"] and summary["verdict"] == "holds" else summary["verdict"]
        types = record.get("types", {})
        listed = LIST | types.get("record", {})
        tables = {
            "counterexamples": _read_table(path.with_name("counterexamples.csv"), listed),
            "undecided": _read_table(path.with_name("undecided.csv"), listed),
            "statistics": _read_table(path.with_name("statistics.csv"), dict.fromkeys(["size", *COUNTS], "number")),
            "tally": _read_tallies(path.with_name("tally.csv"), types.get("tally", {})),
        }
        name, rules = summary["conjecture"], summary["rules"]
        status = statuses.get((name, rules), {})
        hunted = status.get("hunted")
        tables["hunted"] = _Table(listed, []) if hunted is None else _read_table(path.with_name("hunted.csv"), listed)
        return _Sweep(name, rules, verdict, summary, tables, status.get("method"), hunted)
    except (OSError, ValueError, LookupError, TypeError) as cause:
        raise Error(f"{path.parent} is not as `gainsay run` wrote it: {cause}") from cause


def _read_table(path: Path, kinds: Mapping[str, str]) -> _Table:
    # The module `csv` refuses long cells. Given a path, pandas would take a folder named `~` for the home folder.
    with path.open("rb") as file:
        cells = pd.read_csv(file, header=None, dtype=object, na_filter=False).to_numpy().tolist()
    names, *rows = [[SPREADSHEET_GUARD.sub("", cell) for cell in row] for row in cells]
    columns = [_read_values([row[place] for row in rows], kinds.get(name)) for place, name in enumerate(names)]
    named_rows = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    return _Table({name: kinds.get(name, "text") for name in names}, named_rows)


def _read_tallies(path: Path, kinds: Mapping[str, str]) -> _Table:
    table = _read_table(path, {"tally": "text", "size": "number", "value": "text", "count": "number"})
    for name in {str(row["tally"]) for row in table.rows}:
        rows = [row for row in table.rows if row["tally"] == name]
        for row, read in zip(rows, _read_values([str(row["value"]) for row in rows], kinds.get(name)), strict=True):
            row["value"] = read
    if set(kinds.values()) == {"boolean"}:
        table.columns["value"] = "boolean"
    return table


def _read_values(cells: Sequence[str], kind: str | None) -> list[object]:
    kind = kind or _apparent_kind([cell for cell in cells if cell])
    return [value(cell, kind) for cell in cells]


def _apparent_kind(cells: Sequence[str]) -> str:
    """For results whose `run.json` names no types."""
    if all(map(NUMBER.fullmatch, cells)):
        return "number"
    return "boolean" if all(cell in BOOLEANS for cell in cells) else "text"
