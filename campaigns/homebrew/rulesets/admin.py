"""The admin lists, edits, copies, imports and exports rulesets."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from campaigns.core.admin import require, visitor
from campaigns.core.displays import Blank
from campaigns.core.long_jobs import long_job
from campaigns.core.names import labels_of
from campaigns.core.registry import all_displays
from campaigns.core.scene import BUILT_INS_FIRST, rules_at
from campaigns.homebrew.admin import HomebrewAdmin, known_campaigns
from campaigns.homebrew.importing.preview import warnings_after
from campaigns.homebrew.rulebook import SampleForm, in_a_line
from campaigns.homebrew.rulesets.editor import Editor, StoredEditor
from campaigns.homebrew.rulesets.export import FORMATS, download
from campaigns.homebrew.rulesets.import_page import ImportEditor, SourceForm
from campaigns.homebrew.rulesets.services import (
    copy_ruleset,
    name_for,
    sheets_to_check,
    start_ruleset,
)
from campaigns.models import Ruleset
from rules.ruleset import Ruleset as Rules

CHANGE_PAGE = "admin:campaigns_ruleset_change"
LIST = "admin:campaigns_ruleset_changelist"


class RulesetAdmin(HomebrewAdmin):
    list_display = ("label", "kind", "sickness", "used_in", "saved")
    list_select_related = ("version",)
    search_fields = ("name",)
    ordering = (BUILT_INS_FIRST, "name")
    used_by = "campaign"

    @admin.display(description="version")
    def saved(self, ruleset: Ruleset) -> int:
        return ruleset.version.number

    def reasons_to_keep(self, obj: Ruleset) -> list[str]:
        campaigns = obj.campaign_set.order_by("name")
        return [f"The campaign {name_for(obj.owner, one)} is using it." for one in campaigns]

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        copy = guarded(require_POST(self.copy_view))
        start = guarded(require_POST(self.start_view))
        export = long_job("GET")(guarded(self.export_view))
        import_ = long_job("POST")(guarded(self.import_view))
        return [
            path("<str:object_id>/copy/", copy, name="campaigns_ruleset_copy"),
            path("start/<slug:blank>/", start, name="campaigns_ruleset_start"),
            path("import/", import_, name="campaigns_ruleset_import"),
            path(
                "<str:object_id>/export/<slug:extension>/", export, name="campaigns_ruleset_export"
            ),
            *super().get_urls(),
        ]

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Adding a ruleset is choosing what to start it from."""
        require(self.has_add_permission(request))
        rows = self.get_queryset(request)
        labels = labels_of(rows)
        originals = [
            (row, labels[row.pk], in_a_line(row), rules_at(row.version_id)) for row in rows
        ]
        title = "Choose what to start from"
        return self.page(
            request, "ruleset/choose.html", title=title, originals=originals, blanks=_blanks()
        )

    def change_view(  # type: ignore[override]  # An export is answered with a file.
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse | FileResponse:
        ruleset = self._visible(request, object_id)
        versions = ruleset.versions.defer("data").order_by("-number")
        start = get_object_or_404(versions, pk=request.GET.get("version", ruleset.version_id))
        posted = request.POST if request.method == "POST" else None
        editing = StoredEditor(ruleset, visitor(request), start.pk, posted)
        editing.editable = self.has_change_permission(request, ruleset)
        if posted is not None:
            before = rules_at(ruleset.version_id)
            require(editing.editable)
            if "based_on" in posted and "whole" not in posted:
                return _cut_short()
            if "export" in posted:
                if rules := editing.to_export():
                    return download(rules, visitor(request), request.POST["export"])
            elif "arrange" in posted:
                editing.arrange(request.POST["arrange"])
            elif editing.save():
                self._announce_save(request, ruleset, before)
                return redirect(CHANGE_PAGE, ruleset.pk)
            elif not editing.form.problems:
                messages.info(request, "Nothing had changed, so there was nothing to save.")
                return redirect(CHANGE_PAGE, ruleset.pk)
        return self._grid(
            request,
            editing,
            title=ruleset.name,
            original=ruleset,
            campaigns=known_campaigns(visitor(request)).filter(ruleset=ruleset).order_by("name"),
            versions=versions,
            formats=FORMATS,
            can_copy=self.has_add_permission(request),
            can_delete=self.has_delete_permission(request, ruleset),
        )

    def import_view(self, request: HttpRequest) -> HttpResponse:
        require(self.has_add_permission(request))
        if "cargo" in request.POST:
            if "whole" not in request.POST:
                return _cut_short()
            importing = ImportEditor.resumed(request.POST, visitor(request))
            if "arrange" in request.POST:
                importing.arrange(request.POST["arrange"])
            elif importing.save():
                messages.success(request, importing.outcome())
                for warning in warnings_after(importing.items):
                    messages.warning(request, warning)
                ruleset = importing.items[0]
                return redirect(CHANGE_PAGE, ruleset.row_id) if ruleset.wanted else redirect(LIST)
        else:
            sent = (request.POST, request.FILES) if request.method == "POST" else ()
            form = SourceForm(self.get_queryset(request), *sent)
            if not form.is_valid():
                return self.page(request, "ruleset/import.html", title="Import tables", form=form)
            importing = ImportEditor.of(form.found, visitor(request))
        return self._grid(request, importing, title="Check the import", preview=importing.preview())

    def export_view(self, request: HttpRequest, object_id: str, extension: str) -> FileResponse:
        ruleset = self._visible(request, object_id)
        return download(rules_at(ruleset.version_id), visitor(request), extension)

    def _grid(self, request: HttpRequest, editor: Editor, **context: Any) -> HttpResponse:
        sample = SampleForm(editor.playable, request.POST or request.GET)
        context |= {"editing": editor, "form": editor.form, "sample": sample, "heat": sample.heat()}
        # An earlier version that has only been opened is unsaved too, but cannot be lost.
        context["is_at_risk"] = editor.unsaved and request.method == "POST"
        return self.page(request, "ruleset/edit.html", mechanic=editor.draft.mechanic, **context)

    def copy_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        require(self.has_add_permission(request))
        return redirect(CHANGE_PAGE, self._copy(request, self._visible(request, object_id)).pk)

    def start_view(self, request: HttpRequest, blank: str) -> HttpResponse:
        require(self.has_add_permission(request))
        shape = _blanks().get(blank)
        if not shape:
            raise Http404
        started = start_ruleset(shape.rules, visitor(request))
        self.log_addition(request, started, "Started from a blank template.")
        return redirect(CHANGE_PAGE, started.pk)

    @admin.action(description="Copy as homebrew", permissions=["add"])
    def copy_selected(
        self, request: HttpRequest, queryset: QuerySet[Ruleset]
    ) -> HttpResponse | None:
        copies = [self._copy(request, original) for original in queryset]
        return redirect(CHANGE_PAGE, copies[0].pk) if len(copies) == 1 else None

    def _copy(self, request: HttpRequest, original: Ruleset) -> Ruleset:
        copy = copy_ruleset(original, visitor(request))
        self.log_addition(request, copy, f"Copied from {original}.")
        messages.success(request, f"Copied “{original}” as “{copy}”.")
        return copy

    def _announce_save(self, request: HttpRequest, ruleset: Ruleset, before: Rules) -> None:
        news = f"Saved as version {ruleset.version.number}."
        self.log_change(request, ruleset, news)
        is_held_back = ruleset.campaign_set.exclude(held_version=None).exists()
        when = "as soon as it fits their games" if is_held_back else "from now on"
        messages.success(request, f"{news} Campaigns on this ruleset use it {when}.")
        if warning := sheets_to_check(ruleset.pk, before, rules_at(ruleset.version_id)):
            messages.warning(request, warning)

    def _visible(self, request: HttpRequest, object_id: str) -> Ruleset:
        require(self.has_view_permission(request))
        ruleset: Ruleset = get_object_or_404(self.get_queryset(request), pk=object_id)
        return ruleset


def _cut_short() -> HttpResponse:
    """Refuses a form that lacks its last rows, which would otherwise count as removed."""
    text = "The page had not finished loading, so nothing was changed. Go back and try again."
    return HttpResponse(text, content_type="text/plain", status=400)


def _blanks() -> dict[str, Blank]:
    return {key: blank for one in all_displays() for key, blank in one.tables.blanks.items()}
