"""Says what an import would do, for pages and commands, and reads the choices that come back."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from django.core import signing
from django.http import QueryDict

from campaigns import models
from campaigns.core.names import labels_of
from campaigns.gear.services import campaigns_holding
from campaigns.homebrew.catalogue.cards import level_name
from campaigns.homebrew.importing.items import Content, ImportItem, Row, Status, content_of
from campaigns.homebrew.rulesets.services import name_for
from rules.errors import RuleError
from rules.gear import Gear
from rules.homebrew import merging
from rules.ruleset import Ruleset
from rules.spells.spell import Spell
from rules.units.clock import plural
from rules.units.words import listed, listed_briefly

KEEP = "keep"
LEAVE = "leave"
HEADINGS: dict[Status, str] = {
    "different": "Different from what is here",
    "new": "New",
    "identical": "Identical, so skipped",
}
_PARTS = {
    "columns": "times",
    "bands": "damage bands",
    "dc_rise": "rise in difficulty",
    "save_style": "way of rolling",
}

S = TypeVar("S", bound=msgspec.Struct)
_SALT = "import-preview"


class UnseenError(RuleError):
    """The import would replace or duplicate something that its preview has not shown."""


@dataclass
class Line:
    number: int
    item: ImportItem
    facts: str
    effect: str
    differences: list[str]
    field: str
    options: list[tuple[str, str]]
    asks_level: bool
    level: int | None
    """This level has been filled in so far."""

    @property
    def name(self) -> str:
        return self.item.content.name

    @property
    def chosen(self) -> str:
        if self.item.is_optional and not self.item.wanted:
            return LEAVE
        return str(self.item.replaces.pk) if self.item.replaces else KEEP


def choice_field(number: int, item: ImportItem) -> str:
    """Names the field by the stored rows, so a choice counts only for what it was made about."""
    stored = [(row.pk, content_of(row)) for row in item.same_named]
    shown = [type(item.content).__name__, stored]
    return f"choice.{number}.{hashlib.sha256(msgspec.json.encode(shown)).hexdigest()[:12]}"


def lines(
    items: Sequence[ImportItem], viewer: models.User | None, unclear: Mapping[int, int | None] = {}
) -> list[Line]:
    """Returns a line for each item. With no viewer, every campaign is named."""
    # `unclear` numbers the spells whose level is to be asked, and gives any answer so far.
    users = _campaigns_using(
        {row for one in items if not one.identical for row in one.replaceable}, viewer
    )
    shown = [_line(number, item, users, unclear) for number, item in enumerate(items)]
    return sorted(shown, key=lambda line: not line.asks_level)


def grouped(shown: Sequence[Line]) -> list[tuple[Status, str, list[Line]]]:
    groups = [
        (status, heading, [line for line in shown if line.item.status == status])
        for status, heading in HEADINGS.items()
    ]
    return [group for group in groups if group[2]]


def as_text(items: Sequence[ImportItem], undecided: Collection[ImportItem] = ()) -> str:
    text = []
    for _, heading, group in grouped(lines(items, None)):
        text.append(f"{heading}:")
        for line in group:
            text.append(f"  {line.item.content.name} ({line.facts})")
            text += [f"    {sentence}" for sentence in line.differences]
            if line.item.same_named and line.item not in undecided:
                text.append(f"    Choice: {dict(line.options)[line.chosen]}")
    return "\n".join(text)


def tally(items: Sequence[ImportItem]) -> str:
    """An item that is kept beside another of its name counts as new."""
    wanted = [one for one in items if one.wanted]
    counts = Counter(
        "same" if one.identical else "over" if one.replaces else "new" for one in wanted
    )
    left_out = sum(one.is_optional and not one.wanted for one in items)
    ending = f", {left_out} left out" if left_out else ""
    return f"{counts['new']} new, {counts['over']} updated, {counts['same']} unchanged{ending}"


def spells_imported(items: Sequence[ImportItem]) -> str:
    return f"Imported {plural(sum(one.wanted for one in items), 'spell')}: {tally(items)}."


def warnings_after(items: Sequence[ImportItem]) -> list[str]:
    """Returns what to tell of the campaigns that use what an import has replaced."""
    return [*(one.warning for one in items if one.warning), *_delays(items)]


def _delays(items: Sequence[ImportItem]) -> list[str]:
    """Returns a warning for replaced gear that has yet to reach some of its holders."""
    names = [f"“{one.content.name}”" for one in items if one.delayed_by]
    if not names:
        return []
    causes = " or ".join(sorted({cause for one in items for cause in one.delayed_by}))
    return [
        f"Some who hold {listed_briefly(names)} keep the old version while their campaign has "
        f"{causes}. They then get the new one, with nothing for you to do."
    ]


def _line(
    number: int, item: ImportItem, users: dict[str, list[str]], unclear: Mapping[int, int | None]
) -> Line:
    content = item.content
    labels = labels_of(item.same_named)
    sentences = [_difference(item, row, labels[row.pk], users) for row in item.same_named]
    if item.same_named and item.name != content.name:
        sentences.append(f"If both are kept, this one becomes “{item.name}”.")
    if item.is_here_as:
        sentences.append(f"It is here as “{item.is_here_as}”.")
    options = _options(item, labels)
    return Line(
        number,
        item,
        facts=" · ".join(filter(None, _facts(content, has_level=number not in unclear))),
        effect=_effect(item),
        differences=sentences,
        field=choice_field(number, item) if options else "",
        options=options,
        asks_level=number in unclear,
        level=unclear.get(number),
    )


def _options(item: ImportItem, labels: Mapping[str, str]) -> list[tuple[str, str]]:
    if item.identical or not (item.same_named or item.is_optional):
        return []
    options = [(KEEP, "Keep both" if item.same_named else "Add it")]
    for row in item.replaceable:
        which = f"“{labels[row.pk]}”" if item.same_named[1:] else "yours"
        options.append((row.pk, f"Replace {which}"))
    return [*options, (LEAVE, "Leave it out")] if item.is_optional else options


def _facts(content: Content, *, has_level: bool) -> list[str]:
    if isinstance(content, Ruleset):
        return ["Ruleset", content.mechanic]
    if isinstance(content, Gear):
        return ["Gear", content.source]
    marks = [mark for mark in ("ritual", "concentration") if getattr(content, mark)]
    level = level_name(content.level) if has_level else "Level unclear"
    return [level, content.school, content.range, *marks, content.source]


def _effect(item: ImportItem) -> str:
    spell = item.content
    if not isinstance(spell, Spell) or spell.effect == "text" or item.identical:
        return ""
    is_guessed = item.merge in (merging.by_wording, merging.at_stored_level)
    return f"{'Suggested effect' if is_guessed else 'Effect'}: {spell.behaviour.summary(spell)}"


def _difference(item: ImportItem, row: Row, label: str, users: dict[str, list[str]]) -> str:
    stored = content_of(row)
    merged = item.over(row)
    fields = stored.__struct_fields__ if type(stored) is type(merged) else ("mechanic",)
    changed = [name for name in fields if getattr(stored, name) != getattr(merged, name)]
    if isinstance(stored, Spell):
        changed = ["effect" if name in merging.effect_fields() else name for name in changed]
    parts = listed([_PARTS.get(name, name.replace("_", " ")) for name in dict.fromkeys(changed)])
    whose = "Your" if row in item.own else "An admin’s"
    whose = "The built-in" if row.built_in else whose
    sentence = f"{whose} “{label}” " + (f"differs in {parts}." if parts else "is the same.")
    if row not in item.replaceable:
        return sentence
    changes = listed(users[row.pk]) or "no campaign"
    ending = "" if isinstance(row, models.Ruleset) else ", and cannot be undone"
    if isinstance(merged, Ruleset) and isinstance(item.content, Ruleset):
        is_kept = merged.mutations and not item.content.mutations
        ending = ", and keeps its mutations, as the import has none" if is_kept else ""
    return f"{sentence} Replacing it changes {changes}{ending}."


def _campaigns_using(rows: set[Row], viewer: models.User | None) -> dict[str, list[str]]:
    users: dict[str, list[str]] = defaultdict(list)
    if not rows:
        return users
    campaigns = models.Campaign.objects.order_by("name")
    owner = next(iter(rows)).owner_id
    pairs = [
        pair
        for link in ("ruleset", "spells", "gear")
        for pair in campaigns.filter(**{f"{link}__owner": owner}).values_list(link, "pk")
    ]
    # Gear stays with those who hold it after it is unticked.
    for row in (row for row in rows if isinstance(row, models.Gear)):
        pairs += [(row.pk, campaign.pk) for campaign in campaigns_holding(row)]
    using = campaigns.in_bulk({campaign_id for _, campaign_id in pairs})
    names = {key: name_for(viewer, campaign) for key, campaign in using.items()}
    for row_id, campaign_id in dict.fromkeys(pairs):
        name = names[campaign_id]
        # The campaigns that the viewer may not name are mentioned once.
        if name == using[campaign_id].name or name not in users[row_id]:
            users[row_id].append(name)
    return users


def take_choices(items: list[ImportItem], data: QueryDict) -> list[ImportItem]:
    """Returns those that need a choice and have none."""
    unseen = []
    for number, item in enumerate(items):
        if item.identical:
            continue
        options = {KEEP: None} | {row.pk: row for row in item.replaceable}
        choice = data.get(choice_field(number, item), "")
        if choice == LEAVE and item.is_optional:
            item.wanted = False
            item.replaces = None
        elif choice in options:
            item.replaces = options[choice]
        elif item.wanted and item.same_named:
            unseen.append(item)
    return unseen


def held_choices(data: QueryDict, shown: list[Line]) -> list[tuple[str, str]]:
    """Returns the posted choices that none of these lines will post again."""
    fields = {line.field for line in shown}
    return [
        (name, str(data[name]))
        for name in data
        if name.startswith("choice.") and name not in fields
    ]


def require_choices(items: list[ImportItem], data: QueryDict) -> None:
    if unseen := take_choices(items, data):
        more = f" and {len(unseen) - 1:,} more" if unseen[1:] else ""
        raise UnseenError(
            f"Check what is to become of “{unseen[0].content.name}”{more} below, and then go on. "
            "Something of that name is already here."
        )


def pack(read: msgspec.Struct) -> str:
    return signing.Signer(salt=_SALT).sign_object(msgspec.to_builtins(read), compress=True)


def unpack(text: str, shape: type[S]) -> S:
    try:
        return msgspec.convert(signing.Signer(salt=_SALT).unsign_object(text), shape)
    except (signing.BadSignature, msgspec.ValidationError) as error:
        raise RuleError("Part of the preview was lost. Read the file again.") from error
