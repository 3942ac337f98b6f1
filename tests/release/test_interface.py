"""Everything that the release let users name is still there. The interface may only grow."""

import json
import re

import pytest
from release import interface
from release.pins import DICE, GAMES, losses, read

PINS, SIGNATURES = read("interface"), read("signatures")


def changes(then, thing):
    now = interface.describe(thing, then.get("members", ()))
    calls = {"the call": (then.get("call"), now.get("call"))}
    found = [f"{name} is gone" for name in then.get("members", ()) if name not in now["members"]]
    calls |= {name: (then["members"][name], new) for name, new in now.get("members", {}).items()}
    for name, (old, new) in calls.items():
        if old is not None:
            faults = ["is no function"] if new is None else interface.broken_calls(old, new)
            found += [f"{name}: {fault}" for fault in faults]
    for name, old in then.get("fields", {}).items():  # a default that is a section may gain keys
        if isinstance(old, str) and name in now["fields"]:
            added = {key for key in re.findall(r"\w+=", now["fields"][name]) if key not in old}
            for key in added:
                now["fields"][name] = re.sub(rf", {key}[({{].*?[)}}]", "", now["fields"][name])
    return found + losses({key: then[key] for key in then.keys() - {"call", "members"}}, now)


def test_export_lists():
    assert losses(PINS["exports"], interface.exports()) == []


@pytest.mark.parametrize("path", SIGNATURES["names"])
def test_names_and_signatures(path):
    then, thing = SIGNATURES["names"][path], interface.resolve(path)
    assert not then or changes(then, thing) == []


@pytest.mark.parametrize("kind", SIGNATURES["objects"])
def test_members_of_objects(kind):
    assert changes(SIGNATURES["objects"][kind], interface.objects()[kind]) == []


@pytest.mark.parametrize("game", GAMES)
def test_ids_spaces_and_layouts(game):
    assert losses(PINS["games"][game], interface.game(game)) == []


def test_commands_and_flags():
    now = interface.commands()
    assert losses(PINS["commands"], now) == []
    for command, flags in PINS["commands"].items():
        assert all("required" in now[command][new] for new in now[command].keys() - flags.keys())


def test_the_keys_of_a_match_in_json(astrozoo):
    _, output, _ = astrozoo("match", DICE, "scripted", "random", "--games", 2, "--json")
    then = {key: True for key in PINS["match --json"] if not key.startswith("options.")}
    assert losses(then, interface.keys_of(json.loads(output))) == []
