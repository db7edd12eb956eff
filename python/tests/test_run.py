"""`run` and `load`, as installed from the wheel."""

import importlib.metadata
import json
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from fractions import Fraction
from pathlib import Path

import pytest

import gainsay

FIXTURES = Path(__file__).parents[2] / "tests/fixtures"
SMALL = {"domain": "endnim", "claim": "nim_value(row) > 0", "bounds": {"max_boxes": 4}}
ENDLESS = {"domain": "endnim", "claim": "tame(row)", "bounds": {"max_boxes": 50}}
NIM = '[game]\npositions = "[size]"\nsize = "position"\nmoves = "range(position)"\n'

pytestmark = pytest.mark.filterwarnings("ignore:.*lists only")


def exactly(cells):
    return [(type(cell), cell) for cell in cells]


def test_an_empty_folder_runs_the_shipped_conjectures():
    results = gainsay.run()
    assert list(results.summary["verdict"]) == list(results.summary["expected"])
    assert exactly(results["conjecture-3"].summary["objects"]) == [(int, 2**120 - 1)]
    assert results["conjecture-3"].statistics["objects"].sum() == 2**120 - 1
    assert (results.verdict, results["conjecture-3"].verdict) == ("refuted", "holds")
    assert [path.name for path in Path().iterdir()] == ["results"]
    assert gainsay.load().counterexamples.equals(results.counterexamples)
    assert not any(isinstance(cell, float) for cell in results.counterexamples.to_numpy().flat)


def test_a_folder_of_conjectures_is_the_default():
    Path("conjectures").mkdir()
    Path("conjectures/mine.toml").write_text('domain = "endnim"\nclaim = "true"')
    assert list(gainsay.run(max_boxes=3).summary["conjecture"]) == ["mine"]


def test_the_command_is_installed_and_one_on_the_path_is_not_used(tmp_path):
    command = Path(sysconfig.get_path("scripts"), "gainsay")
    assert subprocess.check_output([command, "eval", "[2,3]", "1 + 1"], text=True) == "2\n"
    Path("gainsay").write_text("#!/bin/sh\nexit 9\n")
    Path("gainsay").chmod(0o755)
    script = "import gainsay; print(gainsay.eval([2, 3], '1 + 1'))"
    assert subprocess.check_output([sys.executable, "-c", script], env={"PATH": str(tmp_path)}, text=True) == "2\n"


def test_the_program_is_found_where_pip_target_puts_it():
    target = Path("lib/deep/target").absolute()
    installed = importlib.metadata.distribution("gainsay")
    for folder in ["gainsay", f"gainsay-{installed.version}.dist-info"]:
        shutil.copytree(installed.locate_file(folder), target / folder)
    script = [sys.executable, "-c", "import gainsay; print(gainsay.eval([2, 3], '1 + 1'))"]
    missing = subprocess.run(script, env={"PYTHONPATH": str(target)}, capture_output=True, text=True, check=False)
    assert "program is missing" in missing.stderr
    (target / "bin").mkdir()
    (target / "bin/gainsay").symlink_to(Path(sysconfig.get_path("scripts"), "gainsay"))
    assert subprocess.check_output(script, env={"PYTHONPATH": str(target)}, text=True) == "2\n"


def test_a_tilde_is_the_home_folder_in_every_path(home):
    (home / "nim.toml").write_text(NIM)
    (home / "heaps.csv").write_text("object\n2\n3\n")
    (home / "even.toml").write_text('domain = "nim.toml"\nclaim = "size % 2 == 0"\nbounds.max_size = 20')
    assert gainsay.run("~/even.toml", out="~/res").counterexamples["object"][0] == "1"
    for objects in ["~/heaps.csv", {"path": Path("~/heaps.csv")}]:
        listed = {"domain": "~/nim.toml", "claim": "size == 2", "objects": objects}
        assert list(gainsay.run(listed, out=Path("~/res")).counterexamples["object"]) == ["3"]
    assert list(gainsay.load("~/res")) == ["conjecture", "even"]
    assert len(gainsay.table("~/nim.toml", "size", max_size=3)) == 3
    assert gainsay.eval("3", "size", file="~/even.toml") == gainsay.eval("3", "size", domain="~/nim.toml") == 3
    assert Path(gainsay.guess("~/even.toml", out="~/guesses", effort=1)["file"][0]).parent == home / "guesses"
    assert not list(Path().iterdir())


