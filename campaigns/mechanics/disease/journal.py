"""Words the disease mechanic's events, for the journal and the medical record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from campaigns.core.displays import RecordDisplay, SicknessChange
from campaigns.core.presenters.phrases import Phrase, Verdict, Working, severity_tag, time_text
from campaigns.core.presenters.wording import (
    RESTS,
    VERDICTS,
    Amount,
    Narration,
    Wording,
    check_phrase,
    dice_phrase,
    own_roll,
    saying,
    told_alike,
)
from campaigns.mechanics.grid.journal import (
    SETTLED,
    GridJournal,
    sickness_name,
    sickness_narration,
    turn_to,
)
from campaigns.mechanics.grid.status import folk_name
from rules.engine.events import Corrected, Event, Save
from rules.engine.state import Options
from rules.errors import RuleError
from rules.mechanics.disease import events, mutating
from rules.mechanics.disease.creep import creep_stage, mutations_due
from rules.mechanics.disease.play import TreatInjury
from rules.ruleset import CreepStage, Grade, Mutation, Ruleset
from rules.units.clock import format_clock

_NUMBER_NAMES = {"damage": "Con damage", "drain": "Con drain", "creep": "Creep"}


def _creep(rules: Ruleset, event: events.CreepGained) -> Phrase:
    earlier = f", after {event.earlier} earlier today" if event.earlier else ""
    return [f"Creep +{event.gained}", *dice_phrase(event.rolled), earlier]


def _creep_narration(stage: CreepStage) -> Narration:
    return Narration(f"reached the {stage.name} stage of Creep", stage.text)


def _stage_narration(rules: Ruleset, event: events.StageReached) -> Narration:
    for stage in rules.stages:
        if stage.multiple == event.multiple:
            return _creep_narration(stage)
    raise RuleError(f"{rules.name} has no stage of Creep at {event.multiple}×.")


def _due_text(grades: Sequence[Grade]) -> str:
    return f"a {grades[0]} mutation due" if len(grades) == 1 else f"{len(grades)} mutations due"


def _falling_due(rules: Ruleset, event: events.MutationsDue) -> Phrase:
    if len(event.grades) == 1:
        return [f"a {event.grades[0]} mutation is due"]
    return [f"{len(event.grades)} mutations are due"]


def _mutation_narration(mutation: Mutation) -> Narration:
    return Narration(f"gained the mutation “{mutation.name}”", mutation.description)


def _gained(rules: Ruleset, event: events.Mutated) -> str:
    return _mutation_narration(event.mutation).news


def _gains(rules: Ruleset, event: events.Mutated) -> str:
    return f"gains the mutation “{event.mutation.name}”"


def _look_and_effect(mutation: Mutation) -> Phrase:
    return [Working([mutation.description])] if mutation.description else []


def _mutated(rules: Ruleset, event: events.Mutated) -> Phrase:
    dice = dice_phrase(event.rolled) if event.rolled else []
    moved = ", the next row that they did not have" if event.is_next_row else ""
    return [_gains(rules, event), *dice, moved, *_look_and_effect(event.mutation)]


def _loses(rules: Ruleset, event: events.MutationLost) -> str:
    return f"loses the mutation “{event.name}”"


def _incubating(rules: Ruleset, event: events.Incubating) -> Phrase:
    onset = f" sickness sets in on {format_clock(event.due)}"
    return [severity_tag(rules, event.severity), onset, *dice_phrase(event.rolled)]


def _falls_ill(event: events.Onset) -> str:
    return "worsens to" if event.is_worse else "falls ill with"


def _fell_ill(event: events.Onset) -> str:
    return "worsened to" if event.is_worse else "fell ill with"


def _damaged(rules: Ruleset, event: events.ConDamaged) -> Phrase:
    drained = f", {event.drain} of it as drain" if event.drain else ""
    return [f"{event.points or 'no'} Con damage", *dice_phrase(event.rolled), drained]


def _restored(rules: Ruleset, event: events.Restored) -> Phrase:
    healed = f"{event.points or 'no'} {_NUMBER_NAMES[event.harm]} healed"
    return [healed, *dice_phrase(event.rolled)]


def _cured(rules: Ruleset, event: events.Cured) -> str:
    return "cured" if event.ill else ""


def _check_in_brief(rules: Ruleset, event: events.TreatInjuryChecked) -> str:
    """Says nothing of a healer from outside the party, whom the result line could not name."""
    return VERDICTS[event.result].text if event.who else ""


def _tended(rules: Ruleset, event: events.Tended) -> str:
    return f"+{event.ranks} on the next daily save"


def _con_healed(rules: Ruleset, total: int) -> str:
    return f"{total} Con healed"


class DiseaseJournal(GridJournal):
    wordings = (
        SETTLED,
        Wording(events.CreepGained, _creep, position="aside"),
        Wording(
            events.StageReached,
            lambda rules, e: [f"has {_stage_narration(rules, e).news}"],
            position="aside",
            narration=_stage_narration,
            milestone=lambda rules, e: _stage_narration(rules, e).news,
            is_a_step=True,
            told_openly=lambda rules, e: _stage_narration(rules, e).news,
        ),
        Wording(
            events.MutationsDue,
            _falling_due,
            position="aside",
            bears_on_waiting=True,
        ),
        Wording(
            events.Mutated,
            _mutated,
            lambda rules, e: [_gains(rules, e), *_look_and_effect(e.mutation)],
            position="opens",
            in_brief=_gains,
            narration=lambda _, e: _mutation_narration(e.mutation),
            milestone=_gained,
            seen_by_all=_gained,
            bears_on_waiting=True,
        ),
        Wording(
            events.MutationWaived,
            lambda _, e: [f"is spared a {e.grade} mutation"],
            position="opens",
            in_brief=lambda _, e: f"spared a {e.grade} mutation",
            bears_on_waiting=True,
        ),
        told_alike(
            events.MutationLost,
            lambda rules, e: [_loses(rules, e)],
            position="aside",
            in_brief=_loses,
            seen_by_all=lambda _, e: f"lost the mutation “{e.name}”",
        ),
        Wording(events.AlreadySick, lambda _, e: ["No new save: already as sick or sicker"]),
        Wording(
            events.DamageDelayed,
            lambda _, e: [f"damage comes on {format_clock(e.due)}", *dice_phrase(e.rolled)],
        ),
        Wording(events.Incubating, _incubating),
        Wording(
            events.Onset,
            lambda rules, e: [severity_tag(rules, e.severity), " sickness sets in"],
            lambda rules, e: [f"{_falls_ill(e)} {folk_name(rules, e.severity)}"],
            position="opens",
            in_brief=lambda _, e: "gets worse" if e.is_worse else "falls sick",
            narration=lambda rules, e: sickness_narration(rules, e.severity),
            milestone=lambda _, e: "got worse" if e.is_worse else "fell sick",
            seen_by_all=lambda rules, e: f"{_fell_ill(e)} {folk_name(rules, e.severity)}",
            told_openly=lambda rules, e: f"{_fell_ill(e)} {sickness_name(rules, e.severity)}",
        ),
        Wording(
            events.ConDamaged,
            _damaged,
            lambda _, e: [f"loses {e.points} Con"],
            amount=Amount(lambda e: e.points, lambda _, total: f"−{total} Con"),
        ),
        told_alike(
            events.Recovered,
            lambda _, e: [Verdict("recovers", good=True)],
            in_brief=saying("recovers"),
            milestone=saying("recovered"),
            seen_by_all=saying("recovered"),
        ),
        told_alike(
            events.Healed,
            lambda _, e: [f"{RESTS[e.rest]} heals {e.points or 'no'} Con"],
            position="opens",
            amount=Amount(lambda e: e.points, _con_healed),
        ),
        Wording(events.Curing, lambda _, e: [f"will be cured on {format_clock(e.due)}"]),
        Wording(
            events.Cured,
            lambda _, e: [Verdict("cured", good=True) if e.ill else "nothing to cure"],
            lambda _, e: [Verdict("feels better", good=True)],
            position="opens",
            in_brief=_cured,
            milestone=_cured,
            seen_by_all=saying("was cured"),
            told_openly=lambda _, e: "was cured" if e.ill else "",
        ),
        Wording(
            events.Restored,
            _restored,
            lambda _, e: [f"regains {e.points} Con"],
            amount=Amount(lambda e: 0 if e.harm == "creep" else e.points, _con_healed),
        ),
        Wording(
            events.TreatInjuryChecked,
            lambda _, e: [*check_phrase(e), " to treat"],
            own_roll,
            in_brief=_check_in_brief,
        ),
        Wording(events.Tended, lambda rules, e: [_tended(rules, e)], in_brief=_tended),
    )
    titles = {
        TreatInjury: "Treat Injury",
        mutating.RollMutation: "Roll a mutation",
        mutating.GiveMutation: "Choose a mutation",
        mutating.WaiveMutation: "Skip a mutation",
        mutating.DecideCrowdMutations: "Decide a crowd’s mutations",
    }
    roll_names = {
        "creep": "Creep",
        "damage": "Con damage",
        "healing": "Healing",
        "incubation": "Incubation",
        "mutation": "Mutation",
        "treat-injury": "Treat Injury",
    }
    corrected_names = _NUMBER_NAMES | {
        "sickness": "sickness",
        "incubating": "incubating",
        "due_in": "time to onset or next save",
        "passes": "passes in a row",
        "pending": "damage still to come",
    }

    def standing(self, numbers: Mapping[str, int]) -> str:
        return f"is now at Con {numbers['con']}"

    def narrations(self, rules: Ruleset, options: Options, character: Any) -> Iterator[Narration]:
        yield from super().narrations(rules, options, character)
        if stage := creep_stage(rules, options, character):
            yield _creep_narration(stage)
        yield from map(_mutation_narration, character.mutations)

    def waiting(self, rules: Ruleset, options: Options, character: Any) -> str:
        grades = [due.grade for due in mutations_due(rules, options, character)]
        return _due_text(grades) if grades else ""

    def corrected_value(self, rules: Ruleset, name: str, value: Any) -> str:
        if name == "sickness":
            return rules.severity(value).name
        return time_text(rules, value) if name == "due_in" else str(value)


class DiseaseRecord(RecordDisplay):
    course = (
        Save, events.Incubating, events.Onset, events.ConDamaged, events.Recovered, events.Curing,
        events.Cured, events.Healed, events.Restored, events.Tended,
    )  # fmt: skip
    lasting = (events.Mutated, events.MutationLost)

    def sickness_change(self, rules: Ruleset, event: Event) -> SicknessChange | None:
        if isinstance(event, events.Incubating | events.Onset):
            return turn_to(rules, event.severity)
        if isinstance(event, Corrected) and "sickness" in event.changes:
            return turn_to(rules, event.changes["sickness"][1])
        return SicknessChange(None) if isinstance(event, events.Recovered | events.Cured) else None
