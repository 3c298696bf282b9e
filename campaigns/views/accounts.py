from typing import Any

from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaigns.forms.accounts import NewAccountForm
from campaigns.models import User
from campaigns.services import accounts
from rules.errors import RuleError


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(no_accounts=not User.objects.exists(), **kwargs)


@require_http_methods(["GET", "POST"])
def first_run(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_first_run_token(token):
        return render(request, "accounts/dead_link.html", status=404)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        try:
            login(request, accounts.create_first_account(form))
        except RuleError as error:
            form.add_error(None, str(error))
        else:
            return redirect("home")
    return render(request, "accounts/first_run.html", {"form": form})
