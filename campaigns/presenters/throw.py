"""How a player's own roll has landed, with no more than they may know."""

from dataclasses import dataclass

from campaigns import models
from campaigns.core import scene as queries
from campaigns.core.presenters.phrases import Verdict
from campaigns.core.presenters.wording import VERDICTS, check_total, roll_name
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from rules.dice.cup import D20S, NATURALS
from rules.engine.events import D20Event


@dataclass(frozen=True)
class Throw:
    name: str
    total: str
    natural: int | None
    verdict: Verdict | None
    """None in the dark."""

    @property
    def text(self) -> str:
        return f"{self.name}: {self.total}" + (f", {self.verdict.text}" if self.verdict else "")


def last_throw(scene: PlayersScene, row: models.Character) -> Throw | None:
    rolls = scene.history(row, in_full=True).filter(kind__in=D20S)
    for version_id, event in history.read_with_versions(rolls[:1]):
        assert isinstance(event, D20Event)
        return Throw(
            name=roll_name(queries.rules_at(version_id), event.kind),
            total=check_total(event.check),
            natural=event.check.kept if event.check.kept in NATURALS else None,
            verdict=None if row.in_the_dark else VERDICTS[event.result],
        )
    return None
