import itertools
from collections import Counter

import numpy as np
import pytest

from astrozoo.arena.config import labels_of
from astrozoo.arena.schedule import Schedule


def test_the_last_agent_fills_the_table_and_each_deal_is_played_in_every_rotation():
    schedule = Schedule("match", 2, 4, seed=0)
    for deal in schedule.lineups(range(20)).reshape(20, 4, 4):
        assert sorted(deal[0]) == [0, 1, 1, 1]
        assert deal.tolist() == [np.roll(deal[0], turn).tolist() for turn in range(4)]
    assert Counter(Counter(schedule.seeds(range(20))).values()) == {4: 20}


def test_seating_is_shuffled_evenly():
    orders = Counter(map(tuple, Schedule("match", 3, 3, 0).lineups(range(6000))[::3].tolist()))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


@pytest.mark.parametrize(("entrants", "players"), [(2, 2), (7, 2), (6, 3), (3, 4), (2, 5), (4, 6)])
def test_a_tournament_seats_every_group_once_in_a_cycle(entrants, players):
    each, left = divmod(players, entrants)
    groups = itertools.combinations(range(entrants), left)
    expected = sorted(sorted([*range(entrants)] * each + list(group)) for group in groups)
    lineups = Schedule("tournament", entrants, players, 0).lineups(range(len(expected)))
    assert sorted(np.sort(lineups[::players]).tolist()) == expected


def test_a_part_of_a_cycle_is_nearly_even():
    seats = np.bincount(Schedule("tournament", 30, 4, 0).lineups(range(1500)).ravel())
    assert seats.min() > 0.8 * seats.mean()


def test_a_deal_does_not_depend_on_the_chunk_that_holds_it():
    schedule = Schedule("tournament", 5, 3, seed=2**64 - 1)
    assert (schedule.lineups(range(40))[21:39] == schedule.lineups(range(7, 13))).all()
    assert schedule.seeds(range(40))[21:39] == schedule.seeds(range(7, 13))


def test_nearby_seeds_and_collections_share_no_deals():
    runs = [Schedule("match", 2, 2, 0), Schedule("match", 2, 2, 1), Schedule("collection", 2, 2, 0)]
    seeds = [set(run.seeds(range(1000))) for run in runs]
    assert len(set(range(1000)).union(*seeds)) == 4000


def test_labels_never_repeat():
    assert labels_of(["a", "b", "a", "a #1"]) == ["a #2", "b", "a #3", "a #1"]
