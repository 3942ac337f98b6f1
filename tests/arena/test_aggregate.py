"""One score over games, tasks and seeds: its scale, its tables, and how well its intervals hold."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from astrozoo import arena
from astrozoo.arena.report import read_scorecard
from astrozoo.arena.report.runs import chance_of_improvement, interquartile_mean
from astrozoo.envs import AstrozooError
from support import DICE

SOLITAIRE, SUITE = f"{DICE}-solitaire-v0", "merchant_prince-suite-v1"


@pytest.fixture(scope="module")
def task():
    return arena.benchmark(DICE, "scripted", True, task="solitaire")


@pytest.fixture
def stored(kept):
    """A release's quick benchmark of `scripted:trader`."""
    return kept.parent / "70b33cf" / "benchmark"


def runs(card, *scores):
    return [replace(card, normalized=score, seed=seed) for seed, score in enumerate(scores)]


def test_suites_and_tasks_share_one_scale(task, stored):
    suite = read_scorecard(stored / "benchmark.json")
    as_random, as_scripted = (replace(suite, score=score) for score in (0.002, 0.558))
    result = arena.aggregate({"m": [task, stored, as_random, as_scripted]})
    assert result.benchmarks == [SOLITAIRE, SUITE]
    assert [run.score for run in result.runs] == pytest.approx([1, 0.3878, 0, 1], abs=1e-4)
    assert result.iqm("m").interval is None


def test_the_figures(task):
    result = arena.aggregate({"a": runs(task, 0.1, 0.5, 0.7, 9), "b": runs(task, 0.2, 0.5)})
    assert result.iqm("a").mean == pytest.approx(0.6)
    assert result.improvement("a", "b").mean == 5.5 / 8 == 1 - result.improvement("b", "a").mean
    table = result.table().set_index(["method", "measure"])
    own = stats.ttest_1samp([0.1, 0.5, 0.7, 9], 0).confidence_interval()
    assert table.loc["a", SOLITAIRE].tolist() == pytest.approx([2.575, *own])
    assert table.loc["a", "IQM"].tolist() == [result.iqm("a").mean, *result.iqm("a").interval]
    assert table.loc["b", "P(beats a)"]["value"] == 2.5 / 8
    with pytest.raises(AstrozooError, match="Unknown method 'c'"):
        result.iqm("c")


def test_the_iqm_is_scipys_and_each_benchmark_counts_the_same():
    scores = np.random.default_rng(0).random((4, 5))
    expected = pytest.approx(stats.trim_mean(scores, 0.25, axis=None))
    assert interquartile_mean(list(scores)).mean == expected
    assert interquartile_mean([np.tile(scores[0], 3), *scores[1:]]).mean == expected
    assert interquartile_mean([np.ones(3)]) == (1, (1, 1))


def test_a_few_runs_that_do_not_overlap_prove_little():
    mean, (low, high) = chance_of_improvement([np.arange(3.0) + 5], [np.arange(3.0)])
    assert (mean, high) == (1, 1)
    assert 0.4 < low < 0.6


# Each draws [benchmarks, runs] scores.
WORLDS = {
    "one task": lambda rng, n: rng.normal(0.8, 0.1, (1, n)),
    "alike": lambda rng, n: rng.normal(0.8, 0.2, (4, n)),
    "unlike": lambda rng, n: rng.normal([0.3, 0.6, 0.8, 1.2], [0.05, 0.2, 0.1, 0.3], (n, 4)).T,
    "far apart": lambda rng, n: rng.normal([0, 1, 3], [0.05, 0.1, 0.2], (n, 3)).T,
    "skewed": lambda rng, n: (np.linspace(0.6, 1.3, 8) - rng.exponential(0.2, (n, 8))).T,
    "a fifth fail": lambda rng, n: (
        rng.normal(np.linspace(0.6, 1.3, 6), 0.1, (n, 6)).T * (rng.random((6, n)) > 0.2)
    ),
}


def coverage(world, seeds, trials):
    """How often the two intervals hold the true IQM, and the true chance of improvement."""
    rng, draw = np.random.default_rng(seeds), WORLDS[world]
    iqm = stats.trim_mean(draw(rng, 10**5), 0.25, axis=None)
    chance = np.mean(draw(rng, 10**5) + 0.1 > draw(rng, 10**5))
    hits = []
    for _ in range(trials):
        first, second = draw(rng, seeds), draw(rng, seeds)
        found = interquartile_mean(first, 400), chance_of_improvement(first + 0.1, second)
        hits.append(
            [low <= x <= high for x, (_, (low, high)) in zip((iqm, chance), found, strict=True)]
        )
    return np.mean(hits, axis=0)


