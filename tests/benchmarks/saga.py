"""Plays a long campaign, action by action, for six characters and a crowd of thirty."""

import random
from itertools import cycle

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.story.chapters import add_chapter_or_note
from rules.actions.health import Treat
from rules.actions.maps import RevealZone, ShareMap
from rules.actions.time import Group, Spend, Wait
from rules.space.maps import March
from rules.units.clock import DAY, HOUR
from tests.benchmarks.measure import party_of_six

ENTRIES_A_CHAPTER = 125
ENTRIES_A_NOTE = 20
NOTE = "The rain’s stopped, and the drovers want to be paid before they’ll go any further. " * 3


class Saga:
    """They walk among zones, are exposed, fall sick, rest and are cured. Nobody dies."""

    def __init__(self):
        self.table = table = party_of_six(con=40)
        self.chance = random.Random(1)
        self.heroes = table.who()
        table.add_crowd("Drover", 30, con=40, save=4)
        table.add_map()
        table.do(ShareMap(table.map, "Field", shared=True))
        for name, level, x in (("Ash Flats", "mild", 300), ("The Pit", "low", 600)):
            zone = table.add_zone(name, level, centre=(x, 300), radius=120)
            table.do(RevealZone(zone, name, "level"))
        self.at = (50, 300)
        table.place(self.at)
        self.actions = self._actions()

    def _actions(self):
        everyone = self.table.who()
        number = self.chance.randint
        for x in cycle((950, 50)):
            path = self.at, (x, number(250, 350))
            self.at = path[-1]
            yield Spend((Group(everyone, march=March(self.table.map, path, 30)),))
            yield Spend((Group(self.heroes[: number(1, 6)], number(5, 200), "moderate"),))
            yield Wait(number(1, 5) * HOUR)
            yield Spend((Group(everyone, number(5, 50), "low"),))
            yield Spend((Group(everyone, 8 * HOUR, rest="night"),))
            yield Spend((Group(self.heroes[number(0, 5) :], number(5, 200), "mild"),))
            yield Wait(DAY)
            yield Treat(everyone, cure=True, points=40)

    def act(self):
        play.perform(Submission(self.table.id, roller=self._roll), next(self.actions))

    def play(self, chapters):
        for chapter in range(chapters):
            self._write("chapter", f"Evening {chapter + 1}")
            for number in range(1, ENTRIES_A_CHAPTER + 1):
                self.act()
                if number % ENTRIES_A_NOTE == 0:
                    self._write(self.chance.choice(("public", "private")), NOTE)
        return self

    def _write(self, kind, text):
        add_chapter_or_note(Submission(self.table.id), kind, text)

    def _roll(self, _who, _purpose, sides):
        return self.chance.randint(1, sides)
