"""The admin lists, edits and copies spells and gear."""

from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from campaigns.core.admin import visitor
from campaigns.core.long_jobs import long_job
from campaigns.homebrew.admin import HomebrewAdmin, known_campaigns
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.catalogue.admin_forms import GearForm, SpellForm, effect_choices
from campaigns.homebrew.catalogue.cards import card, gear_summary
from campaigns.homebrew.catalogue.import_page import import_view
from campaigns.models import Gear, Spell
from rules.homebrew.library import usual_ruleset
from rules.spells.effect import effect_named
from rules.spells.spell import duration_warning
from rules.units.words import listed


class KindFilter(admin.SimpleListFilter):
    title = "origin"
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("built-in", "Built-in"), ("homebrew", "Homebrew")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        kind = self.value()
        return queryset.filter(built_in__isnull=kind == "homebrew") if kind else queryset


class EffectFilter(admin.SimpleListFilter):
    title = parameter_name = "effect"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return effect_choices()

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(effect=self.value()) if self.value() else queryset


class CatalogueItemAdmin(HomebrewAdmin):
    change_form_template = "admin/campaigns/catalogue/edit.html"
    used_by = "campaigns"
    show_facets = admin.ShowFacets.NEVER

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        # Typed into the address, this would tell which built-ins other people's campaigns use.
        return not lookup.startswith("campaigns") and super().lookup_allowed(lookup, value, request)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        # A name may have either kind of apostrophe, so look for the parts around it.
        words = search_term.replace("’", " ").replace("'", " ")
        return super().get_search_results(request, queryset, words)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if "copy" not in request.GET:
            return {}
        original = get_object_or_404(self.get_queryset(request), pk=request.GET["copy"])
        return model_to_dict(services.copy_of(original, visitor(request)))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        row = self.get_object(request, object_id)
        reading = request.method != "POST" and self.has_view_permission(request, row)
        if not (row and reading) or self.has_change_permission(request, row):
            return super().change_view(request, object_id, form_url, extra_context)
        return self.page(
            request, "catalogue/read.html", title=row.name, original=row, card=card(row)
        )

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["card"] = card(context["adminform"].form.draft())
        context["show_save_and_add_another"] = False
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        author = visitor(request)
        if isinstance(obj, Spell):
            services.save_spell(obj, author)
            if warning := duration_warning(obj.rules):
                messages.warning(request, warning)
            return
        delays = services.save_gear(obj, author)
        known = set(known_campaigns(author).values_list("name", flat=True))
        for cause in sorted({delay.cause for delay in delays}):
            names = [one.campaign for one in delays if one.cause == cause]
            if not author.is_superuser:
                names = [name if name in known else "another GM’s campaign" for name in names]
                names = list(dict.fromkeys(names))
            messages.warning(
                request,
                f"Characters in {listed(names)} keep the old version while their campaign has "
                f"{cause}. The new one then reaches them by itself.",
            )

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        services.delete(obj)

    @admin.action(description="Copy as homebrew", permissions=["add"])
    def copy_selected(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        copies = []
        for original in queryset:
            copy = services.copy_of(original, visitor(request))
            self.save_model(request, copy, None, change=False)
            self.log_addition(request, copy, f"Copied from {original}.")
            copies.append(copy)
        page = f"admin:campaigns_{self.opts.model_name}_change"
        messages.success(request, f"Made {listed([f'“{copy}”' for copy in copies])}.")
        return redirect(page, copies[0].pk) if len(copies) == 1 else None


def _section(title: str | None, fields: str) -> Any:
    return title, {"fields": fields.split()}


class SpellAdmin(CatalogueItemAdmin):
    form = SpellForm
    list_display = ("label", "level", "school", "does", "sickness", "kind", "used_in")
    list_filter = (KindFilter, "mechanic", EffectFilter, "level", "school")
    search_fields = ("name", "school", "description", "source")
    ordering = ("level", "name")
    fieldsets = (
        _section(None, "name mechanic level school"),
        _section(
            "What the app does",
            "effect radius radiation per_slot other_damage other_type half_on_save "
            "levels any_cause strength reminder",
        ),
        _section("Casting", "casting_time range components duration ritual concentration"),
        _section("Text", "description source"),
    )

    def get_urls(self) -> list[URLPattern]:
        view = long_job("POST")(self.admin_site.admin_view(partial(import_view, self)))
        return [path("import/", view, name="campaigns_spell_import"), *super().get_urls()]

    @admin.display(description="effect", ordering="effect")
    def does(self, row: Spell) -> str:
        return effect_named(row.effect).label


class GearAdmin(CatalogueItemAdmin):
    form = GearForm
    list_display = ("label", "does", "doses", "sickness", "kind", "used_in")
    list_filter = (KindFilter, "mechanic")
    search_fields = ("name", "description", "source")
    ordering = ("name", "mechanic")
    fieldsets = (
        _section(None, "name mechanic doses suit cells"),
        _section(
            "While it is worn, or a dose lasts",
            "save_bonus advantage immunity reduction resistance geiger dosimeter lasts",
        ),
        _section(
            "When it is used",
            "levels any_cause cures cure_delay heals_damage heals_drain heals_creep removes purges",
        ),
        _section("If it is radioactive", "strength radius taken_in"),
        _section("Text", "description source"),
    )

    @admin.display(description="effect")
    def does(self, row: Gear) -> str:
        return gear_summary(row.rules, usual_ruleset(row.mechanic))
