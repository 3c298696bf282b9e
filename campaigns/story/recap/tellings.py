"""Keeps each chapter as it was last told, so that a recap tells only what has changed since.

A stored telling is used only under a digest of all that it was made from, so none is invalidated.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from django.db import OperationalError
from django.utils.functional import cached_property
from msgspec import Struct

from campaigns.core.caching import digest
from campaigns.core.commit.transactions import locked
from campaigns.core.secrets import PlayersScene
from campaigns.models import ToldChapter
from campaigns.story.edition import edition
from campaigns.story.known_names import KnownNames, Lookups
from campaigns.story.recap.days import Telling, tell
from campaigns.story.recap.scope import Span
from rules.errors import RuleError


class Stretch(NamedTuple):
    """A stretch is told by itself. Its `breaks` number the entries that its notes follow."""

    span: Span
    breaks: list[int]


class _Kept(Struct):
    telling: Telling
    party: list[str]
    """Nobody who has joined since can be in it."""
    lookups: Lookups


class Tellings:
    def __init__(self, scene: PlayersScene) -> None:
        self.scene = scene
        self._names = KnownNames(scene, scene.campaign.cursor)
        self._unsaved: list[tuple[ToldChapter, int]] = []

    def of(self, stretches: Sequence[Stretch]) -> Iterator[Telling]:
        """Yields the telling of each of these, which follow one another."""
        campaign = self.scene.campaign
        chapters = [stretch.span.chapter for stretch in stretches]
        rows = campaign.told_chapters.filter(after__range=(chapters[0].after, chapters[-1].after))
        stored = {row.after: row for row in rows}
        # Only the last entry in force can change, so each one vouches for all before it.
        ends = campaign.entries.filter(number__in={chapter.last for chapter in chapters})
        marks = {number: mark for number, *mark in ends.values_list("number", "pk", "played")}
        for (span, breaks), chapter in zip(stretches, chapters, strict=True):
            if chapter.last <= chapter.after:
                yield Telling([[] for _ in range(len(breaks) + 1)], [])
            elif span.times:
                yield tell(self.scene, span, breaks, self._names)
            else:
                yield self._kept(span, breaks, stored.get(chapter.after), marks.get(chapter.last))

    def save(self) -> None:
        """Stores what had to be told afresh. A snapshot can only read, so this follows it."""
        campaign = self.scene.campaign
        if not self._unsaved:
            return
        # A recap is only slower without them, so not even a full disk stops it.
        with suppress(OperationalError, RuleError), locked(campaign.pk):
            for row, last in self._unsaved:
                campaign.told_chapters.filter(after__gte=row.after, after__lt=last).delete()
            ToldChapter.objects.bulk_create(row for row, _ in self._unsaved)

    def _kept(
        self, span: Span, breaks: list[int], row: ToldChapter | None, mark: object
    ) -> Telling:
        scene = self.scene
        chapter = span.chapter
        is_paused = chapter.last == scene.campaign.cursor and scene.owed
        journal = chapter.last, mark, breaks, scene.withheld if is_paused else None
        if row and row.edition == edition():
            kept = msgspec.json.decode(row.told, type=_Kept)
            if row.digest == self._digest(journal, kept):
                return kept.telling
        self._names.lookups = Lookups()
        telling = tell(scene, span, breaks, self._names)
        kept = _Kept(telling, list(self._party), self._names.lookups)
        row = ToldChapter(
            campaign=scene.campaign,
            after=chapter.after,
            edition=edition(),
            digest=self._digest(journal, kept),
            told=msgspec.json.encode(kept).decode(),
        )
        self._unsaved.append((row, chapter.last))
        return telling

    def _digest(self, journal: object, kept: _Kept) -> str:
        party = [self._party.get(key) for key in kept.party]
        setting = self.scene.campaign.hidden, self.scene.rules.mechanic
        return digest((journal, setting, party, self._names.answers(kept.lookups)))

    @cached_property
    def _party(self) -> dict[str, object]:
        """Returns all that a telling reads of each character."""
        found: dict[str, object] = {}
        for one in self.scene.world.party:
            row = self.scene.rows.get(one.id)
            # The choice of events goes by the row, which may be ahead of what players know.
            unseen = (
                row
                and row.gms_own
                and (True, row.presence in ("archived", "offstage") and not row.dead)
            )
            found[one.id] = one.name, one.crowd, one.order, one.is_player_character, unseen
        return found
