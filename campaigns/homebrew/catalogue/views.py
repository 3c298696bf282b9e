"""These pages list a campaign's spells and gear, and let a GM choose them."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaigns.core.access import Request, campaign_as_gm, campaign_as_member, form_view, get_view
from campaigns.core.forms.editing import EditForm
from campaigns.core.names import labels_of
from campaigns.core.scene import rules_at
from campaigns.core.secrets import PlayersScene
from campaigns.core.views import render_for_gm
from campaigns.homebrew.catalogue.cards import LEVELS, card, offer_note
from campaigns.homebrew.catalogue.services import available, set_ticks
from campaigns.models import Campaign, Gear, Membership, Spell
from rules.engine.loot import known_keys

CARDS_PER_PAGE = 48


_GONE = "Something that you ticked is no longer on offer. Check the list and save again."


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", max_length=200, required=False, widget=forms.SearchInput)
    level = forms.ChoiceField(choices=[("", "Any"), *LEVELS, ("gear", "Gear")], required=False)

    def matching(self, rows: list[Spell | Gear]) -> list[Spell | Gear]:
        """Returns the rows that hold every word, in any case and with either apostrophe."""
        if not self.is_valid():
            return []
        level = self.cleaned_data["level"]
        words = _folded(self.cleaned_data["q"]).split()
        rows = [row for row in rows if level in ("", str(getattr(row, "level", "gear")))]
        return [row for row in rows if not words or _holds(row, words)]


class ChooseForm(EditForm, forms.Form):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        self._rules = rules_at(campaign.version_id)
        self._offers = {"spells": available(Spell, campaign), "gear": available(Gear, campaign)}
        for name, rows in self._offers.items():
            self.fields[name] = forms.ModelMultipleChoiceField(
                rows, required=False, error_messages={"invalid_choice": _GONE}
            )
        spells = list(campaign.spells.values_list("pk", flat=True))
        gear = list(campaign.gear.values_list("pk", flat=True))
        self.start_from({"spells": spells, "gear": gear})

    def offers(self, name: str) -> list[tuple[str, str, str, bool]]:
        """Returns each row's id, its label, a note, and whether it is ticked."""
        ticked = set(self[name].value())
        rows: QuerySet[Any] = self._offers[name]
        labels = labels_of(rows)
        notes = {row.pk: offer_note(row, labels[row.pk], self._rules) for row in rows}
        return [(row.pk, labels[row.pk], notes[row.pk], row.pk in ticked) for row in rows]


def _holds(row: Spell | Gear, words: list[str]) -> bool:
    text = _folded(f"{row.name} {getattr(row, 'school', '')} {row.description} {row.source}")
    return all(word in text for word in words)


def _folded(text: str) -> str:
    return text.casefold().replace("’", "'")


@get_view
def catalogue(request: Request, campaign_id: str) -> HttpResponse:
    membership = campaign_as_member(request, campaign_id)
    campaign = membership.campaign
    spells = list(campaign.spells.order_by("level", "name", "pk"))
    gear = list(campaign.gear.order_by("name", "pk"))
    labels = labels_of(spells) | labels_of(gear)
    form = SearchForm(request.GET)
    page = _page(form.matching([*spells, *gear]), request.GET)
    is_gm = membership.role == Membership.Role.GM
    rules = rules_at(campaign.version_id)
    known = None if is_gm else known_keys(PlayersScene(campaign).world, hidden=campaign.hidden)
    context = {
        "campaign": campaign,
        "is_gm": is_gm,
        "form": form,
        "has_spells": bool(spells),
        "page": page,
        "cards": [replace(card(row, rules, known), name=labels[row.pk]) for row in page],
    }
    return render(request, "homebrew/catalogue.html", context)


@form_view
def choose(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    form = ChooseForm(campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        set_ticks(campaign.pk, form.ticks("spells"), form.ticks("gear"))
        messages.success(request, "Spells and gear saved.")
        return redirect("catalogue", campaign.pk)
    groups = {name: form.offers(name) for name in ("spells", "gear")}
    context = {"form": form, "groups": groups}
    return render_for_gm(request, campaign, "homebrew/choose.html", context)


def _page(rows: list[Spell | Gear], query: QueryDict) -> "Page[Spell | Gear]":
    """Returns the page asked for by number, or the one with the card to `show`, or `all`."""
    size = max(len(rows), 1) if query.get("page") == "all" else CARDS_PER_PAGE
    shown = next((at for at, row in enumerate(rows) if row.pk == query.get("show")), 0)
    return Paginator(rows, size).get_page(query.get("page", shown // size + 1))
