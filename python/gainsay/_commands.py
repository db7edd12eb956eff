"""The program's commands as functions."""

import json
import operator
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, SupportsIndex

import pandas as pd
import tomli_w

from ._cells import frame, value
from ._picture import Picture
from ._program import STOPPED, UNEXPECTED_VERDICT, Error, Location, call, flags, located, spelled
from ._results import Results, find_records, load, read_sweeps

Source = Location | Mapping[str, object]

DEFAULT_FOLDER = Path("conjectures")
DEFAULT_NAME = "conjecture"
GUESS_COLUMNS = ("file", "kind", "expression", "target", "share", "bounds", "proved")
HUNT_COLUMNS = ("conjecture", "rules", "tried", "counterexample", "size")
PROVE_COLUMNS = ("conjecture", "rules", "verdict", "method", "counterexample", "reason")
# Those that an empty frame has, with their types.
STATUS_COLUMNS = {
    "id": "text",
    "conjecture": "text",
    "claim": "text",
    "bounds": "text",
    "complete_through": "number",
    "current": "boolean",
}
VERDICTS_AND_STOP = (0, UNEXPECTED_VERDICT, STOPPED)


def run(
    *conjectures: Source | Iterable[Source],
    out: Location = "results",
    profile: str | None = None,
    keep: int | None = None,
    first: bool = False,
    threads: int | None = None,
    time_limit: str | None = None,
    shard: str | None = None,
    fresh: bool = False,
    method: str | None = None,
    **settings: object,
) -> Results:
    """Sweeps conjectures, writes their results to `out`, and returns them, whatever the verdicts.

    A conjecture is a file, a folder of files, or a dict with the keys of a file and optionally a `name`. Without any,
    this runs the folder `conjectures`, or if there is none, the conjectures that come with gainsay. `settings` are
    bounds and rules, such as `horizon=500` or `take=[2, 3]`. A list of a rule's values sweeps over them. An interrupt
    saves progress, and the same call resumes.
    """
    folder = Path(located(out))
    options = flags(
        settings,
        out=folder,
        profile=profile,
        keep=keep,
        first=first,
        threads=threads,
        time_limit=time_limit,
        shard=shard,
        fresh=fresh,
        method=method,
    )
    with _scratch() as scratch:
        paths = [_as_path(source, scratch) for source in _sources(conjectures) or [_default_folder(scratch)]]
        earlier = _written(folder)
        with call("run", *options, "--", *paths, accept=VERDICTS_AND_STOP) as (ending, _):
            names = {file.stem for path in paths for file in _files_at(Path(path))}
    return _results_of(names, folder, earlier, was_stopped=ending == STOPPED)


def prove(
    *conjectures: Source | Iterable[Source],
    out: Location = "results",
    profile: str | None = None,
    first: bool = False,
    threads: int | None = None,
    time_limit: str | None = None,
    **settings: object,
) -> pd.DataFrame:
    """Sweeps conjectures as `run` does, then tries to prove each for every size.

    There is a row for each conjecture and ruleset. Its `verdict` is `"proved"` by a `method`, `"refuted"` by a
    `counterexample`, or `"unproved"` for a `reason`. The proofs are saved in `out`.
    """
    options = flags(
        settings, out=located(out), profile=profile, first=first, threads=threads, time_limit=time_limit, json=True
    )
    with _scratch() as scratch:
        paths = [_as_path(source, scratch) for source in _sources(conjectures) or [_default_folder(scratch)]]
        with call("prove", *options, "--", *paths, accept=(0, UNEXPECTED_VERDICT)) as (_, output):
            verdicts = json.load(output)
    return frame(PROVE_COLUMNS, [[verdict[name] for name in PROVE_COLUMNS] for verdict in verdicts])


def hunt(
    *conjectures: Source | Iterable[Source],
    out: Location = "results",
    tries: int | None = None,
    seed: int | None = None,
    profile: str | None = None,
    threads: int | None = None,
    time_limit: str | None = None,
    **settings: object,
) -> pd.DataFrame:
    """Looks for counterexamples past the bounds on size, for a minute or for `tries` objects, and shrinks them.

    There is a row for each conjecture and ruleset, whose `counterexample` is `None` if none was found. That proves
    nothing. What was found is saved in `out`, for `guess`, and for the `Results` of a run of the same claim.
    """
    options = flags(
        settings, out=located(out), tries=tries, seed=seed, profile=profile, threads=threads, time_limit=time_limit
    )
    with _scratch() as scratch:
        paths = [_as_path(source, scratch) for source in _sources(conjectures) or [_default_folder(scratch)]]
        with call("hunt", "--json", *options, "--", *paths, accept=(0, UNEXPECTED_VERDICT)) as (_, output):
            hunts = json.load(output)
    names = list(dict.fromkeys([*HUNT_COLUMNS, *(hunts[0] if hunts else ())]))
    return frame(names, [[each[name] for name in names] for each in hunts])


