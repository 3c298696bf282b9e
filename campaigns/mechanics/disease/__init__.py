"""How the disease mechanic is shown."""

from campaigns.mechanics.disease.badge import DiseaseBadge
from campaigns.mechanics.disease.forms import DiseaseForms
from campaigns.mechanics.disease.journal import DiseaseJournal
from campaigns.mechanics.disease.odds import DiseaseOddsDisplay
from campaigns.mechanics.disease.status import DiseaseStatus
from campaigns.mechanics.disease.tables import DiseaseTables
from campaigns.mechanics.protocol import Display

DISPLAY = Display(
    DiseaseStatus(),
    DiseaseJournal(),
    DiseaseOddsDisplay(),
    DiseaseForms(),
    DiseaseTables(),
    DiseaseBadge(),
)
