"""Shows spells and gear as cards, each with a line on what the app does with it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.text import capfirst
from msgspec import structs

from campaigns import models
from campaigns.core.presenters.loot import radioactive
from campaigns.core.presenters.markdown import render_markdown
from campaigns.core.presenters.phrases import signed, span_text
from campaigns.core.presenters.wording import WAYS_IN
from campaigns.core.registry import display_of
from rules.gear import Gear
from rules.homebrew.library import built_in, usual_ruleset
from rules.ruleset import Ruleset
from rules.spells.spell import HIGHEST_SLOT, Spell
from rules.units.clock import plural
from rules.units.words import listed, ordinal


@dataclass(frozen=True)
class Card:
    kind: str
    id: str
    name: str
    badge: str
    subtitle: str
    marks: list[str]
    facts: list[tuple[str, str]]
    description: SafeString
    summary: str
    source: str


def card(
    row: models.Spell | models.Gear,
    rules: Ruleset | None = None,
    known: Collection[str] | None = None,
) -> Card:
    """Returns its card, with the level names of `rules` or else of a built-in ruleset.

    Given the keys that are `known` to players, it calls no other gear radioactive. Nor does it
    then say of any that it has no effect, which might be false."""
    rules = rules or usual_ruleset(row.mechanic)
    text = render_markdown(row.description)
    if isinstance(row, models.Gear):
        kind = plural(row.doses, "dose") if row.doses else "Worn or held"
        marks = ["Radioactive cells"] if row.cells else []
        if row.suit:
            kind = "Worn in place of any other suit"
        is_told = known is None or row.pk in known
        gear = row.rules if is_told else structs.replace(row.rules, strength=0)
        summary = gear_summary(gear, rules) if known is None else _effects(gear, rules)
        return Card("gear", row.pk, row.name, "", kind, marks, [], text, summary, row.source)
    facts = {
        "Casting time": row.casting_time,
        "Range": row.range,
        "Components": row.components,
        "Duration": row.duration,
    }
    return Card(
        kind="spell",
        id=row.pk,
        name=row.name,
        badge=str(row.level),
        subtitle=spell_subtitle(row),
        marks=[mark.capitalize() for mark in ("ritual", "concentration") if getattr(row, mark)],
        facts=[(label, value) for label, value in facts.items() if value],
        description=text,
        summary=spell_summary(row.rules, rules),
        source=row.source,
    )


def offer_note(row: models.Spell | models.Gear, label: str, rules: Ruleset) -> str:
    """Says what a row does, and where it comes from unless its label does."""
    origin = "built-in" if row.built_in else row.source
    if isinstance(row, models.Spell):
        about = spell_subtitle(row)
    else:
        about = gear_summary(row.rules, rules)
        if row.made_for:
            origin = f"built-in, made for {listed([built_in(key).name for key in row.made_for])}"
    return about if origin in label else f"{about} · {origin}"


def level_name(level: int) -> str:
    return f"{ordinal(level)} level" if level else "Cantrip"


def spell_subtitle(row: models.Spell) -> str:
    return " · ".join(filter(None, (level_name(row.level), row.school)))


def spell_summary(spell: Spell, rules: Ruleset) -> str:
    summary = spell.behaviour.summary(spell)
    has_level = "strength" in spell.behaviour.parameters
    return f"{summary} ({rules.area_level(spell.strength).name})" if has_level else summary


def gear_summary(gear: Gear, rules: Ruleset) -> str:
    return _effects(gear, rules) or "No effect on the rules"


def _effects(gear: Gear, rules: Ruleset) -> str:
    protection = listed(list(_protections(gear, rules)))
    if protection and gear.doses and gear.lasts:
        protection += f" for {span_text(gear.lasts)}"
    own = display_of(rules).forms.gear_summary(gear)
    purge = "purges anything radioactive in the body" if gear.purges else ""
    line = "; ".join(filter(None, (protection, *own, purge, _radioactivity(gear, rules))))
    return capfirst(line)


def _radioactivity(gear: Gear, rules: Ruleset) -> str:
    if not gear.strength:
        return ""
    if gear.taken_in:
        reach = f"for {span_text(gear.lasts or '1')} once {WAYS_IN[gear.taken_in]}"
    else:
        reach = f"within {gear.radius:,} feet" if gear.radius else "to whoever holds it"
    return f"{radioactive(rules.source_level(gear.strength).name)} {reach}"


def _protections(gear: Gear, rules: Ruleset) -> Iterator[str]:
    edges = [signed(gear.save_bonus)] if gear.save_bonus else []
    if gear.advantage:
        edges.append("advantage")
    if edges:
        yield f"{listed(edges)} on radiation saves"
    if gear.immunity:
        highest = (rules.area_level(gear.immunity).name, rules.source_level(gear.immunity).name)
        yield f"immunity up to {listed(list(dict.fromkeys(highest)))}"
    if gear.reduction:
        yield f"{gear.reduction:,} off each dose of radiation"
    if gear.resistance:
        yield f"{gear.resistance}% resistance"
    if gear.dosimeter:
        yield "the count on its wearer’s sheet, even in a hidden campaign"
    if gear.geiger:
        yield "a Geiger counter’s needle on the holder’s sheet"


LEVELS = [(level, level_name(level)) for level in range(HIGHEST_SLOT + 1)]
