"""These sign people in and up, and let them change their own account."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.csrf import csrf_failure
from django.views.decorators.http import require_http_methods

from campaigns.accounts.credentials import (
    CredentialsForm,
    NameForm,
    OwnAccountForm,
    create_first_account,
    is_first_run_token,
    save_credentials,
)
from campaigns.accounts.knocks import withdraw_everywhere
from campaigns.accounts.seats import run_alone
from campaigns.core.access import Request, form_view, get_view, post_view
from campaigns.models import User


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            no_accounts=not User.objects.exists(), open_signup=_signup_is_open(), **kwargs
        )

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        withdraw_everywhere(self.request)
        return super().form_valid(form)


def sign_in(request: HttpRequest, user: User) -> None:
    withdraw_everywhere(request)
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def choose_credentials(
    request: HttpRequest,
    save: Callable[[CredentialsForm], User],
    template: str,
    account: User | None = None,
) -> HttpResponse:
    form = CredentialsForm(request.POST or None, instance=account)
    if user := form.saved_by(save):
        # Also when already signed in as them, since the new password ends that session.
        sign_in(request, user)
        return redirect("home")
    return render(request, template, {"form": form})


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=404)


def stale_page(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Sends the second of two taps that sign in where the first went, and changes nothing.
    It was refused because signing in renews the CSRF token."""
    route = request.resolver_match.view_name if request.resolver_match else ""
    if request.user.is_authenticated and route in ("join", "invite", "reset", "code", "code-wait"):
        return redirect(request.path)
    if request.user.is_authenticated and route in ("login", "first-run", "sign-up"):
        return redirect(SignIn(request=request).get_success_url())
    return csrf_failure(request, reason)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME // timedelta(minutes=1)
    context = {"minutes": minutes, "tries": settings.AXES_FAILURE_LIMIT}
    return render(request, "accounts/locked_out.html", context, status=429)


@require_http_methods(["GET", "POST"])
def first_run(request: HttpRequest, token: str) -> HttpResponse:
    if not is_first_run_token(token):
        return dead_link(request)
    return choose_credentials(request, create_first_account, "accounts/first_run.html")


@require_http_methods(["GET", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not _signup_is_open():
        raise Http404
    if request.user.is_authenticated:
        return redirect("home")
    return choose_credentials(request, save_credentials, "accounts/sign_up.html")


@form_view
def account(request: Request) -> HttpResponse:
    form = OwnAccountForm(request, request.user, request.POST or None)
    if user := form.saved_by(save_credentials):
        update_session_auth_hash(request, user)
        messages.success(request, f"Saved. You can sign in anywhere as {user.username}.")
        return redirect("home")
    naming = NameForm(initial={"name": request.user.first_name})
    return render(request, "accounts/account.html", {"form": form, "naming": naming})


@post_view
def rename(request: Request) -> HttpResponse:
    form = NameForm(request.POST)
    if form.is_valid():
        User.objects.filter(pk=request.user.pk).update(first_name=form.cleaned_data["name"])
        messages.success(request, "Your name is saved.")
        return redirect("home")
    context = {"form": OwnAccountForm(request, request.user, None), "naming": form}
    return render(request, "accounts/account.html", context)


@get_view
def sign_out(request: Request) -> HttpResponse:
    return render(request, "accounts/sign_out.html", {"run_alone": run_alone(request.user)})


def _signup_is_open() -> bool:
    # The first account has to be the admin's.
    return settings.OPEN_SIGNUP and User.objects.exists()