def test_a_folder_named_tilde_is_not_mistaken_for_home(home):
    gainsay.run(SMALL, out="~/res")
    assert gainsay.run(SMALL | {"claim": "true"}, out="./~/res").counterexamples.empty
    assert gainsay.load("./~/res").counterexamples.empty


def test_results_hold_their_conjectures_by_name():
    results = gainsay.run(SMALL | {"rules": {"take": [[1], [2]]}}, SMALL | {"name": "other"})
    assert "other" in results and "another" not in results and 0 not in results
    assert (list(results), len(results)) == (["conjecture", "other"], 2)


@pytest.mark.filterwarnings("error")
def test_a_cut_list_is_marked():
    whole = gainsay.run(SMALL)
    assert whole.counterexamples.attrs == {"total": 4, "cut": False} and "only" not in repr(whole)
    cut = gainsay.run(SMALL, keep=2)
    with pytest.warns(UserWarning, match="only 2 of 4; `keep`"):
        assert cut.counterexamples.attrs == {"total": 4, "cut": True}
    assert "only 2 of 4" in repr(cut) and not cut.undecided.attrs["cut"]
    unproved = {"domain": "dice", "claim": "converges", "objects": ["(1,4) (2,5) (4,5)"]}
    with pytest.warns(UserWarning, match="`undecided` lists only 0 of 1"):
        assert gainsay.run(unproved, keep=0).undecided.attrs["cut"]


def test_an_empty_boolean_column_is_boolean():
    named = {"one": "stacks == 1"}
    results = gainsay.run(SMALL | {"assume": "boxes > 9", "record": named, "tally": named})
    assert results.counterexamples["one"].dtype == results.tally["value"].dtype == bool
    assert results.counterexamples["size"].dtype == results.statistics["size"].dtype == "int64"


def test_a_replaced_run_is_listed_and_comes_back(home):
    first = gainsay.run(SMALL, out="~/res", max_boxes=6)
    gainsay.run(SMALL | {"claim": "true"}, SMALL | {"name": "other"}, out="~/res")
    runs = gainsay.status("~/res")
    (replaced,) = runs[~runs["current"]].to_dict("records")
    assert (len(runs), replaced["claim"], replaced["complete_through"]) == (3, SMALL["claim"], 6)
    again = gainsay.resume(replaced["id"], out="~/res")
    assert again.summary.equals(first.summary) and again.counterexamples.equals(first.counterexamples)
    assert list(gainsay.resume(out="~/res")) == ["conjecture", "other"]
    with pytest.raises(gainsay.Error, match="nonesuch"):
        gainsay.resume("nonesuch", out="~/res")


def test_a_stopped_run_goes_on_without_its_file():
    stopped = gainsay.run(ENDLESS, time_limit="1s", threads=1)
    further = gainsay.resume(time_limit="2s", threads=1)
    assert further.verdict == "incomplete"
    assert further.summary["objects"][0] > stopped.summary["objects"][0]


def test_a_refutation_is_a_result():
    results = gainsay.run(SMALL, keep=1, out="-night")
    assert results.verdict == "refuted"
    assert results.counterexamples.to_dict("records") == [{"object": "[1,1]", "size": 2, "witness": ""}]
    assert gainsay.load("-night/conjecture").summary.equals(results.summary)


def test_a_run_returns_only_its_own_results_and_they_outlast_the_next():
    refuted = gainsay.run(SMALL)
    assert gainsay.run(SMALL | {"name": "other", "claim": "true"}).verdict == "holds"
    assert list(gainsay.load().summary["conjecture"]) == ["conjecture", "other"]
    assert gainsay.run(SMALL | {"claim": "true"}).counterexamples.empty
    assert refuted.counterexamples["object"][0] == "[1,1]"


