"""What a recap may tell. In a hidden campaign, nothing else is even read."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from campaigns import models
from campaigns.core.presenters.events import wordings_under
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.journal.chronicle.facts import Doing, Fact
from campaigns.journal.chronicle.names import KnownNames
from campaigns.journal.chronicle.reading import Chronicle, of_selection
from campaigns.story.chapters import Chapter
from rules.actions.gear import PickUp, PutDown
from rules.actions.places import Detonate
from rules.dice.cup import D20S, NATURALS
from rules.engine.events import CounterPeaked, CounterWarned, GearUsed, Joined, SpellCast, TakenIn
from rules.engine.ledger import Convalescence, Journey, OrderedWalk, Stint

_TOLD_APART = (CounterPeaked.kind, CounterWarned.kind, SpellCast.kind)


@dataclass(frozen=True)
class Span:
    """A chapter, or as much of it as lies between two times."""

    chapter: Chapter
    times: tuple[int, int] | None = None

    def covered(self, scene: Scene) -> tuple[int, int]:
        """Returns its first and last times."""
        first, last = self.chapter.times(scene)
        if not self.times:
            return first, last
        start = max(first, self.times[0])
        return start, max(start, min(last, self.times[1]))

    def misses_chapter(self, scene: Scene) -> bool:
        if not self.times:
            return False
        first, last = self.chapter.times(scene)
        return self.times[1] < first or last < self.times[0]

    def events(self, scene: PlayersScene, found: QuerySet[models.Event]) -> QuerySet[models.Event]:
        numbers = self.chapter.after + 1, self.chapter.last(scene)
        found = found.filter(entry__campaign=scene.campaign.pk, entry__number__range=numbers)
        return found.filter(at__range=self.times) if self.times else found


def chronicle_of(scene: PlayersScene, span: Span, names: KnownNames) -> Chronicle:
    return of_selection(scene, _entries(scene, span), _events(scene, span), names, times=span.times)


def doings_in(chronicle: Chronicle) -> list[Fact[Doing]]:
    """A hidden campaign tells only what the player characters know that they did or saw."""
    scene = chronicle.scene
    players = {one.id for one in scene.world.party if one.is_player_character}

    def is_told(doing: Doing) -> bool:
        if isinstance(doing, Stint) and doing.undated:
            return False
        if isinstance(doing, PickUp | PutDown):
            return doing.holder in players
        if isinstance(doing, Journey | OrderedWalk | Convalescence) and players & set(doing.who):
            return True
        return isinstance(doing, Detonate) or not scene.campaign.hidden

    return [fact for fact in chronicle.doings if is_told(fact.what)]


def _events(scene: PlayersScene, span: Span) -> QuerySet[models.Event]:
    events, wordings = span.events(scene, models.Event.objects.all()), wordings_under(scene.rules)
    # The GM may be keeping them for later, out of the players' sight.
    events = events.exclude(
        kind=Joined.kind, character__gms_own=True, character__presence="archived"
    )
    seen = [*_TOLD_APART, *(one.event.kind for one in wordings if one.seen_by_all)]
    if not scene.campaign.hidden:
        openly = [one.event.kind for one in wordings if one.told_openly]
        # No player's sheet names what is inside one of the GM's own.
        events = events.exclude(kind=TakenIn.kind, character__gms_own=True)
        return events.filter(kind__in=[*seen, *openly, *D20S])
    thrown = Q(kind__in=D20S, entry__open_rolls=True, data__check__kept__in=NATURALS)
    # Under Roll the rest, the app rolls saves that no player was asked for.
    thrown &= Q(entry__hurried=False)
    events = events.filter(Q(felt=True, kind__in=seen) | thrown, character__foe=False)
    # What one of the GM's own does, as against what befalls them, may have been done in secret.
    events = events.exclude(kind__in=(SpellCast.kind, GearUsed.kind), character__gms_own=True)
    return events.exclude(entry=scene.withheld.entry, at__gt=scene.withheld.after)


def _entries(scene: PlayersScene, span: Span) -> QuerySet[models.Entry]:
    entries = span.chapter.entries(scene)
    if span.times:
        start, end = span.times
        entries = entries.filter(Q(started__gte=start) | Q(ended__gt=start), started__lte=end)
    if not scene.campaign.hidden:
        return entries
    public = Q(ledger__has_any_keys=("journeys", "ordered_walks", "convalescences"))
    public |= Q(action__do__in=("detonate", "pick-up", "put-down"))
    # How far a paused walk has come would give away the moment of the pause.
    return entries.filter(public).exclude(number=scene.campaign.cursor if scene.owed else 0)
