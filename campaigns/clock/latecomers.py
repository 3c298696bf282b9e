"""Tells what those who were revived, brought back or added since time stopped will do."""

from django.db.models import F, Q, Subquery
from django.utils.text import capfirst

from campaigns import models
from campaigns.core.presenters.phrases import grouped_by, grouped_by_crowd, name_of, named
from campaigns.core.scene import Scene
from rules.actions.roster import busy_groups
from rules.actions.time import SetClock, Spend
from rules.engine.character import Character
from rules.engine.events import Corrected, Joined, PresenceSet


def latecomers(scene: Scene) -> list[dict[str, object]]:
    """Returns a line for each. Only those who have nothing to do are given choices."""
    groups = busy_groups(scene.world)
    keys = _arrived(scene) if groups and not scene.owed else set()
    arrived = [one for one in scene.world.party if one.active and one.id in keys]
    choices = [_invitation(scene, group) for group in groups]
    found: list[dict[str, object]] = []
    for group in grouped_by_crowd(one for one in arrived if not one.plan):
        ids = [one.id for one in group]
        found.append({"text": f"{name_of(group)} would only wait.", "who": ids, "choices": choices})
    joined = grouped_by((one for one in arrived if one.plan), lambda one: _doing(scene, one))
    for doing, who in joined.items():
        found.append({"text": f"{named(who)} will {doing} too.", "choices": []})
    return found


def _arrived(scene: Scene) -> set[str]:
    """Returns their ids. It takes no query if the last action is the one that stopped."""
    last = scene.last_entry
    set_clock = SetClock.__struct_config__.tag
    if not last or (last.ended != last.started and last.action["do"] != set_clock):
        return set()
    in_force = scene.campaign.entries.filter(number__lte=scene.campaign.cursor)
    passed_time = ~Q(ended=F("started")) & ~Q(action__do=set_clock)
    running = in_force.filter(passed_time | Q(action__do=Spend.__struct_config__.tag))
    since = in_force.filter(number__gt=Subquery(running.order_by("-number").values("number")[:1]))
    came = Q(kind__in=(Joined.kind, PresenceSet.kind)) | Q(kind=Corrected.kind, data__revived=True)
    events = models.Event.objects.filter(came, entry__in=since)
    return set(events.values_list("character_id", flat=True))


def _doing(scene: Scene, character: Character) -> str:
    verb = "walk" if character.walk else "rest" if character.rest else "stay"
    return f"{verb} at {scene.rules.level(character.stay.level).name}" if character.stay else verb


def _invitation(scene: Scene, group: list[Character]) -> dict[str, str]:
    label = f"{capfirst(_doing(scene, group[0]))} with {name_of(grouped_by_crowd(group)[0])}"
    return {"label": label, "leader": group[0].id}