def test_records_and_tallies_keep_their_types():
    cells = {
        "2**62": 2**62,
        "-10**5000 - 7": -(10**5000) - 7,
        "1/3**300000": Fraction(1, 3**300000),
        "[[1/2], []]": ((Fraction(1, 2),), ()),
        '["1", "2"]': "[1,2]",
        '[game("{1,1*|-1}"), game("-1*"), 1/2]': ("{1,1*|-1}", "-1*", Fraction(1, 2)),
        "[[nim(2)], [nim(3), nim(4)]]": (("nim(2)",), ("nim(3)", "nim(4)")),
    }
    for text in ["12", "true", "-1/2", "=A1", "'tis", "NA", "", " a\r\n", "é"]:
        cells[json.dumps(text, ensure_ascii=False)] = text
    named = {f"-{place:02}": expression for place, expression in enumerate(cells)}
    results = gainsay.run(SMALL | {"objects": [[1, 1]], "bounds": None, "record": named, "tally": named})
    assert exactly(results.counterexamples.loc[0, list(named)]) == exactly(cells.values())
    assert exactly(results.tally["value"]) == exactly(cells.values())
    assert results.counterexamples["-00"].repeat(4).sum() == 2**64


def test_rulesets_are_told_apart():
    results = gainsay.run(ENDLESS | {"rules": {"take": [(1, 2), range(2, 4)]}}, max_boxes=9)
    assert list(results.summary["verdict"]) == ["holds", "refuted"]
    assert results.counterexamples[["rules", "object"]].to_numpy().tolist() == [["take=2,3", "[4,4,1]"]]
    assert gainsay.run(ENDLESS, take=[2, 3], max_boxes=9).summary["rules"][0] == "take=2,3"


def test_a_list_of_a_rules_values_sweeps_over_them():
    Path("tame.toml").write_text('domain = "endnim"\nclaim = "tame(row)"\nbounds.max_boxes = 9')
    results = gainsay.run("tame.toml", take=[[1, 2], range(2, 4)])
    assert results.summary[["rules", "verdict"]].to_numpy().tolist() == [["take=1,2", "holds"], ["take=2,3", "refuted"]]
    table = gainsay.table("heap", "g=nim_value(heaps)", code=["0.77", "0.07"], where="heap == 3", max_heap=3)
    assert dict(zip(table["rules"], table["g"], strict=True)) == {"code=0.77": 3, "code=0.07": 1}
    dice = {"domain": "dice", "claim": "p(1) == 1", "objects": ["(1,2)"]}
    assert list(gainsay.run(dice, play=["normal", "misere"]).summary["verdict"]) == ["holds", "refuted"]


@pytest.mark.parametrize("objects", ["rows.csv", Path("rows.csv"), {"path": "rows.csv"}])
def test_a_dict_finds_its_list_from_the_current_folder(objects):
    Path("rows.csv").write_text('object\n"[3,3]"\n[2]\n')
    results = gainsay.run(SMALL | {"objects": objects, "bounds": None})
    assert list(results.counterexamples["object"]) == ["[3,3]"]


def test_a_dict_finds_its_game_from_the_current_folder():
    Path("nim.toml").write_text(NIM)
    assert gainsay.run({"domain": "nim.toml", "claim": "nim_value(position) == size"}, max_size=5).verdict == "holds"


@pytest.mark.parametrize(
    ("conjectures", "settings", "message"),
    [
        (SMALL | {"claim": "nim_valeu(row) > 0"}, {}, r"(?s)nim_valeu.*--> conjecture\.toml"),
        (SMALL | {"claim": "1 / (boxes - 2) > 0"}, {}, "division by zero"),
        (SMALL, {"max_boxs": 3}, "max_boxs"),
        (SMALL, {"threads": -1}, "--threads"),
        (SMALL | {"name": "../up"}, {}, "cannot be named"),
        ([SMALL, SMALL], {}, "two conjectures are named"),
        ([], {}, "empty"),
        ("missing.toml", {}, "missing.toml"),
    ],
)
def test_bad_input_raises_the_programs_message(conjectures, settings, message):
    with pytest.raises(gainsay.Error, match=message):
        gainsay.run(conjectures, **settings)


