"""The harness itself: identical bots score par, and intervals cover what is known."""

import numpy as np
import pytest
from scipy import stats

from astrozoo import arena
from astrozoo.arena.report.ratings import ELO, Duels
from astrozoo.arena.report.stats import SeatResults, Tally, share_interval
from astrozoo.arena.results import result_dtype
from astrozoo.arena.schedule import Schedule
from support import DICE


def covers(interval, value):
    return interval[0] <= value <= interval[1]


@pytest.mark.parametrize("players", [2, 3, 6])
def test_a_bot_with_no_luck_of_its_own_scores_exactly_par_against_itself(players):
    def first(observation, mask):
        return mask.argmax()

    report = arena.match(
        DICE, [first, first], games=10 * players, players=players, target_wins=1, fresh_deals=False
    )
    assert [each.win_share for each in report.agents] == pytest.approx([1 / players] * 2)


@pytest.mark.parametrize(
    ("runs", "games", "slack"),
    [(300, 120, 0.035), pytest.param(1500, 400, 0.018, marks=pytest.mark.slow)],
)
@pytest.mark.parametrize("players", [2, 4])
def test_intervals_cover_par_95_times_in_100(players, runs, games, slack):
    hits = []
    for seed in range(runs):
        report = arena.match(DICE, ["random"] * 2, games, seed, chunk=games, players=players)
        shares = [covers(each.win_interval, 1 / players) for each in report.agents]
        gaps = [covers(report.difference(0, 1, of).interval, 0) for of in (None, "mean_score")]
        hits.append(shares + gaps)
    print(np.mean(hits, axis=0))
    assert np.mean(hits, axis=0) == pytest.approx([0.95] * 4, abs=slack)


def test_score_intervals_and_differences_are_students_over_deals():
    report = arena.match(DICE, ["scripted", "random"], games=60)
    by_deal = report.to_pandas().pivot_table("score", "deal", "agent")
    alone = stats.ttest_1samp(by_deal.scripted, 0).confidence_interval()
    paired = stats.ttest_rel(by_deal.scripted, by_deal.random).confidence_interval()
    assert report["scripted"].score_interval == pytest.approx(alone)
    assert report.difference("scripted", "random", "mean score").interval == pytest.approx(paired)


def test_deals_that_agree_do_not_claim_certainty():
    def interval(*wins):
        return share_interval(Tally(np.array(wins, float), np.full(len(wins), 2.0)), 1)

    assert interval(*[0] * 100) == pytest.approx((0, 0.038), abs=0.001)
    assert interval(*[2] * 100) == pytest.approx((0.962, 1), abs=0.001)
    assert interval(1, 1, 1)[0] < 0.15
    assert interval(1) == (0, 1)


def simulated(ratings, players, deals, seed):
    """Games that each seat wins in proportion to its agent's strength."""
    schedule = Schedule("tournament", len(ratings), players, seed)
    strengths = np.array(ratings)[schedule.lineups(range(deals))] / ELO
    luck = np.random.default_rng(seed).gumbel(size=strengths.shape)
    games = np.zeros(len(strengths), result_dtype(players))
    games["winners"], games["offender"] = 1 << (strengths + luck).argmax(axis=1), -1
    return Duels(SeatResults(schedule, games))


@pytest.mark.parametrize("players", [2, 4, 5])
def test_ratings_recover_known_strengths_at_any_table_size(players):
    duels = simulated([0, 100, 300], players, 10_000, seed=0)
    assert [each.mean for each in duels.ratings(0)] == pytest.approx([0, 100, 300], abs=12)
    assert duels.matrix()[2, 0] == pytest.approx(1 / (1 + 10 ** (-300 / 400)), abs=0.01)


@pytest.mark.slow
def test_rating_differences_cover_known_strengths_95_times_in_100():
    truth = [0, 100, 300, -50]
    runs = [simulated(truth, 3, 200, seed) for seed in range(100)]
    hits = [covers(run.difference(n, 0).interval, truth[n]) for run in runs for n in (1, 2, 3)]
    print(np.mean(hits))
    assert np.mean(hits) == pytest.approx(0.95, abs=0.04)


def test_ratings_stay_finite_when_the_better_agent_always_wins():
    ratings = simulated([0, 10**4, 2 * 10**4, 3 * 10**4], 2, 3000, seed=0).ratings(0)
    assert np.isfinite([each.interval for each in ratings]).all()
    assert (np.diff([each.mean for each in ratings]) > 400).all()


def test_an_anchor_that_never_wins_widens_no_interval_but_its_own():
    duels = simulated([0, 10**4, 10**4 + 300, 10**4 + 400], 2, 300, seed=0)
    anchor, weak, strong, _ = duels.ratings(0)
    assert anchor.mean == 0
    assert weak.interval[1] < strong.interval[0]
    assert np.ptp(strong.interval) < 150 < np.ptp(anchor.interval)
    assert covers(duels.difference(2, 1).interval, 300)


@pytest.mark.parametrize(
    ("ratings", "bounds"),
    [
        ([0, 50, 100], [None, None, None]),
        ([0, 10**4], ["upper", "lower"]),
        ([-(10**4), 0, 50, 10**4], ["upper", None, None, "lower"]),
        ([-(10**4), -(10**4), 0, 0, 0], ["upper", "upper", None, None, None]),
    ],
)
def test_ratings_that_rest_on_the_prior_are_marked_as_bounds(ratings, bounds):
    assert simulated(ratings, 2, 200, seed=0).bounds() == bounds
