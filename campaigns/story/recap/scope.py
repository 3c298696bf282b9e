"""Decides what a recap may tell. In a hidden campaign, nothing else is even read."""

from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from campaigns import models
from campaigns.core.registry import wordings_under
from campaigns.core.secrets import PlayersScene
from campaigns.journal.chronicle import Activity, Chronicle, Fact
from campaigns.story.chapters import Chapter, clocks_after
from rules.actions.gear import PickUp, PutDown
from rules.actions.maps import Detonate
from rules.dice.cup import CHECKS, NATURALS
from rules.engine.events import CounterPeaked, CounterWarned, GearUsed, Joined, SpellCast, TakenIn
from rules.engine.ledger import Convalescence, Journey, OrderedWalk, Stint

NOTES_A_PAGE = 500
CHARACTERS_A_PAGE = 200_000
ENTRIES_A_PAGE = 10_000
_TOLD_APART = (CounterPeaked.kind, CounterWarned.kind, SpellCast.kind)


@dataclass(frozen=True)
class Span:
    """A span is a chapter, or as much of it as lies between two times."""

    chapter: Chapter
    times: tuple[int, int] | None = None

    def covered(self) -> tuple[int, int]:
        """Returns its first and last times."""
        first, last = self.chapter.times
        if not self.times:
            return first, last
        start = max(first, self.times[0])
        return start, max(start, min(last, self.times[1]))

    @property
    def misses_chapter(self) -> bool:
        if not self.times:
            return False
        first, last = self.chapter.times
        return self.times[1] < first or last < self.times[0]

    def public_chapters_and_notes(self, *deferred: str) -> list[models.Passage]:
        """Returns those in it, but for the start of its own chapter."""
        chapter = self.chapter
        found = list(self._public().defer(*deferred))
        if not self.times:
            return found
        start, end = self.times
        clocks = clocks_after(chapter.scene, {one.after for one in found})
        return [one for one in found if start <= clocks[one.after] <= end]

    def pages(self) -> list["Span"]:
        """Cuts it, at a note or a chapter's start, wherever it is too much for one page."""
        pages = []
        rest = self.chapter
        notes = 0
        characters = 0
        sizes = dict(self._public().values_list("pk", Length("text")))
        for one in self.public_chapters_and_notes("text"):
            is_long = one.is_chapter and not self.times and one.after - rest.after > ENTRIES_A_PAGE
            if is_long or notes == NOTES_A_PAGE or characters >= CHARACTERS_A_PAGE:
                pages.append(Span(replace(rest, next_start=one), self.times))
                rest = replace(rest, start=one)
                notes = 0
                characters = 0
            notes += 1
            characters += sizes[one.pk]
        return [*pages, Span(rest, self.times)]

    def _public(self) -> QuerySet[models.Passage]:
        found = self.chapter.chapters_and_notes()
        return found.exclude(kind=models.Passage.Kind.PRIVATE).exclude(pk=self.chapter.id)

    def events(self, found: QuerySet[models.Event]) -> QuerySet[models.Event]:
        campaign = self.chapter.scene.campaign
        numbers = self.chapter.after + 1, self.chapter.last
        found = found.filter(entry__campaign=campaign.pk, entry__number__range=numbers)
        return found.filter(at__range=self.times) if self.times else found


def activities_to_tell(chronicle: Chronicle) -> list[Fact[Activity]]:
    """Returns, in a hidden campaign, only what the player characters know they did or saw."""
    scene = chronicle.scene
    players = {one.id for one in scene.world.party if one.is_player_character}

    def is_told(activity: Activity) -> bool:
        if isinstance(activity, Stint) and activity.undated:
            return False
        if isinstance(activity, PickUp | PutDown):
            return activity.holder in players
        if isinstance(activity, Journey | OrderedWalk | Convalescence) and players & set(
            activity.who
        ):
            return True
        return isinstance(activity, Detonate) or not scene.campaign.hidden

    return [fact for fact in chronicle.activities if is_told(fact.what)]


def events_to_read(scene: PlayersScene, span: Span) -> QuerySet[models.Event]:
    events = span.events(models.Event.objects.all())
    wordings = wordings_under(scene.rules)
    # The GM may be keeping them for later, out of the players' sight.
    events = events.exclude(
        kind=Joined.kind,
        character__gms_own=True,
        character__presence__in=("archived", "offstage"),
        character__dead=False,
    )
    seen = [*_TOLD_APART, *(one.event.kind for one in wordings if one.seen_by_all)]
    if not scene.campaign.hidden:
        openly = [one.event.kind for one in wordings if one.told_openly]
        # No player's sheet names what is inside one of the GM's own.
        events = events.exclude(kind=TakenIn.kind, character__gms_own=True)
        return events.filter(kind__in=[*seen, *openly, *CHECKS])
    thrown = Q(kind__in=CHECKS, entry__open_rolls=True, data__check__kept__in=NATURALS)
    thrown &= Q(data__check__test__style__isnull=True)
    # Under Roll the rest, the app rolls saves that no player was asked for.
    thrown &= Q(entry__hurried=False)
    events = events.filter(Q(felt=True, kind__in=seen) | thrown, character__foe=False)
    # What one of the GM's own does, as against what befalls them, may have been done in secret.
    events = events.exclude(kind__in=(SpellCast.kind, GearUsed.kind), character__gms_own=True)
    return events.exclude(entry=scene.withheld.entry, at__gt=scene.withheld.after)


def entries_to_read(scene: PlayersScene, span: Span) -> QuerySet[models.Entry]:
    entries = span.chapter.entries()
    if span.times:
        start, end = span.times
        entries = entries.filter(Q(started__gte=start) | Q(ended__gt=start), started__lte=end)
    if not scene.campaign.hidden:
        return entries
    public = Q(ledger__has_any_keys=("journeys", "ordered_walks", "convalescences"))
    public |= Q(action__do__in=("detonate", "pick-up", "put-down"))
    # How far a paused walk has come would give away the moment of the pause.
    return entries.filter(public).exclude(number=scene.campaign.cursor if scene.owed else 0)
