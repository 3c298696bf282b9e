from campaigns import models
from campaigns.services.rulesets import create_ruleset, save_ruleset
from rules.library import BUILT_IN, built_in


def load_built_ins() -> None:
    """Safe to repeat: a version is added only where a data file has changed."""
    for key in BUILT_IN:
        if row := models.Ruleset.objects.filter(built_in=key).first():
            save_ruleset(row.pk, built_in(key), None)
        else:
            create_ruleset(built_in(key), None, key)
