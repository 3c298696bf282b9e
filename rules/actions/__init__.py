"""Every action that the engine can play."""

from rules.actions.casting import Cast, DismissFoes, EndSpell, TakeDamage
from rules.actions.correction import Correct
from rules.actions.gear import DropGear, GiveGear, RefitGear, TreatInjury, UseGear, WearGear
from rules.actions.health import Hit, Treat
from rules.actions.places import (
    DeleteMap,
    DeleteZone,
    EnterZone,
    Put,
    RevealZone,
    SaveMap,
    SaveZones,
    ShareMap,
)
from rules.actions.replacing import Replace
from rules.actions.roster import AddCharacter, EditStats, SetOptions, SetPresence
from rules.actions.time import Continue, DropPlans, Enter, Leave, SetClock, Settle, Spend, Wait

Action = (
    Spend | Wait | Continue | DropPlans | Enter | Leave | Settle | SetClock
    | Hit | Treat | Correct
    | AddCharacter | EditStats | SetPresence | SetOptions | Replace
    | SaveMap | ShareMap | DeleteMap | SaveZones | RevealZone | DeleteZone | Put | EnterZone
    | Cast | EndSpell | TakeDamage | DismissFoes
    | GiveGear | DropGear | WearGear | UseGear | RefitGear | TreatInjury
)  # fmt: skip