def test_the_intervals_hold_with_three_seeds():
    assert coverage("unlike", 3, 300) == pytest.approx([0.95, 0.95], abs=0.035)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [3, 5, 10])
@pytest.mark.parametrize("world", WORLDS)
def test_the_intervals_hold(world, seeds):
    print(world, seeds, found := coverage(world, seeds, 1000))
    assert found == pytest.approx([0.95, 0.95], abs=0.04)


def test_the_command_groups_folders_by_name_and_saves(astrozoo, task, tmp_path):
    cards = [replace(each, agent=name) for name in "ab" for each in runs(task, 0.2, 0.4, 0.9)]
    for number, card in enumerate(cards):
        (folder := tmp_path / "runs" / card.agent / str(number)).mkdir(parents=True)
        text = json.dumps(card.to_dict(), indent=2)
        (folder / "benchmark.json").write_text(text, "utf-8-sig", newline="\r\n")
        assert read_scorecard(folder / "benchmark.json") == card
    result, command = arena.aggregate(cards), ("aggregate", tmp_path / "runs", "--out", tmp_path)
    assert astrozoo(*command)[:2] == (0, f"{result!r}\n")
    assert "2 methods on 1 benchmark: 6 quick runs" in repr(result)
    assert (tmp_path / "aggregate.tex").read_text() == result.to_latex()
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "aggregate.csv"), result.table())
    assert (tmp_path / "aggregate.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in astrozoo(*command)[2]
    with pytest.raises(AstrozooError, match="already exists"):
        result.to_latex(tmp_path / "aggregate.tex")


def test_names_stay_text(task):
    names = ["=1+1", r"$\oops{a}_b$ & 5% #1", "[x]--<b>~^\n"]
    result = arena.aggregate(
        {name: [replace(task, normalized=-1, first_fault="!")] for name in names}
    )
    lines = result.to_latex().splitlines()
    assert lines[lines.index(r"\toprule") + 1].split(" & ")[1:] == [
        "=1+1",
        r"\$\textbackslash{}oops\{a\}\_b\$ \& 5\% \#1",
        r"{[}x{]}-{}-\textless{}b\textgreater{}\textasciitilde{}\textasciicircum{}"
        r"\textbackslash{}n \\",
    ]
    assert r"empire\_admiral\_fleet-solitaire-v0 & $-$1.00 & $-$1.00 & $-$1.00 \\" in lines
    assert all(line.count(" & ") == 3 for line in lines if line[0] not in "%\\")
    assert pd.read_csv(io.StringIO(result.to_csv()))["method"][0] == "'=1+1"
    assert "<b>~" not in result._repr_html_()
    assert "=1+1 failed in some games of 1 run." in repr(result)
    assert result.plot()._repr_png_()


def test_what_cannot_be_compared_is_refused(task, stored):
    suite = read_scorecard(stored / "benchmark.json")
    later = replace(suite, suite="merchant_prince-suite-v2")
    for cards, reason in [
        ([task, replace(task, quick=False)], "Quick and full runs cannot be mixed"),
        ([suite, later], "versions cannot be mixed: .*suite-v1 and .*suite-v2"),
        ({"a": task, "b": replace(task, task=task.task[:-1] + "1")}, "versions cannot be mixed"),
        ([later], "has the scale of merchant_prince-suite-v1"),
        ({"a": [task, suite], "b": runs(task, 1)}, f"b has no run on {SUITE}"),
        ([task, task], "given twice"),
        ([stored, stored / "benchmark.json"], "given twice"),
        ({"a": task, "b": []}, "no scorecards for 'b'"),
        ([], "no scorecards"),
        ([0.5], "not a float"),
        (stored / "nowhere", "no benchmark.json in"),
    ]:
        with pytest.raises(AstrozooError, match=reason):
            arena.aggregate(cards)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 2}, "format 2"),
        ({"normalized": np.nan}, "normalized: .*finite"),
        ({"seed": []}, "seed"),
    ],
)
def test_a_damaged_scorecard_is_refused_with_the_cause(task, tmp_path, change, reason):
    (tmp_path / "benchmark.json").write_text(json.dumps(task.to_dict() | change))
    with pytest.raises(AstrozooError, match=f"benchmark.json: .*{reason}"):
        arena.aggregate(tmp_path)
