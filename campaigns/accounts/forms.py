from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, QueryDict

from campaigns.models import User


class CredentialsForm(BaseUserCreationForm[User]):
    """A username and password, for a new account or the one given as `instance`."""

    class Meta:
        model = User
        fields = ("username",)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.fields["username"].help_text = ""
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""
        self.fields["password2"].label = "Password again"
        if self.instance.pk:
            self._word_for(self.instance)

    def _word_for(self, account: User) -> None:
        if account.has_usable_password():
            self.fields["password1"].label = "New password"
            self.fields["password2"].label = "New password again"
        else:
            self.initial["username"] = ""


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
        self.request, self.known_as = request, user.username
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
        label_suffix="",
        max_length=40,
        required=False,
        help_text="Optional. It tells the GM who you are.",
        widget=forms.TextInput({"autocomplete": "given-name"}),
    )
