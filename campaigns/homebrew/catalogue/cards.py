"""Shows spells and gear as cards, each with a line on what the app does with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.text import capfirst
from msgspec import structs

from campaigns import models
from campaigns.core.presenters.markdown import render_markdown
from campaigns.core.presenters.phrases import signed, span_text
from campaigns.core.registry import display_named
from rules.gear import Gear
from rules.homebrew.library import built_in
from rules.spells.spell import HIGHEST_SLOT, Spell
from rules.units.clock import plural
from rules.units.words import listed, nth_mildest, ordinal

_WAYS = {"ingested": "swallowed", "inhaled": "breathed in", "injury": "lodged in a wound"}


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


def card(row: models.Spell | models.Gear, *, discreet: bool = False) -> Card:
    """Returns its card. A `discreet` one does not say that gear is radioactive."""
    text = render_markdown(row.description)
    if isinstance(row, models.Gear):
        kind = plural(row.doses, "dose") if row.doses else "Worn or held"
        marks = ["Radioactive cells"] if row.cells else []
        if row.suit:
            kind = "Worn in place of any other suit"
        gear = structs.replace(row.rules, strength=0) if discreet else row.rules
        summary = gear_summary(gear, row.mechanic)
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
        summary=spell_summary(row.rules),
        source=row.source,
    )


def offer_note(row: models.Spell | models.Gear, label: str) -> str:
    """Says what a row does, and where it comes from unless its label does."""
    origin = "built-in" if row.built_in else row.source
    if isinstance(row, models.Spell):
        about = spell_subtitle(row)
    else:
        about = gear_summary(row.rules, row.mechanic)
        if row.made_for:
            origin = f"built-in, made for {listed([built_in(key).name for key in row.made_for])}"
    return about if origin in label else f"{about} · {origin}"


def level_name(level: int) -> str:
    return f"{ordinal(level)} level" if level else "Cantrip"


def spell_subtitle(row: models.Spell) -> str:
    return " · ".join(filter(None, (level_name(row.level), row.school)))


def spell_summary(spell: Spell) -> str:
    return spell.behaviour.summary(spell)


def gear_summary(gear: Gear, mechanic: str) -> str:
    protection = listed(list(_protections(gear)))
    if protection and gear.doses and gear.lasts:
        protection += f" for {span_text(gear.lasts)}"
    own = display_named(mechanic).forms.gear_summary(gear)
    purge = "purges whatever has been taken in" if gear.purges else ""
    line = "; ".join(filter(None, (protection, *own, purge, _radioactivity(gear))))
    return capfirst(line or "no effect on the rules")


def _radioactivity(gear: Gear) -> str:
    if not gear.strength:
        return ""
    if gear.taken_in:
        reach = f"for {span_text(gear.lasts or '1')} once {_WAYS[gear.taken_in]}"
    else:
        reach = f"within {gear.radius:,} feet" if gear.radius else "to whoever holds it"
    return f"radioactive at the {nth_mildest(gear.strength)} level, {reach}"


def _protections(gear: Gear) -> Iterator[str]:
    edges = [signed(gear.save_bonus)] if gear.save_bonus else []
    if gear.advantage:
        edges.append("advantage")
    if edges:
        yield f"{listed(edges)} on radiation saves"
    if gear.immunity:
        levels = "mildest level" if gear.immunity == 1 else f"{gear.immunity} mildest levels"
        yield f"immunity to the {levels}"
    if gear.reduction:
        yield f"{gear.reduction:,} off every gain"
    if gear.resistance:
        yield f"{gear.resistance}% resistance"
    if gear.dosimeter:
        yield "the count on its wearer’s sheet, even in a hidden campaign"
    if gear.geiger:
        yield "a Geiger counter’s needle on the holder’s sheet"


LEVELS = [(level, level_name(level)) for level in range(HIGHEST_SLOT + 1)]
