"""Tests conjectures about combinatorial games, by running the gainsay program."""

from ._cells import Real, as_tuple
from ._commands import eval, formula, guess, hunt, plot, prove, report, resume, run, status, table
from ._picture import Picture
from ._program import Error
from ._results import Results, load

__all__ = [
    "Error",
    "Picture",
    "Real",
    "Results",
    "as_tuple",
    "eval",
    "formula",
    "guess",
    "hunt",
    "load",
    "plot",
    "prove",
    "report",
    "resume",
    "run",
    "status",
    "table",
]
