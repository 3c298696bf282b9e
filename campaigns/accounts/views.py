"""Signing in, signing up, and one's own account."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.csrf import csrf_failure
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.accounts import services
from campaigns.accounts.forms import CredentialsForm, NameForm, OwnAccountForm
from campaigns.accounts.seats import run_alone
from campaigns.core.access import Request
from campaigns.models import User
from rules.errors import RuleError


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            no_accounts=not User.objects.exists(), open_signup=_signup_is_open(), **kwargs
        )


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=404)


def stale_page(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in renews the CSRF token, so the second of two taps that sign in is refused.
    It changes nothing, and is sent where the first went."""
    route = request.resolver_match.view_name if request.resolver_match else ""
    if request.user.is_authenticated and route in ("join", "invite", "reset"):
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
    if not services.is_first_run_token(token):
        return dead_link(request)
    form = CredentialsForm(request.POST or None)
    if form.is_valid():
        try:
            sign_in(request, services.create_first_account(form))
        except RuleError as error:
            form.add_error(None, str(error))
        else:
            return redirect("home")
    return render(request, "accounts/first_run.html", {"form": form})


@require_http_methods(["GET", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not _signup_is_open():
        raise Http404
    if request.user.is_authenticated:
        return redirect("home")
    form = CredentialsForm(request.POST or None)
    if user := _saved(form):
        sign_in(request, user)
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form})


@login_required
@require_http_methods(["GET", "POST"])
def account(request: Request) -> HttpResponse:
    form = OwnAccountForm(request, request.user, request.POST or None)
    if user := _saved(form):
        update_session_auth_hash(request, user)
        messages.success(request, f"Saved. You can sign in anywhere as {user.username}.")
        return redirect("home")
    naming = NameForm(initial={"name": request.user.first_name})
    return render(request, "accounts/account.html", {"form": form, "naming": naming})


@login_required
@require_POST
def rename(request: Request) -> HttpResponse:
    form = NameForm(request.POST)
    if form.is_valid():
        services.rename(request.user, form.cleaned_data["name"])
        messages.success(request, "Your name is saved.")
        return redirect("home")
    context = {"form": OwnAccountForm(request, request.user, None), "naming": form}
    return render(request, "accounts/account.html", context)


@login_required
@require_safe
def sign_out(request: Request) -> HttpResponse:
    return render(request, "accounts/sign_out.html", {"run_alone": run_alone(request.user)})


def _signup_is_open() -> bool:
    # The first account has to be the admin's.
    return settings.OPEN_SIGNUP and User.objects.exists()


def _saved(form: CredentialsForm) -> User | None:
    try:
        return services.save_credentials(form) if form.is_valid() else None
    except RuleError as error:
        form.add_error(None, str(error))
        return None
