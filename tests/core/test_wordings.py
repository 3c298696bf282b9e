"""Whatever a mechanic can record or be asked to do has its words."""

import pytest

from campaigns.core.presenters.phrases import plain
from campaigns.core.registry import display_of, gm_phrase, titles, wordings_under
from campaigns.migrations._upgrades import upgrade_event
from rules.actions.registry import COMMON_ACTIONS
from rules.dice.cup import CHECKS
from rules.engine.events import EVENT_TYPES, Event, event_data, load_event
from rules.mechanics.registry import mechanic_of
from tests.strategies import RULES

ROLLED = {"roll": "a.spell.1", "dice": "1d6", "faces": [4], "total": 4}


def declared_in_rules(base):
    for subclass in base.__subclasses__():
        if subclass.__module__.startswith("rules."):
            yield subclass
            yield from declared_in_rules(subclass)


def events_in(*packages):
    events = (one for one in declared_in_rules(Event) if hasattr(one, "kind"))
    return {one for one in events if one.__module__.startswith(packages)}


def test_every_kind_of_event_is_declared_once():
    declared = events_in("rules.")
    assert {EVENT_TYPES[one.kind] for one in declared} == declared
    assert len({one.kind for one in declared}) == len(declared)


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_every_event_has_a_gms_wording_and_any_that_a_player_needs(rules):
    wordings = {wording.event: wording for wording in wordings_under(rules)}
    of_grid = events_in("rules.mechanics.grid") if rules.columns else set()
    assert (
        wordings.keys() == events_in("rules.engine", f"rules.mechanics.{rules.mechanic}") | of_grid
    )
    for event, wording in wordings.items():
        assert bool(wording.for_player) == (event.noticeable or event.kind in CHECKS), event


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_every_action_has_a_title(rules):
    assert titles().keys() == set(COMMON_ACTIONS)
    assert display_of(rules).journal.titles.keys() == set(mechanic_of(rules).actions)


@pytest.mark.parametrize(
    ("kind", "stored", "phrase", "told"),
    [
        ("spell-ended", {"spell": "Ward"}, {"why": "its time is up"}, "Ward ends: its time is up"),
        ("rolled", {"rolled": ROLLED}, {"of": "for how long"}, "rolls 4 for how long (1d6: 4)"),
        ("rolled", {"rolled": ROLLED}, {"of": "fire damage"}, "rolls 4 fire damage (1d6: 4)"),
        (
            "hit",
            {"dealt": 4, "taken": 0, "other": 0, "other_type": "", "severity": None},
            {"defence": "immune to radiation"},
            "4 radiation damage → 0 (immune to radiation)",
        ),
    ],
)
def test_a_releases_stored_phrase_reads_the_same_and_is_now_a_key(kind, stored, phrase, told):
    data = stored | phrase
    upgrade_event(kind, 1, data)
    event = load_event(kind, data)
    assert plain(gm_phrase(RULES["d20-modern-5e"], event)) == told
    assert [" " in event_data(event)[name] for name in phrase] == [False]


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        ("entered", {"level": "low", "colour": "green"}, "unknown field `colour`"),
        ("teleported", {}, "no event called “teleported”"),
    ],
)
def test_a_stored_event_that_is_not_understood_is_an_error(kind, data, cause):
    with pytest.raises(Exception, match=cause):
        load_event(kind, data)
