"""How the dose mechanic is shown."""

from campaigns.core.displays import Display
from campaigns.mechanics.dose.badge import DoseBadge
from campaigns.mechanics.dose.forms import DoseForms
from campaigns.mechanics.dose.journal import DoseJournal
from campaigns.mechanics.dose.odds import DoseOddsDisplay
from campaigns.mechanics.dose.status import DoseStatus
from campaigns.mechanics.dose.tables import DoseTables

DISPLAY = Display(
    DoseStatus(), DoseJournal(), DoseOddsDisplay(), DoseForms(), DoseTables(), DoseBadge()
)
