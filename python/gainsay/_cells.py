"""Exact values from their spellings, and frames that keep them exact."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import pandas as pd

NUMBER = re.compile(r"0|-?[1-9][0-9]*(/[1-9][0-9]*)?")
REAL = re.compile(r"(-?[0-9]+\.[0-9]+(?:e-?[0-9]+)?)\.\.(-?[0-9]+\.[0-9]+(?:e-?[0-9]+)?)")
BOOLEANS = {"true": True, "false": False, "unknown": pd.NA}


@dataclass(frozen=True, repr=False)
class Real:
    """Some number from `lower` to `upper`. `float` gives the middle, and `==` compares only the ends."""

    lower: Fraction
    upper: Fraction
    spelling: str = field(compare=False)

    def __contains__(self, number: float | Fraction) -> bool:
        return self.lower <= number <= self.upper

    def __float__(self) -> float:
        return float((self.lower + self.upper) / 2)

    def __repr__(self) -> str:
        return self.spelling


def _integer(digits: str) -> int:
    # `int` refuses a long text, and its limit is the whole interpreter's, so not ours to lift.
    if len(digits) <= sys.int_info.str_digits_check_threshold:
        return int(digits)
    if digits.startswith("-"):
        return -_integer(digits[1:])
    half = len(digits) // 2
    scale: int = 10**half
    return _integer(digits[:-half]) * scale + _integer(digits[-half:])


def _number(text: str) -> int | Fraction:
    above, _, below = text.partition("/")
    return Fraction(_integer(above), _integer(below)) if below else _integer(above)


def _item(text: str) -> object:
    if ends := REAL.fullmatch(text):
        return Real(Fraction(ends[1]), Fraction(ends[2]), text)
    return _number(text) if NUMBER.fullmatch(text) else BOOLEANS.get(text, text)


def _tokens(sequence: str) -> Iterator[str]:
    """Its brackets and items. A game such as `{1,1*|0}` is one item, and so is `nim(2)`."""
    item: list[str] = []
    open_braces = 0
    for piece in re.findall(r"\w+\(\d+\)|[][(){},]|[^][(){},]+", sequence):
        open_braces += (piece == "{") - (piece == "}")
        if open_braces or piece not in ("[", "]", "(", ")", ","):
            item.append(piece)
            continue
        if item:
            yield "".join(item)
            item.clear()
        if piece != ",":
            yield piece


def _sequence(text: str) -> object:
    unclosed: list[list[object]] = [[]]
    for token in _tokens(text):
        if token in ("[", "("):
            unclosed.append([])
        elif token in ("]", ")"):
            items = tuple(unclosed.pop())
            unclosed[-1].append(items)
        else:
            unclosed[-1].append(_item(token))
    return unclosed[0][0]


_READERS: dict[str, Callable[[str], object]] = {
    "number": _number,
    "real": _item,
    "boolean": BOOLEANS.__getitem__,
    "sequence": _sequence,
}


def value(text: str, kind: str) -> Any:
    """Reads a value of the type that the program names. Text, and any other type, stays as it is spelled."""
    if kind not in _READERS:
        return text
    return _READERS[kind](text) if text else None


def as_tuple(object: str | None) -> Any:
    """An object as nested tuples: `"[4,4,1]"` is `(4, 4, 1)`, and `"{(1,2),(3)}"` is `((1, 2), (3,))`.

    A position that is one number becomes that number, and one that is a text stays as it is, as does `None`.
    """
    if not isinstance(object, str):
        return object
    if object[:1] + object[-1:] in ("[]", "()") or (object.startswith("{(") and object.endswith(")}")):
        try:
            return _sequence(f"[{object[1:-1]}]")
        except IndexError:
            # A text may have brackets that do not pair up.
            return object
    return _number(object) if NUMBER.fullmatch(object) else object


def frame(names: Sequence[str], rows: Sequence[Sequence[object]], kinds: Sequence[str | None] = ()) -> pd.DataFrame:
    """Names may repeat. Only booleans and `size` leave the dtype `object`, as pandas's numbers round and overflow."""
    booleans = {place for place, kind in enumerate(kinds) if kind == "boolean"}
    columns = {place: _column([row[place] for row in rows], place in booleans) for place in range(len(names))}
    for place, name in enumerate(names):
        if name == "size" and all(row[place] is None or _is_size(row[place]) for row in rows):
            columns[place] = columns[place].astype("Int64" if columns[place].hasnans else "int64")
    return pd.DataFrame(columns).set_axis(list(names), axis="columns")


def _is_size(cell: object) -> bool:
    """A define may have taken the name."""
    return type(cell) is int and 0 <= cell < 2**32


def _column(cells: list[object], is_boolean: bool) -> "pd.Series[Any]":
    column = pd.Series(cells, dtype=object)
    if (cells or is_boolean) and all(isinstance(cell, bool) or cell is pd.NA for cell in cells):
        return column.astype("boolean" if column.hasnans else "bool")
    return column
