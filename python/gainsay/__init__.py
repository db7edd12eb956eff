"""Tests conjectures about combinatorial games, by running the gainsay program."""

from ._commands import eval, formula, guess, prove, resume, run, status, table
from ._program import Error
from ._results import Results, load

__all__ = ["Error", "Results", "eval", "formula", "guess", "load", "prove", "resume", "run", "status", "table"]
