"""These choose and store the usernames, passwords and names of accounts."""

from collections.abc import Callable, Mapping
from ipaddress import IPv6Address, IPv6Network
from typing import Any

from axes.utils import reset
from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import BaseUserCreationForm
from django.db import IntegrityError, transaction
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.models import Link, Ruleset, User
from rules.errors import RuleError


class CredentialsForm(BaseUserCreationForm[User]):
    """It asks for a username and password, for a new account or the one given as `instance`."""

    class Meta:
        model = User
        fields = ("username",)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = ""
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""
        self.fields["password2"].label = "Password again"
        if self.instance.pk and self.instance.has_usable_password():
            self.fields["password1"].label = "New password"
            self.fields["password2"].label = "New password again"
        elif self.instance.pk:
            self.initial["username"] = ""

    def saved_by(self, save: Callable[["CredentialsForm"], User]) -> User | None:
        """Returns the account, or None if the form has errors to show."""
        try:
            return save(self) if self.is_valid() else None
        except RuleError as error:
            self.add_error(None, str(error))
            return None


class OwnAccountForm(CredentialsForm):
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ("username", "current")

    def __init__(self, request: HttpRequest, user: User, data: QueryDict | None) -> None:
        # A copy, because a refused form still writes to its instance.
        super().__init__(data, instance=User.objects.get(pk=user.pk))
        self.request = request
        self.known_as = user.username
        if not user.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> str:
        current: str = self.cleaned_data["current"]
        # Through authenticate, so that guesses here are throttled like those at sign-in.
        if not authenticate(self.request, username=self.known_as, password=current):
            raise forms.ValidationError("That is not your current password.")
        return current


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=40,
        required=False,
        help_text="Optional. It tells the GM who you are.",
        widget=forms.TextInput({"autocomplete": "given-name"}),
    )


def first_run_path() -> str | None:
    """Returns the link that creates the first account, for as long as there is none."""
    return None if User.objects.exists() else reverse("first-run", args=[_first_run_token()])


def is_first_run_token(token: str) -> bool:
    return constant_time_compare(token, _first_run_token()) and not User.objects.exists()


@transaction.atomic
def create_first_account(form: CredentialsForm) -> User:
    # With no user row to lock, two racing requests queue on the built-in rulesets.
    list(Ruleset.objects.select_for_update())
    if User.objects.exists():
        raise RuleError("The first account already exists. Sign in instead.")
    form.instance.is_staff = form.instance.is_superuser = True
    return form.save()


def save_credentials(form: CredentialsForm) -> User:
    """Gives an account, new or old, the username and password in a valid form."""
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
    """Returns the one name that wrong passwords count against, in whatever case it is typed."""
    return User.objects.spelling((credentials or request.POST).get("username") or "")


def address_of(request: HttpRequest) -> str:
    """Returns the one address that limits count against. Under IPv6 a visitor has a whole /64."""
    text: str = request.META.get("REMOTE_ADDR", "")
    try:
        address = IPv6Address(text)
    except ValueError:
        return text
    network = IPv6Network((int(address), 64), strict=False)
    return str(address.ipv4_mapped or network.network_address)


def _first_run_token() -> str:
    return salted_hmac("first-run", "", algorithm="sha256").hexdigest()[:32]
