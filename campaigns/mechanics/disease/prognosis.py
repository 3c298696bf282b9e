"""What a sickness is likely to come to, in the GM's row."""

from functools import lru_cache

import msgspec
from msgspec import structs

from campaigns.core import scene as queries
from campaigns.core.presenters.odds import forecasting, percent
from campaigns.core.presenters.phrases import Phrase, Verdict
from campaigns.core.scene import Scene
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.patient import Patient
from rules.odds.base import Budget, Odds, OverBudgetError

STEPS_EACH = 5000


def prognosis(scene: Scene, character: DiseaseCharacter, budget: Budget) -> Phrase:
    # Odds that left out the damage about to be rolled would be too kind.
    is_mid_step = any(ask.who == character.id and not ask.test for ask in scene.owed)
    if not character.sickness or is_mid_step or budget.left < STEPS_EACH:
        return []
    with forecasting():
        odds, steps = _odds(scene.version_id, _all_that_matters(character))
        budget.spend(steps)
        return _phrase(odds, character) if odds else []
    return ["With rest alone: no odds"]


def _all_that_matters(character: DiseaseCharacter) -> bytes:
    """Without what has no bearing on a sickness, so that the same case is worked out once."""
    bare = structs.replace(
        character, day=None, stay=None, rest=None, walk=None, place=None, inside=[], warned=False
    )
    bare.creep, bare.last_rest, bare.symptoms = 0, None, None
    # When a save is due matters only if something else is to happen before or after it.
    is_timed = bare.pending or bare.cure_at is not None or any(item.until for item in bare.gear)
    if bare.sickness and not is_timed:
        bare.sickness = structs.replace(bare.sickness, due=0)
    return msgspec.msgpack.encode(bare)


@lru_cache(maxsize=256)
def _odds(version_id: str, encoded: bytes) -> tuple[Odds | None, int]:
    """With the steps that it took, so that a page is the same whatever is cached."""
    character, budget = msgspec.msgpack.decode(encoded, type=DiseaseCharacter), Budget(STEPS_EACH)
    try:
        odds = Patient(queries.rules_at(version_id), character, budget).odds([])
    except OverBudgetError:
        return None, STEPS_EACH
    return odds, STEPS_EACH - budget.left


def _phrase(odds: Odds, character: DiseaseCharacter) -> Phrase:
    death = f"{percent(odds.death)} chance of death"
    phrase: Phrase = [
        "With rest alone, this stay aside: " if character.unsettled else "With rest alone: ",
        Verdict(death, good=False) if odds.death >= 0.1 else death,
    ]
    if odds.mean >= 1:
        phrase.append(f", Con down to about {odds.mean:.0f}")
    return phrase