def test_part_of_a_run_never_holds():
    assert gainsay.run(SMALL | {"claim": "true"}, shard="0/2").verdict == "incomplete"
    gainsay.run(SMALL | {"claim": "true"})
    assert gainsay.run(ENDLESS, time_limit="1s", threads=1).verdict == "incomplete"


def test_an_interrupt_saves_progress(capsys):
    script = f"import gainsay; gainsay.run({ENDLESS}, threads=1)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as python:
        while python.poll() is None and not Path("results/.progress").exists():
            time.sleep(0.05)
        time.sleep(2)
        python.send_signal(signal.SIGINT)
        messages = python.communicate(timeout=60)[1]
    assert "progress is saved" in messages and "KeyboardInterrupt" in messages
    assert gainsay.load().summary["objects"][0] > 0
    gainsay.run(ENDLESS, threads=1, time_limit="1s")
    assert "resuming" in capsys.readouterr().err


def test_results_without_types_open():
    results = gainsay.load(FIXTURES / "results-1")
    assert set(results.summary["conjecture"]) == {"families", "listed", "rules"}
    assert results["families"].tally["count"].sum() == results["families"].summary["checked"][0]


def test_missing_damaged_and_newer_results_are_refused():
    with pytest.raises(gainsay.Error, match="holds no results"):
        gainsay.load()
    gainsay.run(SMALL)
    Path("results/conjecture/statistics.csv").write_text("size,objects\n1,1.7E+38\n")
    with pytest.raises(gainsay.Error, match=r"1\.7E\+38"):
        gainsay.load()
    Path("results/conjecture/run.json").write_text('{"format": 99}')
    with pytest.raises(gainsay.Error, match="newer gainsay"):
        gainsay.load()


def test_prove_gives_each_ruleset_its_verdict_and_the_results_show_the_proofs():
    tame = {"name": "tame", "domain": "endnim", "claim": "tame(row)", "bounds": {"max_boxes": 10}}
    verdicts = gainsay.prove(tame, take=[[1, 2], [2, 3]])
    assert list(verdicts["verdict"]) == ["proved", "refuted"]
    assert list(verdicts["counterexample"]) == [None, "[4,4,1]"]
    assert not gainsay.load().proved
    assert gainsay.load().proofs.to_numpy().tolist() == [["tame", "take=1,2", verdicts["method"][0]]]
    assert gainsay.load("results/tame/take=1,2").proved
    assert gainsay.run(tame, take=[1, 2], max_boxes=12).proved
    assert not gainsay.run(tame | {"claim": "boxes < 11"}, take=[1, 2]).proved


def test_a_hunt_finds_what_lies_past_the_bounds_and_the_results_show_it():
    late = {"domain": "endnim", "claim": "max(row) < 9", "bounds": {"max_boxes": 5}}
    assert gainsay.run(late).hunted.empty
    found = gainsay.hunt(late, tries=2000, seed=1, threads=1).iloc[0]
    assert (gainsay.as_tuple(found["counterexample"]), found["size"]) == ((9,), 9)
    results = gainsay.load()
    assert results.hunted["object"][0] == "[9]"
    assert "[9]" in repr(results)
    with pytest.warns(UserWarning, match="a hunt has refuted"):
        assert results.verdict == "holds"

    true = late | {"claim": "max(row) > 0"}
    assert gainsay.run(true).hunted.empty
    nothing = gainsay.hunt(true, tries=50, threads=1)
    assert (nothing["counterexample"][0], nothing["size"].dtype) == (None, "Int64")


def test_the_report_is_written():
    gainsay.run(SMALL, out="some where")
    assert "nim_value(row)" in gainsay.report("some where").read_text(encoding="utf-8")
