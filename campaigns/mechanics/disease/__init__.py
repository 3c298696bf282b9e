"""How the disease mechanic is shown."""

from campaigns.core.displays import Display
from campaigns.mechanics.disease.badge import DiseaseBadge
from campaigns.mechanics.disease.forms import DiseaseForms
from campaigns.mechanics.disease.journal import DiseaseJournal
from campaigns.mechanics.disease.odds import DiseaseOddsDisplay
from campaigns.mechanics.disease.status import DiseaseStatus
from campaigns.mechanics.disease.tables import DiseaseTables

DISPLAY = Display(
    DiseaseStatus(),
    DiseaseJournal(),
    DiseaseOddsDisplay(),
    DiseaseForms(),
    DiseaseTables(),
    DiseaseBadge(),
)
