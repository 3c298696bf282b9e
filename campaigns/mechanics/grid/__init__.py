"""This package holds what the displays of the two grid mechanics share."""

from collections.abc import Sequence

from campaigns.core.displays import FormsDisplay
from rules.ruleset import Ruleset


class GridForms(FormsDisplay):
    def usual_spans(self, rules: Ruleset) -> Sequence[int]:
        return rules.columns
