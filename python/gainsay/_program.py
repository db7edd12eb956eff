"""Runs the copy of the program that was installed with this package."""

import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import IO

UNEXPECTED_VERDICT = 1
STOPPED = 3
PROGRAM = "gainsay.exe" if os.name == "nt" else "gainsay"

Location = str | os.PathLike[str]


class Error(Exception):
    """Bad input, or an expression that failed on some object. Its text is the program's message."""


@cache
def _program() -> str:
    # `pip install --target` puts it beside the package, and records a place where it is not.
    beside = Path(__file__).parents[1] / "bin" / PROGRAM
    if beside.is_file():
        return str(beside)
    for file in importlib.metadata.files("gainsay") or []:
        if file.name == PROGRAM and os.path.isfile(file.locate()):
            return str(file.locate())
    raise Error("the gainsay program is missing from its package; install it again, with --upgrade after --target")


def located(path: Location) -> str:
    """A path with its `~` expanded, as a shell would pass it."""
    return os.path.expanduser(path)


def spelled(value: object) -> str:
    """A value as it is typed on the command line, with brackets around any collection."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"[{','.join(map(spelled, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _setting(value: object, *, is_item: bool = False) -> str:
    """As `spelled`, but a text or a fraction in a list has quotes, as in a file."""
    if isinstance(value, str | Fraction):
        return json.dumps(str(value), ensure_ascii=False) if is_item else str(value)
    if isinstance(value, Iterable):
        return f"[{','.join(_setting(item, is_item=True) for item in value)}]"
    return spelled(value)


def flags(settings: Mapping[str, object], **options: object) -> list[str]:
    """`--set` for each bound or rule, and the flag of its name for each option. `None` leaves either out."""
    words = [f"--set={key}={_setting(value)}" for key, value in settings.items() if value is not None]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


@contextmanager
def call(*arguments: str, accept: tuple[int, ...] = (0,)) -> Iterator[tuple[int, IO[str]]]:
    """Runs the program to its end, and gives its exit status and its output."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        with subprocess.Popen(
            [_program(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            messages = process.stderr or ()
            try:
                complaint = _relay(messages)
            except BaseException:
                # A notebook's interrupt may reach Python alone. On Windows `terminate` would allow no time to save.
                if os.name == "posix":
                    process.terminate()
                _relay(messages)
                process.wait()
                raise
        if process.returncode not in accept:
            raise Error(complaint or f"gainsay ended with status {process.returncode}")
        output.seek(0)
        yield process.returncode, output


def _relay(messages: Iterable[str]) -> str:
    """Passes progress and warnings on as they come. Gives the rest, from the first error on."""
    lines = iter(messages)
    for line in lines:
        if line.startswith("error: "):
            return (line.removeprefix("error: ") + "".join(lines)).rstrip()
        sys.stderr.write(line)
    return ""
