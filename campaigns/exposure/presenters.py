"""What the clock would add for those who are in a stay or a zone until they leave."""

from collections import defaultdict
from collections.abc import Iterable

from campaigns.core.presenters.crowds import named
from campaigns.core.presenters.status import SPARED
from rules.engine.state import Character
from rules.space.surroundings import Surroundings, spared_by
from rules.units.words import listed


def staying_text(around: Surroundings, staying: list[Character]) -> str:
    exposed = [character for character in staying if around.levels(character)]
    adds = f"In radiation: {named(exposed)}. The clock adds to their stay." if exposed else ""
    return f"{adds} {spared_text(around, staying)}".strip()


def spared_text(around: Surroundings, staying: Iterable[Character]) -> str:
    """It is empty if all of them are exposed."""
    spared = defaultdict(list)
    for character in staying:
        if sparing := spared_by(around, character):
            spared[sparing].append(character)
    groups = [f"{named(who)} ({SPARED[sparing]})" for sparing, who in spared.items()]
    return f"Nothing is added for {listed(groups)}." if groups else ""
