"""The same seeds play the same games and matches as in the release."""

import pytest
from release import matches, scenes
from release.pins import GAMES, losses, read

PLAYED, MATCHES = read("games"), read("matches")


@pytest.mark.parametrize("name", PLAYED["scenes"])
def test_environments_and_agents(name):
    assert scenes.play_on(scenes.SCENES[name]()) == PLAYED["scenes"][name]


@pytest.mark.parametrize("game", GAMES)
def test_whole_games(game):
    assert scenes.whole_game(game) == PLAYED["whole"][game]


def test_opponents_are_told_the_same_results():
    assert scenes.results_told() == PLAYED["told"]


@pytest.mark.parametrize("name", MATCHES["reports"])
def test_matches(name):
    assert losses(MATCHES["reports"][name], matches.summary(matches.MATCHES[name]())) == []


def test_a_collection():
    assert losses(MATCHES["collection"], matches.collection()) == []


@pytest.mark.parametrize("game", GAMES)
def test_the_released_weights_still_ship(game):
    assert scenes.released_weights(game).is_file()
