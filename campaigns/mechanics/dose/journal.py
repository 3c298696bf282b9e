"""Words the dose mechanic's events, for the journal and the medical record."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from campaigns.core.displays import AmountTaken, JournalDisplay, RecordDisplay, SicknessChange
from campaigns.core.presenters.phrases import Phrase, Reminder, Tag, Working, joined, signed
from campaigns.core.presenters.wording import (
    Amount,
    Narration,
    Wording,
    dice_phrase,
    saying,
    told_alike,
)
from campaigns.mechanics.dose import words
from rules.engine.events import Event, SpellSave
from rules.engine.state import Options
from rules.mechanics.dose import events
from rules.mechanics.dose.character import DoseCharacter
from rules.mechanics.dose.ruleset import dose_rules
from rules.ruleset import Ruleset
from rules.units.clock import plural
from rules.units.words import listed

_CAUSES = {"rest": "rest", "time": "time clear of radiation", "medicine": "treatment"}


_GAIN: Amount[Any] = Amount(lambda e: e.amount, lambda rules, n: f"+{words.amount_text(rules, n)}")
_LOSS: Amount[Any] = Amount(lambda e: e.amount, lambda rules, n: f"−{words.amount_text(rules, n)}")
_HIT_POINTS: Amount[Any] = Amount(lambda e: e.hit_points, lambda _, n: f"−{plural(n, 'hit point')}")


def _gained(rules: Ruleset, event: events.Gained) -> Phrase:
    level = dose_rules(rules).level(event.level)
    result = words.gain_text(rules, event.amount)
    if level.at_least and not event.first:
        total = words.amount_text(rules, event.numbers["dose"])
        result = f"rises to {total}" if event.amount else f"stays at {total}"
    if event.ticks > 1:
        result = f"{plural(event.ticks, 'dose')}: {result}"
    if event.first:
        result = f"instant dose: {result}"
    working: Phrase = [level.name, *dice_phrase(event.rolled, rules)]
    if event.halved:
        working.append(", halved")
    if event.stopped:
        working.append(f", less {event.stopped:,} for protection")
    times = event.ticks if event.amount else 0
    return [result, *_reminders(rules, {event.level: times}), Working(working)]


def _reminders(rules: Ruleset, harmful: Mapping[str, int]) -> Phrase:
    reminders: Phrase = []
    for level in dose_rules(rules).levels:
        if level.reminder and (times := harmful.get(level.key)):
            reminders.append(Reminder(level.reminder + (f" (×{times:,})" if times > 1 else "")))
    return reminders


def _stage_reminders(rules: Ruleset, numbers: Iterable[int]) -> Phrase:
    # Stages that share a reminder give it once.
    texts = (dose_rules(rules).stages[number - 1].reminder for number in numbers)
    return [Reminder(text) for text in dict.fromkeys(texts)]


def _hit_points_lost(hit_points: int) -> str:
    return f"loses {plural(hit_points, 'hit point')}"


def _run(rules: Ruleset, run: events.RunOfTicks) -> Phrase:
    rules = dose_rules(rules)
    counts = []
    if run.saves:
        failed = f"{run.failed:,}" if run.failed else "none"
        counts.append(f"{plural(run.saves, 'save')}, {failed} failed")
    if run.firsts:
        counts.append(plural(run.firsts, "instant dose"))
    if run.ticks:
        counts.append(plural(run.ticks, "dose"))
    parts = [f"{listed(counts)}: {words.gain_text(rules, run.amount)}"] if counts else []
    if run.shed:
        parts.append(f"recovers {words.amount_text(rules, run.shed)}")
    phrase: Phrase = ["; ".join(parts)]
    if run.stage is not None:
        phrase += [" → ", words.stage_tag(rules, run.stage)]
    if run.hit_points:
        phrase.append(f" · {_hit_points_lost(run.hit_points)}")
    phrase += _reminders(rules, run.harmful) + _stage_reminders(rules, run.reminded)
    names = [level.name for level in rules.levels if level.key in run.harmful]
    working = [f"at {listed(names)}"] if names else []
    if run.numbers["dose"] != run.amount:
        working.append(f"now {words.amount_text(rules, run.numbers['dose'])}")
    return [*phrase, Working([", ".join(working)])] if working else phrase


def _dosed(rules: Ruleset, event: events.Dosed) -> Phrase:
    parts: list[Phrase] = []
    if event.other:
        parts.append([f"{event.other} {event.other_type}".strip() + " damage"])
    if event.dealt or not event.other:
        gain = words.gain_text(rules, event.amount)
        parts.append([f"{gain} at once" if event.amount else "no dose"])
    phrase = joined(parts, " and ")
    if event.amount != event.dealt:
        phrase.append(Working([f"{event.dealt:,} dealt, {event.defence or 'protected'}"]))
    return phrase


def _shed(rules: Ruleset, event: events.Shed) -> Phrase:
    text = f"{_CAUSES[event.cause]} removes {words.amount_text(rules, event.amount or 'no')}"
    return [text, *(dice_phrase(event.rolled) if event.rolled else [])]


def _dosimeter_reading(rules: Ruleset, event: events.Metered) -> Phrase:
    return [f"the dosimeter reads {words.amount_text(rules, event.numbers['dose'])}"]


def _stage_changed(rules: Ruleset, event: events.StageChanged) -> Phrase:
    if event.stage != event.earlier:
        return [words.stage_tag(dose_rules(rules), event.stage)]
    return [f"{signed(-event.lost)} on saves" if event.lost else "no penalty on saves"]


def _worsened(rules: Ruleset, event: events.Worsened) -> Phrase:
    stage = dose_rules(rules).stage_numbered(event.stage)
    if stage and stage.text and event.stage != event.earlier:
        return ["feels worse", Working([stage.text])]
    return ["feels weaker"]


def _grew_worse(rules: Ruleset, event: events.Worsened) -> str:
    stage = dose_rules(rules).stage_numbered(event.stage)
    return f"reached the “{stage.name}” stage" if stage else "grew weaker"


def _mended(rules: Ruleset, event: events.Eased) -> str:
    return "grew stronger" if event.stage or event.lost else "recovered"


def _narration(rules: Ruleset, event: events.Worsened) -> Narration | None:
    stage = dose_rules(rules).stage_numbered(event.stage)
    return words.stage_narration(stage) if stage and event.stage != event.earlier else None


def _stage_in_brief(rules: Ruleset, event: events.StageChanged) -> str:
    is_new = event.stage != event.earlier
    return words.stage_tag(dose_rules(rules), event.stage).text if is_new else ""


class DoseJournal(JournalDisplay):
    wordings = (
        Wording(events.Gained, _gained, amount=_GAIN),
        Wording(
            events.Hurt,
            lambda _, e: [_hit_points_lost(e.hit_points)],
            position="aside",
            amount=_HIT_POINTS,
        ),
        Wording(
            events.Reminded, lambda rules, e: _stage_reminders(rules, [e.stage]), position="aside"
        ),
        Wording(
            events.Dosed,
            _dosed,
            position="opens",
            continues=(SpellSave,),
            told_openly=lambda _, e: "took a sudden dose" if e.amount else "",
            amount=_GAIN,
        ),
        Wording(events.Shed, _shed, position="opens", amount=_LOSS),
        Wording(events.RunOfTicks, _run, position="opens", sums_up=True),
        told_alike(events.Metered, _dosimeter_reading, position="opens"),
        Wording(
            events.Worsened,
            _stage_changed,
            _worsened,
            in_brief=_stage_in_brief,
            narration=_narration,
            milestone=_grew_worse,
            is_a_step=True,
            seen_by_all=saying("grew weaker"),
            told_openly=_grew_worse,
        ),
        Wording(
            events.Eased,
            _stage_changed,
            lambda _, e: ["feels better"],
            in_brief=_stage_in_brief,
            milestone=_mended,
            is_a_step=True,
            seen_by_all=_mended,
        ),
    )
    roll_names = {"dose": "Gain", "medicine": "What the medicine removes", "hit": "One-off dose"}
    corrected_names = {"dose": "Dose", "rises": "Rises in difficulty"}
    columns = {"Dose": "dose"}

    def standing(self, numbers: Mapping[str, int]) -> str:
        return "feels different"

    def narrations(
        self, rules: Ruleset, options: Options, character: DoseCharacter
    ) -> Iterator[Narration]:
        if stage := dose_rules(rules).stage_of(character.stats, character.dose):
            yield words.stage_narration(stage)

    def hit_title(self, rules: Ruleset, dice: str) -> str:
        return f"A dose of {words.amount_text(rules, rules.name_dice(dice))}"


class DoseRecord(RecordDisplay):
    course = (events.Worsened, events.Eased)
    measures_everything = True

    def sickness_change(self, rules: Ruleset, event: Event) -> SicknessChange | None:
        if not isinstance(event, events.StageChanged):
            return None
        if event.stage:
            return SicknessChange(words.stage_tag(dose_rules(rules), event.stage))
        return SicknessChange(Tag("Weakened", 1) if event.lost else None)

    def amount_taken(self, rules: Ruleset, event: Event) -> AmountTaken | None:
        if isinstance(event, events.Gained):
            return AmountTaken(event.amount, event.level)
        return AmountTaken(event.amount) if isinstance(event, events.Dosed) else None

    def amount_text(self, rules: Ruleset, amount: int) -> str:
        return words.amount_text(rules, amount)