def report(folder: Location = "results") -> Path:
    """Writes one page that shows the results in a folder, and returns its path."""
    with call("report", "--", located(folder)) as (_, output):
        return Path(output.read().removesuffix("\n"))


def status(folder: Location = "results") -> pd.DataFrame:
    """Every run that a results folder keeps, newest first. `resume` takes its `id`."""
    with call("status", "--all", "--json", "--", located(folder)) as (_, output):
        runs = [
            each | {name: value(each[name], "number") for name in ("objects", "checked")} for each in json.load(output)
        ]
    names = list(runs[0] if runs else STATUS_COLUMNS)
    return frame(names, [[each[name] for name in names] for each in runs], [*map(STATUS_COLUMNS.get, names)])


def resume(*ids: str, out: Location = "results", threads: int | None = None, time_limit: str | None = None) -> Results:
    """Finishes the runs with these ids if need be, writes their results to `out` again, and returns them.

    Without an id, it goes on with the current runs that were stopped, and returns all the results in `out`.
    """
    folder = Path(located(out))
    options = flags({}, out=folder, threads=threads, time_limit=time_limit)
    earlier = _written(folder)
    with call("resume", *options, "--", *ids, accept=VERDICTS_AND_STOP) as (ending, _):
        if not ids:
            return load(folder)
    runs = status(folder)
    names = set(runs["conjecture"][runs["id"].str.startswith(tuple(each.strip().lower() for each in ids))])
    return _results_of(names, folder, earlier, was_stopped=ending == STOPPED)


def table(
    source: Source,
    *columns: str,
    where: str | Iterable[str] = (),
    by: str | Iterable[str] | None = None,
    ordered: bool = False,
    profile: str | None = None,
    threads: int | None = None,
    **settings: object,
) -> pd.DataFrame:
    """The values of `columns` on every object that meets `where`, smallest first; or with `by`, a count for each value.

    `source` is a domain, a game file, a conjecture file or a dict. A column is `"EXPR"` or `"NAME=EXPR"`. With two
    expressions in `by`, there is a count for each pair of values.
    """
    options = flags(settings, ordered=ordered, profile=profile, threads=threads, format="json")
    options += _repeated("where", where) + _repeated("by", () if by is None else by)
    with _scratch() as scratch, call("table", *options, "--", _as_path(source, scratch), *columns) as (_, output):
        header = json.loads(next(output))["columns"]
        kinds = [column["type"] for column in header]
        rows = [list(map(value, json.loads(line), kinds)) for line in output]
    return frame([column["name"] for column in header], rows, kinds)


def plot(
    source: Source,
    x: str,
    y: str,
    colour: str | None = None,
    *,
    where: str | Iterable[str] = (),
    ordered: bool = False,
    out: Location | None = None,
    profile: str | None = None,
    threads: int | None = None,
    **settings: object,
) -> Picture:
    """A point for each object that `table` would list, or a heat map if they fill a grid. A notebook shows it.

    With `out`, whose name ends in `.svg` or `.png`, the picture is also saved.
    """
    options = flags(settings, x=x, y=y, colour=colour, ordered=ordered, profile=profile, threads=threads)
    options += _repeated("where", where)
    with _scratch() as scratch:
        path = scratch / "plot.png" if out is None else Path(located(out))
        with call("plot", *options, f"--out={path}", "--", _as_path(source, scratch)):
            return Picture(path.suffix[1:].lower(), path.read_bytes())


def guess(
    source: Source,
    target: str | None = None,
    *,
    where: str | Iterable[str] = (),
    using: str | Iterable[str] = (),
    from_: Location | None = None,
    out: Location = "guesses",
    effort: int | None = None,
    profile: str | None = None,
    threads: int | None = None,
    **settings: object,
) -> pd.DataFrame:
    """Conjectures about `target`, or repairs of the source's claim, best first. Each is also a file in `out`.

    The frame is empty if no guess survived. `using` offers expressions beside those that only look at the object.
    `from_` is the results folder with the source's known counterexamples, by default `results`.
    """
    options = flags(settings, out=located(out), effort=effort, profile=profile, threads=threads, json=True)
    options += _repeated("where", where) + _repeated("using", using)
    options += _repeated("from", () if from_ is None else located(from_))
    with _scratch() as scratch:
        operands = [_as_path(source, scratch), *([] if target is None else [target])]
        with call("guess", *options, "--", *operands, accept=(0, UNEXPECTED_VERDICT)) as (_, output):
            proposals = json.load(output)
    return frame(GUESS_COLUMNS, [[proposal[name] for name in GUESS_COLUMNS] for proposal in proposals])


