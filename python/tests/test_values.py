"""`table` and `eval`, and the Python in the docs."""

import re
import runpy
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import gainsay

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("p(5)", Fraction(5, 8)),
        ("-10**5000", -(10**5000)),
        ("p(1) == 1", True),
        ('"12"', "12"),
        ('"=A1"', "=A1"),
        ('""', ""),
        ("dice", ((1, 2), (2, 3))),
        ("[(p(5), false)]", ((Fraction(5, 8), False),)),
        ('["1", "a"]', "[1,a]"),
        ('["1", "2"]', "[1,2]"),
        ('game("{1,1*|-1}")', "{1,1*|-1}"),
        ('[1, game("{{3|1}|{-1,-1*|-3}}"), game("^*")]', (1, "{{3|1}|{-1,-1*|-3}}", "^*")),
        ('[(true, [game("*2")], nim(12))]', ((True, ("*2",), "nim(12)"),)),
    ],
    ids=lambda case: type(case).__name__,
)
def test_eval_and_table_give_exact_values(expression, expected):
    found = gainsay.eval([(1, 2), (2, 3)], expression)
    assert (type(found), found) == (type(expected), expected)
    table = gainsay.table("dice", f"x={expression}", where="dice == [(1, 2), (2, 3)]", max_face=3)
    assert [(type(cell), cell) for cell in table["x"]] == [(type(expected), expected)]


def test_a_real_has_exact_ends():
    real = gainsay.eval([1], "-exp(-1)")
    assert (real.lower, real.upper) == (Fraction("-0.367880"), Fraction("-0.367879"))
    assert (str(real), float(real)) == ("-0.367880..-0.367879", -0.3678795)
    assert -0.36787944 in real and -0.3678 not in real
    assert gainsay.eval([1], "[-exp(-1), sqrt(4)]") == (real, 2)
    assert list(gainsay.table("endnim", "x=-exp(1 - boxes)", max_boxes=2)["x"]) == [-1, real, real]


def test_eval_takes_rules_and_a_file():
    assert gainsay.eval("[4,4,1]", "genus(row)", take=[2, 3]) == "1^20"
    assert gainsay.eval([4], "nim_value(heaps)", code="0.77") == 1
    Path("a.toml").write_text('domain = "endnim"\nclaim = "true"\n[define]\ntwice = "2 * boxes"')
    assert gainsay.eval([2, 3], "twice", file=Path("a.toml")) == 10


def test_unknown_is_neither_true_nor_false():
    unproved = {"domain": "dice", "claim": "true", "objects": ["(1,4) (2,5) (4,5)"]}
    assert gainsay.table(unproved, "x=converges")["x"][0] is pd.NA


def test_a_formula_gives_the_period_or_says_that_it_has_none():
    assert gainsay.formula("0.77")["period"] == 12
    assert gainsay.formula(take=[1, 3, 4])["values"] == [0, 1, 0, 1, 2, 3, 2]
    assert not gainsay.formula("0.6", max_heap=500)["proved"]


def test_a_guess_is_a_file_that_runs():
    source = {"domain": "heap", "claim": "nim_value(heaps) == 0", "rules": {"take": [1, 2]}}
    best = gainsay.guess(source, effort=1, max_heap=20, from_=Path()).iloc[0]
    assert (best["kind"], best["expression"], best["share"]) == ("iff", "heap % 3 == 0", 1)
    assert best["proved"]
    assert gainsay.run(best["file"]).verdict == "holds"
    assert gainsay.guess("endnim", "tame(row)", effort=1, max_boxes=5).empty
    with pytest.raises(gainsay.Error, match="unknown name"):
        gainsay.guess("endnim", "boxes", using="nim_valu(row)", max_boxes=5)


def test_a_table_has_a_row_for_each_object_or_value():
    table = gainsay.table("endnim", "g=nim_value(row)", "big=2**62", "one=stacks == 1", max_boxes=3)
    assert list(table) == ["object", "size", "g", "big", "one"]
    assert list(table["object"][~table["one"]]) == ["[1,1]", "[2,1]", "[1,1,1]"]
    assert table["big"].sum() == 6 * 2**62
    counts = gainsay.table("endnim", by="stacks", ordered=True, max_boxes=3)
    assert counts.to_numpy().tolist() == [[1, 3], [2, 3], [3, 1]]
    empty = gainsay.table("endnim", "one=stacks == 1", where=["boxes > 1", "boxes < 2"], max_boxes=3)
    assert (empty.shape, list(empty.dtypes)) == ((0, 3), [object, "int64", bool])


def test_a_table_counts_pairs():
    counts = gainsay.table("endnim", by=["size=boxes", "one=stacks == 1"], ordered=True, max_boxes=3)
    assert list(counts) == ["size", "one", "objects"]
    assert counts.to_numpy().tolist() == [[1, True, 1], [2, False, 1], [2, True, 1], [3, False, 3], [3, True, 1]]


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        ("[4,4,1]", (4, 4, 1)),
        ("[]", ()),
        ("{(3),(1,2)}", ((3,), (1, 2))),
        ("[[2,0],[-1/2]]", ((2, 0), (Fraction(-1, 2),))),
        ("7", 7),
        ("LRL", "LRL"),
        (None, None),
    ],
)
def test_an_object_can_be_had_as_a_tuple(spelled, expected):
    assert gainsay.as_tuple(spelled) == expected


def test_a_plot_shows_in_a_notebook_and_can_be_saved():
    shown = gainsay.plot("wythoff", "position[0]", "position[1]", "nim_value(position)", max_size=8)
    data, size = shown._repr_png_()
    assert data.startswith(b"\x89PNG")
    assert 400 < size["width"] < 1200
    assert shown._repr_svg_() is None
    assert not list(Path().iterdir())
    saved = gainsay.plot({"domain": "endnim"}, "-boxes", "stacks", where="stacks < 3", out="a.SVG", max_boxes=4)
    assert saved._repr_svg_() == Path("a.SVG").read_text(encoding="utf-8")
    with pytest.raises(gainsay.Error, match="must end in"):
        gainsay.plot("endnim", "boxes", "stacks", out="a.pdf", max_boxes=4)


def test_a_failing_expression_raises_the_programs_message():
    with pytest.raises(gainsay.Error, match="division by zero"):
        gainsay.table("endnim", "1 / (boxes - 3)", max_boxes=4)
    with pytest.raises(gainsay.Error, match="a boolean is needed"):
        gainsay.eval([2], "not boxes")


def test_the_docs_run():
    page = (DOCS / "libraries.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert blocks
    Path("page.py").write_text("\n".join(blocks), encoding="utf-8")
    runpy.run_path("page.py")
