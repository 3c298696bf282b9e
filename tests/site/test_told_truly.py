"""Seeded random play, after each step of which all that the pages tell is held to the state."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.core.registry import display_of
from campaigns.journal.entries import result_line
from rules.actions.correction import Correct
from rules.actions.health import Hit, Treat
from rules.actions.maps import Put
from rules.actions.time import Continue, DropPlans, Group, SetClock, Spend, Wait
from rules.errors import RuleError
from rules.space.maps import March, Spot
from rules.units.clock import DAY, HOUR, MINUTE, parse_span
from tests.strategies import fated
from tests.table import Table, soup_of
from tests.tiers import first_quick

NAMES = ("Ada", "Bea", "Cy")
RINGS = {
    "ground-zero": ("mild", "low", "moderate", "high"),
    "d20-modern-5e": tuple(
        f"{w}-irradiated" for w in ("lightly", "moderately", "heavily", "severely")
    ),
    "wasteland-rads": ("faint", "faint", "warm", "hot"),
}
ZONES = ("Waste", "Town", "Yard", "Core")
RADII = (400, 300, 200, 100)
SPOTS = (900, 900, 350, 250, 150, 50)
HARM = {"disease": ("damage", "drain"), "exhaustion": ("from_radiation",), "dose": ("dose",)}
SPAN = r"(?:\d+ (?:days?|hours?|minutes?|rounds?|h|min)\b ?)+"
STEPS = 22


class Game:
    """It keeps its own count of the time that has passed, and of who spent it in which ring."""

    def __init__(self, gm, ruleset, seed):
        self.random, self.roller = random.Random(f"{ruleset} {seed}"), fated(seed)
        self.table = table = Table(gm, ruleset)
        self.levels, self.stays_put = RINGS[ruleset], seed % 2 == 0
        self.passed, self.waited, self.exposed = 0, 0, {name: Counter() for name in NAMES}
        for name in NAMES:
            table.add(name, con=self.random.randint(8, 24), save=self.random.randint(0, 9))
        table.add_map()
        table.share_map()
        for name, level, radius in zip(ZONES, self.levels, RADII, strict=True):
            revealed = "level" if name != "Yard" else ""
            table.add_zone(name, level, centre=(0, 0), radius=radius, revealed=revealed)
        table.place((250, 0))
        self.harms = HARM[table.scene.rules.mechanic]

    def choices(self):
        choose, table = self.random.choice, self.table
        name = choose(NAMES)
        who = table.who(*self.random.sample(NAMES, self.random.randint(1, 3)))
        spot = choose(SPOTS), 0
        yield from [Put(who, Spot(table.map, spot)), Wait(choose([7, 12, HOUR, DAY + 5]))] * 2
        yield Spend((Group(who, choose([2 * DAY, 7 * DAY]), rest="night"),))
        yield SetClock(self.random.randrange(30 * DAY))
        yield Treat(who, cure=True, levels=2, removes="half")
        yield Hit(who, "4d6")
        yield Correct(table.ids[name], dead=True)
        for one in table.world.party:
            if one.dead:
                yield from [Correct(one.id, numbers=dict.fromkeys(self.harms, 0), dead=False)] * 3
        if table.world.campaign.until:
            yield from [Continue()] * 10 + [DropPlans()]
        if not self.stays_put:
            yield Spend((Group(who, choose([5, 30 * MINUTE]), choose(self.levels)),))
            march = March(table.map, (table[name].spot.at, spot), choose([1, 30]))
            yield Spend((Group(table.who(name), march=march),))

    def step(self):
        """Returns the world as it was before the step."""
        table = self.table
        while True:
            before, action = table.world, self.random.choice(list(self.choices()))
            submission = Submission(table.id, table.gm, roller=self.roller)
            with suppress(RuleError):
                entry = play.perform(submission, action, hurried=self.random.random() < 0.3)
                break
        rounds = 0 if isinstance(action, SetClock) else entry.ended - entry.started
        is_new = isinstance(action, Spend) or not before.campaign.until
        self.passed, self.waited = self.passed + rounds, rounds + (0 if is_new else self.waited)
        deaths = dict(entry.events.filter(kind="death").values_list("character", "at"))
        for one in before.party:
            rings = [n for n, radius in enumerate(RADII) if one.spot.at[0] <= radius]
            if rings and rounds and not one.dead:
                self.exposed[one.name][rings[-1]] += deaths.get(one.id, entry.ended) - entry.started
        return before, action

    def harm(self, character):
        return sum(getattr(character, name) for name in self.harms)

    def is_sick(self, character):
        rules = self.table.scene.rules
        return not character.dead and bool(display_of(rules).status.narration(rules, character))


def check_result_line(game, before, action):
    parts = (part.partition(": ") for part in result_line(game.table.scene).split(" · ")[1:])
    told = {
        name: text for names, _, text in parts if "Still" not in names for name in names_in(names)
    }
    for now in game.table.world.party:
        was, text = before.characters[now.id], told.get(now.name, "")
        assert text.endswith("dies") == (now.dead and not was.dead), text
        assert not text.endswith(("recovers", "cured")) or not game.is_sick(now), text
        assert not text.endswith(("falls sick", "gets worse")) or game.is_sick(now), text
        if not isinstance(action, Correct):
            assert change_in(text) == game.harm(now) - game.harm(was), text


def change_in(text):
    def total(pattern):
        return sum(int(number.replace(",", "")) for number in re.findall(pattern, text))

    worse = total(r"−(\d+) Con") + total(r"\+([\d,]+) ")
    return worse - total(r"(\d+) Con healed") - total(r"−([\d,]+) (?:rad|exhaustion)")


def names_in(text):
    return re.findall("|".join(NAMES), text)


def check_dashboard(game):
    table = game.table
    page, rules = soup_of(table.client.get(table.url("dashboard"))), table.scene.rules
    for line in page.select(".news p"):
        for name in names_in(line.b.text):
            narration = display_of(rules).status.narration(rules, table[name])
            assert ("died." in line.text) == table[name].dead, line.text
            if "Creep" not in line.text and not table[name].dead and line.q:
                assert narration.news in line.text
    if page.select("#summary"):
        told = parse_span(page.select_one(".outcome h2").text.removeprefix("After "))
        assert -MINUTE < game.waited - told < (HOUR if told >= DAY else MINUTE)
    for line in page.select("#summary li"):
        character, story = table[line.b.text], line.text.lower()
        fates = re.findall(r"(died|revived) on day", story)
        assert (fates[-1:] == ["died"]) == character.dead, story
        turns = re.findall(
            r"(fell sick|got worse|exhausted|stage|recovered|cured|died|revived) on day", story
        )
        if turns and turns[-1] in ("recovered", "cured"):
            assert not game.is_sick(character), story


def check_recap(game):
    text = game.table.recap().partition("**The party now.**")[0]
    spent, fates, who = Counter(), {}, []
    for sentence in re.split(r"(?<=\.)\s+", text.replace("*", "")):
        if not re.match("(On the way, they|They) ", sentence):
            who = names_in(sentence)
        spans = re.findall(f"({SPAN}) (?:exposed at|at|in) ", sentence)
        for name in who:
            spent[name] += sum(map(parse_span, spans))
            fates[name] = [*fates.get(name, []), *re.findall("died|back to life", sentence)]
    assert "Yard" not in text
    for one in game.table.world.party:
        assert (fates[one.name][-1:] == ["died"]) == one.dead, text
        assert spent[one.name] <= game.passed, text
        if game.stays_put:
            exposed = game.exposed[one.name].total()
            assert 0.9 * exposed <= spent[one.name] <= exposed, text


def check_badge(game, name):
    table, character = game.table, game.table[name]
    badge = table.badge(name, undeveloped="")["record"]
    by_place = {row.name: sum(parse_span(span) for _, span in row.times) for row in badge.origins}
    assert sum(by_place.values()) <= game.passed
    assert sum(parse_span(span) for _, span in badge.total.times) <= game.passed
    for ring, rounds in game.exposed[name].items() if game.stays_put else ():
        assert 0.85 * rounds <= by_place.get(ZONES[ring], 0) <= rounds
    assert bool(badge.certificate) == character.dead
    assert (
        int(re.search(r"[\d,]+", badge.standing)[0].replace(",", "")) in character.numbers.values()
    )
    goes_on = [one for one in badge.sicknesses if one.outcome.endswith("not yet over.")]
    is_incubating = bool(getattr(character, "sickness", None))
    assert len(goes_on) == (game.is_sick(character) or is_incubating)
    for sickness in badge.sicknesses:
        for span in re.findall(f"after ({SPAN})", sickness.outcome):
            assert parse_span(span) <= game.passed


@pytest.mark.parametrize("ruleset", first_quick(list(RINGS)))
@pytest.mark.parametrize("seed", first_quick(range(6)))
def test_every_fact_that_is_told_agrees_with_the_state(gm, ruleset, seed):
    game = Game(gm, ruleset, seed)
    for number in range(1, STEPS + 1):
        check_result_line(game, *game.step())
        check_dashboard(game)
        if number % 11 == 0:
            check_recap(game)
            for name in NAMES:
                check_badge(game, name)
    assert game.passed
