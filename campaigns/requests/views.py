"""The page on which a player fills in their own numbers."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaigns.core.access import Request, character_as_player, or_waiting
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.snapshots import snapshot
from campaigns.core.submitting import REFUSED, submit
from campaigns.party.character_files import Reading, read_sent
from campaigns.requests.player_forms import OwnNumbersForm, as_filled_in
from rules.errors import RuleError


@login_required
@require_http_methods(["GET", "POST"])
@or_waiting
def own_numbers(request: Request, character_id: str) -> HttpResponse:
    row, result, reading = character_as_player(request, character_id), None, Reading()
    if "key" in request.POST:
        result = submit(request, row.campaign_id, OwnNumbersForm, player_of=row.pk)
        if result.done:
            return redirect(row)
    elif request.method == "POST":
        reading = read_sent(request)
    with snapshot():
        scene = PlayersScene(character_as_player(request, character_id).campaign)
        if result:
            form = result.redrawn(scene, OwnNumbersForm)
        else:
            form = _filled_in(scene, row.pk, reading)
        context = {
            "row": row,
            "campaign": scene.campaign,
            "numbers": form,
            "was_refused": bool(result),
            "problems": reading.problems,
            "pasted": request.POST.get("pasted", "") if reading.problems else "",
        }
        status = REFUSED if result or reading.problems else 200
        return render(request, "requests/own_numbers.html", context, status=status)


def _filled_in(scene: PlayersScene, character_id: str, reading: Reading) -> OwnNumbersForm:
    try:
        given = as_filled_in(scene, character_id, reading.found)
    except RuleError as error:
        reading.problems.append(str(error))
        given = as_filled_in(scene, character_id, [])
    return OwnNumbersForm(scene, given, bound=True)
