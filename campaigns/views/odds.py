"""Works out a form's odds apart from its preview, so that play never waits for them."""

import threading
from typing import Any

from campaigns.core.commit.play import refuse_if_owed
from campaigns.core.forms.tools import Tool
from campaigns.core.presenters.odds import NO_ODDS, forecasting
from rules.errors import RuleError
from rules.odds.base import OverBudgetError

TOO_MUCH = "This is too much to work out in good time. Try a shorter plan, or fewer characters."
PATIENCE = 0.2
# One at a time, which leaves the worker's other threads for play.
_WORKING = threading.Lock()


def odds_context(form: Tool) -> dict[str, Any]:
    if not form.has_odds or not form.is_valid():
        return {}
    if not _WORKING.acquire(timeout=PATIENCE):
        return {"busy": True}
    try:
        refuse_if_owed(form.scene)
        with forecasting():
            return form.odds()
        return {"problem": NO_ODDS}
    except OverBudgetError:
        return {"problem": TOO_MUCH}
    except RuleError as error:
        # A form that has a preview has said it there.
        return {} if form.button else {"problem": str(error)}
    finally:
        _WORKING.release()
