"""The stretches of the journal that chapters mark off."""

from dataclasses import dataclass

from django.db.models import Max, Min, Q, QuerySet

from campaigns import models
from campaigns.core.scene import Scene

WHOLE = "all"
OPENING = "opening"


@dataclass(frozen=True)
class Chapter:
    """From one heading to the next. With neither, it is the whole journal."""

    id: str
    title: str
    heading: models.Passage | None = None
    next_heading: models.Passage | None = None

    @property
    def after(self) -> int:
        """The number of the last entry before it."""
        return self.heading.after if self.heading else 0

    def last(self, scene: Scene) -> int:
        """The number of its last entry in force."""
        cursor = scene.campaign.cursor
        return min(cursor, self.next_heading.after) if self.next_heading else cursor

    def entries(self, scene: Scene) -> QuerySet[models.Entry]:
        return scene.campaign.entries.filter(number__gt=self.after, number__lte=self.last(scene))

    def times(self, scene: Scene) -> tuple[int, int]:
        """Returns the earliest and the latest, since the clock can be set back."""
        # The last entry may be paused at a secret time, so the scene's clock stands for it.
        earlier = self.entries(scene).filter(number__lt=scene.campaign.cursor)
        # A campaign that opens by setting its clock begins at that time.
        opening = scene.campaign.entries.filter(number=1, undone=False, action__do="set-clock")
        first = clock_after(scene, self.after or int(opening.exists()))
        ends = earlier.aggregate(
            least=Min("ended", default=first), most=Max("ended", default=first)
        )
        times = first, clock_after(scene, self.last(scene)), *ends.values()
        return min(times), max(times)

    def passages(self, scene: Scene) -> QuerySet[models.Passage]:
        """With its own heading."""
        found = scene.campaign.passages.all()
        if self.heading:
            found = found.exclude(_before(self.heading))
        return found.filter(_before(self.next_heading)) if self.next_heading else found


def chapters_of(campaign: models.Campaign) -> dict[str, Chapter]:
    """By id. The whole journal comes first, and the latest chapter last."""
    headings = list(campaign.passages.filter(kind=models.Passage.Kind.CHAPTER))
    chapters = [Chapter(WHOLE, "The whole campaign")]
    if headings and headings[0].after:
        chapters.append(Chapter(OPENING, "Before the first chapter", None, headings[0]))
    following = [*headings[1:], None]
    for number, (heading, next_heading) in enumerate(zip(headings, following, strict=False), 1):
        chapters.append(Chapter(heading.pk, f"Chapter {number}: {heading}", heading, next_heading))
    return {chapter.id: chapter for chapter in chapters}


def clock_after(scene: Scene, number: int) -> int:
    """The time at which the entry with that number left the game."""
    return clocks_after(scene, {number})[number]


def clocks_after(scene: Scene, numbers: set[int]) -> dict[int, int]:
    cursor = scene.campaign.cursor
    earlier = scene.campaign.entries.filter(number__in=[n for n in numbers if 0 < n < cursor])
    ended = dict(earlier.values_list("number", "ended"))
    return {n: scene.clock if n >= cursor else ended.get(n, 0) for n in numbers}


def _before(passage: models.Passage) -> Q:
    return Q(after__lt=passage.after) | Q(after=passage.after, order__lt=passage.order)
