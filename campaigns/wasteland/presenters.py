"""Words a wasteland's dilemma, and says where it falls short of what was asked."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.functional import cached_property

from campaigns.core.caching import digest
from campaigns.core.presenters.cautions import disruptions
from campaigns.core.presenters.odds import assumptions, percent
from campaigns.core.presenters.phrases import Phrase, grouped_by, named
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.wasteland.dilemma import LEAST_DETOUR, SAMPLE_PARTY, Wasteland, Wish, party_of
from rules.actions.maps import Put
from rules.engine.character import Character
from rules.engine.play import rehearse
from rules.mechanics.registry import mechanic_of
from rules.odds.base import any_death
from rules.routes.planner import Route
from rules.units.clock import format_rough


@dataclass(frozen=True)
class WastelandPreview:
    wasteland: Wasteland
    wish: Wish
    scene: Scene

    @cached_property
    def through(self) -> str:
        return self._told(self.wasteland.through)

    @cached_property
    def around(self) -> str:
        return self._told(self.wasteland.around)

    @property
    def worst_hit(self) -> Phrase:
        """Returns the odds of whoever fares worst on the way through."""
        route = self.wasteland.through
        if not (route.odds and route.exposed):
            return []
        rules = self.wasteland.blueprint.rules
        worst = self._worst(route)
        who = "Each character" if worst == self.wasteland.party and worst[1:] else named(worst)
        return [f"{who}: ", *display_of(rules).odds.summary(rules, route.odds[worst[0].id])]

    @property
    def digest(self) -> str:
        """Returns what tells whether the GM is keeping what they were shown."""
        return digest((self.wasteland.adventure, self.through, self.around, self.upsets))

    @property
    def put(self) -> Put:
        """Returns what starts the party here."""
        wasteland = self.wasteland
        return Put(tuple(one.id for one in wasteland.party), wasteland.adventure.places[0].spot)

    @cached_property
    def upsets(self) -> list[str]:
        """Tells of the journeys that starting here would end."""
        if not any(one.plan or one.crossing for one in self.wasteland.party):
            return []
        events = rehearse(self.wasteland.world, self.scene.rules, self.put).events
        return disruptions(self.scene, events)

    @property
    def is_for_a_sample(self) -> bool:
        return not party_of(self.scene.world)

    @property
    def basis(self) -> str:
        """Says whose odds these are, and what they were held to."""
        wasteland = self.wasteland
        rules = wasteland.blueprint.rules
        sentences = [f"For {named(wasteland.party)} as they are now, on foot."]
        if self.is_for_a_sample:
            sample = f"a sample party of {len(SAMPLE_PARTY)} on foot"
            sentences = [f"For {sample}, since there is no party yet."]
        if carried := [one for one in wasteland.party if one.id in wasteland.through.march.carried]:
            sentences.append(f"The others carry {named(carried)}.")
        if wasteland.band:
            aim = display_of(rules).odds.band_text(rules, wasteland.band)
            sentences.append(f"{self.wish.harshness.capitalize()} means {aim}.")
        return " ".join(sentences)

    @property
    def method(self) -> str:
        """Says how the odds were worked out, as Routes does."""
        rules = self.wasteland.blueprint.rules
        odds = self.wasteland.through.odds
        notes = display_of(rules).odds.route_notes(self.wasteland.party)
        return " ".join([assumptions(rules, odds.values()), *notes]) if odds else ""

    @property
    def shortfalls(self) -> Iterator[str]:
        wasteland = self.wasteland
        band = wasteland.band
        asked = f"No {self.wish.harshness} {self.wish.size} was found for this party and ruleset"
        if not band:
            yield "These rules have no stages, so the dose cannot be held to a band."
        elif wasteland.danger is None:
            yield f"{asked}: even a short crossing takes too many rolls to have odds."
        elif band.miss(wasteland.danger):
            kind = "deadlier" if wasteland.danger > band.high else "safer"
            yield f"{asked}. This is the nearest, and it is {kind} than you asked."
        if wasteland.around.exposed:
            yield "No way is clean, because the party takes radiation along with it."
        if wasteland.around.rounds < LEAST_DETOUR * wasteland.through.rounds:
            yield "At this party’s speed, the way round takes less than half as long again."

    def _told(self, route: Route) -> str:
        """Words a way with the figures that Routes gives for it."""
        rules = self.wasteland.blueprint.rules
        parts = [format_rough(route.rounds)]
        death = any_death(route.odds.values())
        if not route.exposed:
            parts.append("clean")
            if death > 1e-9:
                parts.append(f"but {percent(death)} that someone dies of earlier exposure")
        elif not route.odds:
            parts.append(f"exposed for {format_rough(route.exposed)}")
        else:
            worst = self._worst(route)
            harm = display_of(rules).odds.harm_text(rules, route.odds[worst[0].id])
            if death > 1e-9 or not harm:
                parts.append(f"{percent(death)} that someone dies")
            if harm and len(self.wasteland.party) > 1:
                harm += " each" if worst == self.wasteland.party else " for the worst hit"
            parts.append(harm if death < 0.5 else "")
        return ", ".join(filter(None, parts))

    def _worst(self, route: Route) -> list[Character]:
        cost = mechanic_of(self.wasteland.blueprint.rules).odds.cost
        party = self.wasteland.party
        return max(
            grouped_by(party, lambda one: route.odds[one.id]).values(),
            key=lambda alike: (route.odds[alike[0].id].death, cost(route.odds[alike[0].id])),
        )
