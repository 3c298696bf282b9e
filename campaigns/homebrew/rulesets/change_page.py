"""This page moves a campaign to another ruleset of the same mechanic."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect

from campaigns.core.access import Request, campaign_as_gm, form_view
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.fields import NamedChoiceField
from campaigns.core.scene import Scene, rules_at, rulesets_for
from campaigns.core.views import render_for_gm
from campaigns.gear.presenters import misfit_warning
from campaigns.homebrew.rulesets.services import change_ruleset
from campaigns.models import Ruleset, User
from campaigns.party.sheets import sheets_warning
from rules.actions.correction import Replace
from rules.errors import RuleError


class RulesetChangeForm(forms.Form):
    """Once a ruleset is chosen, it asks about whatever is in use and has no match there."""

    def __init__(self, scene: Scene, gm: User, data: QueryDict | None) -> None:
        super().__init__(data)
        own = scene.campaign.ruleset_id
        others = rulesets_for(gm).filter(mechanic=scene.rules.mechanic)
        if scene.campaign.held_version_id:
            others |= Ruleset.objects.filter(pk=own)
        else:
            others = others.exclude(pk=own)
        self.fields["ruleset"] = NamedChoiceField(
            others, label="Move to", empty_label=None, initial=own
        )
        self.has_choices = others.exists()
        self.matched: dict[str, dict[str, str]] = {"levels": {}, "severities": {}}
        if target := others.filter(pk=(data or QueryDict()).get("ruleset", "")).first():
            self._match(scene, "levels", scene.world.levels_in_use(), target.version_id)
            self._match(scene, "severities", scene.world.severities_in_use(), target.version_id)

    def _match(self, scene: Scene, table: str, in_use: set[str], version_id: str) -> None:
        offered = getattr(rules_at(version_id), table)
        by_name = {new.name.casefold(): new.key for new in offered}
        for old in (old for old in getattr(scene.rules, table) if old.key in in_use):
            if old.name.casefold() in by_name:
                self.matched[table][old.key] = by_name[old.name.casefold()]
                continue
            self.fields[f"{table}:{old.key}"] = forms.ChoiceField(
                label=f"The {'level' if table == 'levels' else 'severity'} {old.name} becomes",
                choices=[("", "Choose…"), *((new.key, new.name) for new in offered)],
                error_messages=dict.fromkeys(
                    ("required", "invalid_choice"),
                    "It is in use, and nothing there has its name. Choose what it becomes.",
                ),
            )

    def replacement(self) -> Replace:
        for name, new in self.cleaned_data.items():
            table, _, old = name.partition(":")
            if old:
                self.matched[table][old] = new
        return Replace(self.matched["levels"], self.matched["severities"])


@form_view
def ruleset_change(request: Request, campaign_id: str) -> HttpResponse:
    scene = Scene(campaign_as_gm(request, campaign_id))
    form = RulesetChangeForm(scene, request.user, request.POST or None)
    if form.is_valid():
        target = form.cleaned_data["ruleset"]
        try:
            change_ruleset(Submission(campaign_id, request.user), target, form.replacement())
        except RuleError as error:
            form.add_error(None, str(error))
        else:
            misfits = misfit_warning(Scene(campaign_as_gm(request, campaign_id)))
            messages.success(request, f"{scene.campaign} now plays {target}. {misfits}".strip())
            warning = sheets_warning(scene.rules, rules_at(target.version_id))
            if warning and scene.world.with_offstage:
                messages.warning(request, warning)
            return redirect(scene.campaign)
    return render_for_gm(request, scene.campaign, "homebrew/ruleset_change.html", {"form": form})
