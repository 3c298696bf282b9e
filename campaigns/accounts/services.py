from collections.abc import Mapping

from axes.utils import reset
from django.contrib.auth.forms import BaseUserCreationForm
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.models import Link, Ruleset, User, random_id
from campaigns.models.accounts import GUEST
from rules.errors import RuleError


def first_run_path() -> str | None:
    """The link that creates the first account, for as long as there is none."""
    return None if User.objects.exists() else reverse("first-run", args=[_first_run_token()])


def is_first_run_token(token: str) -> bool:
    return constant_time_compare(token, _first_run_token()) and not User.objects.exists()


@transaction.atomic
def create_first_account(form: BaseUserCreationForm[User]) -> User:
    # With no user row to lock, two racing requests queue on the built-in rulesets.
    list(Ruleset.objects.select_for_update())
    if User.objects.exists():
        raise RuleError("The first account already exists. Sign in instead.")
    form.instance.is_staff = form.instance.is_superuser = True
    return form.save()


def create_guest(name: str) -> User:
    """An account with no password, which lives in one browser until it is given one."""
    return User.objects.create_user(GUEST + random_id()[:8], first_name=name, runs_games=False)


def rename(user: User, name: str) -> None:
    User.objects.filter(pk=user.pk).update(first_name=name)


def save_credentials(form: BaseUserCreationForm[User]) -> User:
    """Give an account, new or old, the username and password in a valid form."""
    user = form.save(commit=False)
    try:
        with transaction.atomic():
            user.save(update_fields=["username", "password"] if user.pk else None)
            after_new_password(user)
    except IntegrityError:
        raise RuleError("Someone has just taken that username. Choose another.") from None
    return user


def after_new_password(user: User) -> None:
    reset(username=user.username)
    Link.objects.filter(kind=Link.Kind.RESET, account=user, used=None).delete()


def username_tried(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Wrong passwords count against one name, in whatever case it is typed."""
    return User.objects.spelling((credentials or request.POST).get("username") or "")


def _first_run_token() -> str:
    return salted_hmac("first-run", "", algorithm="sha256").hexdigest()[:32]
