"""Takes a posted form to its service, once."""

import hashlib
from dataclasses import dataclass

from django.http import QueryDict

from campaigns.access import Request
from campaigns.forms.base import Command
from campaigns.queries import Scene
from campaigns.services.store import RepeatError, Submission
from rules.errors import RuleError

NOTHING_NEW = 204
REFUSED = 422
_NOT_CONTENT = {"csrfmiddlewaretoken", "journal_who", "journal_before"}


@dataclass(frozen=True)
class Result:
    done: bool
    form: Command | None = None
    message: str | None = None


def submit(request: Request, scene: Scene, form_class: type[Command], **fixed: str) -> Result:
    """`fixed` holds values that the sender has no say in."""
    given = request.POST.copy()
    given.update(request.GET)
    for name, value in fixed.items():
        given[name] = value
    submission = Submission(scene.campaign.pk, request.user, _receipt_key(request, given))
    form, refusal = None, None
    try:
        form = form_class(scene, given, bound=True)
        if form.is_valid():
            return Result(True, form, form.submit(submission))
    except RepeatError:
        pass
    except RuleError as error:
        refusal = str(error)
        if form is not None:
            form.refuse(error)
    # The first of two taps may be the very reason why the second looks wrong.
    if submission.is_repeat:
        return Result(True, message="Already done.")
    return Result(False, form, refusal or _first_error(form))


def _receipt_key(request: Request, given: QueryDict) -> str:
    """The page's key and what was sent with it, so that only a true repeat is taken for one."""
    content = sorted(item for item in given.lists() if item[0] not in _NOT_CONTENT)
    return hashlib.sha256(repr((request.user.pk, request.path, content)).encode()).hexdigest()[:32]


def _first_error(form: Command | None) -> str:
    return next((str(errors[0]) for errors in form.errors.values()), "") if form is not None else ""
