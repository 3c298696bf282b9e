"""Carries out a form once, and renders the GM's pages."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import render

from campaigns.core.access import Request
from campaigns.core.commit.gear_updates import for_next_action
from campaigns.core.commit.transactions import RepeatError, Submission, attempted
from campaigns.core.forms.tools import Command
from campaigns.core.presenters.cautions import digests
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.models import Campaign, random_id
from rules.errors import RuleError

REFUSED = 422
ALREADY_DONE = "Already done: the earlier tap went through, so this one was not counted."
_VIEW = {"journal_who", "journal_before", "knocks_until", "party_on"}
_NOT_CONTENT = {"csrfmiddlewaretoken", "heard", *_VIEW}


@dataclass(frozen=True)
class Result:
    given: QueryDict
    done: bool = False
    message: str | None = None
    refusal: RuleError | None = None
    """This came from the rules, where the fields themselves were valid."""
    cautions: list[str] = field(default_factory=list)
    """Nothing was done, because the sender has yet to agree to these."""

    def redrawn(self, scene: Scene, form_class: type[Command]) -> Command | None:
        """Returns the form as it was sent, with its errors, fitted to the game as it now is."""
        if not form_class.offered(scene):
            return None
        try:
            form = form_class(scene, self.given, bound=True)
        except RuleError:
            return None
        if form.is_valid() and not self.cautions:
            form.refuse(self.refusal or RuleError(self.message or ""))
        return form


def submit(
    request: Request,
    campaign_id: str,
    form_class: type[Command],
    *,
    map_id: str = "",
    player_of: str = "",
) -> Result:
    """Carries out a form. `player_of` is the character from whose sheet a player sent it."""
    given = request.POST.copy()
    given.update(request.GET)
    if player_of:
        given["character"] = player_of
    submission = Submission(campaign_id, request.user, receipt_key(request, given), map_id=map_id)
    try:
        return _carry_out(submission, form_class, given, as_player=bool(player_of))
    except RepeatError:
        return Result(given, True, ALREADY_DONE)
    except RuleError as error:
        return Result(given, message=str(error), refusal=error)


@attempted
def _carry_out(
    submission: Submission, form_class: type[Command], given: QueryDict, *, as_player: bool
) -> Result:
    """Reads, checks and carries out the form against one state of the game."""
    scene = submission.scene
    scene = PlayersScene(scene.campaign) if as_player else for_next_action(scene)
    if not form_class.offered(scene):
        raise Http404
    form = form_class(scene, given, bound=True)
    if not form.is_valid():
        return Result(given, message=str(next(iter(form.errors.values()))[0]))
    if cautions := form.unheard():
        return Result(given, cautions=cautions)
    return Result(given, True, form.submit(submission))


def question(request: Request, cautions: list[str], agree: str) -> dict[str, Any]:
    """Returns what it takes to send the same form again, with its cautions acknowledged."""
    sent = [(n, value) for n, values in request.POST.lists() for value in values]
    fields = [(name, value) for name, value in sent if name not in _NOT_CONTENT - {"party_on"}]
    return {
        "cautions": cautions,
        "agree": agree,
        "url": request.get_full_path(),
        "fields": [*fields, ("heard", digests(cautions))],
    }


def receipt_key(request: Request, given: QueryDict) -> str:
    """Digests the page's key and what was sent, so that only a true repeat is taken for one."""
    content = sorted(item for item in given.lists() if item[0] not in _NOT_CONTENT)
    sent = request.user.pk, request.path, content if given.get("key") else random_id()
    return hashlib.sha256(repr(sent).encode()).hexdigest()[:32]


def render_for_gm(
    request: Request, campaign: Campaign, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """Renders one of a campaign's pages, with the GM's links at its head."""
    return render(request, template, context | {"campaign": campaign, "is_gm": True}, status=status)
