"""How the exhaustion mechanic is shown."""

from campaigns.core.displays import Display
from campaigns.mechanics.exhaustion.badge import ExhaustionBadge
from campaigns.mechanics.exhaustion.forms import ExhaustionForms
from campaigns.mechanics.exhaustion.journal import ExhaustionJournal
from campaigns.mechanics.exhaustion.odds import ExhaustionOddsDisplay
from campaigns.mechanics.exhaustion.status import ExhaustionStatus
from campaigns.mechanics.exhaustion.tables import ExhaustionTables

DISPLAY = Display(
    ExhaustionStatus(),
    ExhaustionJournal(),
    ExhaustionOddsDisplay(),
    ExhaustionForms(),
    ExhaustionTables(),
    ExhaustionBadge(),
)