def eval(
    object: str | Iterable[Any],
    expression: str,
    *,
    domain: Location | None = None,
    file: Location | None = None,
    **settings: object,
) -> Any:
    """The value of an expression on one object, such as `"(1,2) (2,3)"` or `[2, 3, 1]`.

    With `file`, it has the game, rules and defines of that conjecture.
    """
    options = flags(settings, domain=domain and located(domain), file=file and located(file), json=True)
    with call("eval", *options, "--", spelled(object), expression) as (_, output):
        answer = json.load(output)
    return value(answer["value"], answer["type"])


def formula(
    object: str | Iterable[Any] | None = None, *, domain: Location | None = None, **settings: object
) -> dict[str, Any]:
    """What `gainsay formula --json` prints for a dice set, an octal code such as `"0.77"`, or `take=[1, 3, 4]` alone."""
    options = flags(settings, domain=domain and located(domain), json=True)
    operands = [] if object is None else [spelled(object)]
    with call("formula", *options, "--", *operands, accept=(0, UNEXPECTED_VERDICT)) as (_, output):
        answer: dict[str, Any] = json.load(output)
    return answer


def _repeated(flag: str, expressions: str | Iterable[str]) -> list[str]:
    return [f"--{flag}={each}" for each in ([expressions] if isinstance(expressions, str) else expressions)]


@contextmanager
def _scratch() -> Iterator[Path]:
    """A temporary folder, whose name stays out of messages."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield Path(folder)
        except Error as error:
            raise Error(str(error).replace(folder + os.sep, "")) from None


def _sources(arguments: Iterable[Source | Iterable[Source]]) -> list[Source]:
    sources: list[Source] = []
    for argument in arguments:
        several = [argument] if isinstance(argument, str | os.PathLike | Mapping) else list(argument)
        if not several:
            raise Error("the list of conjectures is empty")
        sources += several
    return sources


def _default_folder(scratch: Path) -> Path:
    if DEFAULT_FOLDER.is_dir():
        return DEFAULT_FOLDER
    with call("init", "--", str(scratch)):
        return scratch / DEFAULT_FOLDER


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in path.glob("[!.]*") if file.suffix.lower() == ".toml"]


def _written(out: Path) -> dict[Path, int]:
    return {record: record.stat().st_mtime_ns for record in find_records(out)}


def _results_of(names: set[str], out: Path, earlier: Mapping[Path, int], *, was_stopped: bool) -> Results:
    """`earlier` is what `_written` gave before the run."""
    sweeps = []
    for name in names:
        records = find_records(out / name)
        if was_stopped:
            # What the run did not get to write may answer an earlier question of the same name.
            records = [record for record in records if record.stat().st_mtime_ns != earlier.get(record)]
        sweeps += read_sweeps(out / name, records)
    if not sweeps:
        raise Error("the run stopped before it wrote any result")
    return Results(sweeps, was_stopped=was_stopped)


def _as_path(source: Source, scratch: Path) -> str:
    """Saves a dict as a conjecture file."""
    if not isinstance(source, Mapping):
        return located(source)
    keys = _for_toml(source)
    name = keys.pop("name", DEFAULT_NAME)
    path = scratch / f"{name}.toml"
    if path.stem != name:
        raise Error(f"a conjecture cannot be named {name!r}, as that is no name for a folder")
    if path.exists():
        raise Error(f"two conjectures are named `{name}`; give each dict a `name` of its own")
    # The program looks for a list or a game beside the file, but a dict's paths start from the current folder.
    match keys.get("domain"):
        case str(game) if game.lower().endswith(".toml") or "/" in game:
            keys["domain"] = os.path.abspath(located(game))
    match keys.get("objects"):
        case str(listed):
            keys["objects"] = os.path.abspath(located(listed))
        case {"path": str(listed)}:
            keys["objects"]["path"] = os.path.abspath(located(listed))
    path.write_bytes(tomli_w.dumps(keys).encode())
    return str(path)


def _for_toml(item: object) -> Any:
    match item:
        case str() | bool() | float():
            return item
        case os.PathLike():
            return os.fspath(item)
        case Mapping():
            return {key: _for_toml(inner) for key, inner in item.items() if inner is not None}
        case Iterable():
            return [_for_toml(inner) for inner in item]
        case SupportsIndex():
            return operator.index(item)
    raise Error(f"a conjecture cannot hold {item!r}")
