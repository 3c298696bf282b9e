"""Built-in gear that characters still hold although it was made for another game's numbers."""

from campaigns import models
from campaigns.core.presenters.crowds import named
from campaigns.core.scene import Scene
from rules.homebrew.fitting_gear import fits
from rules.units.words import listed


def misfit_warning(scene: Scene) -> str:
    """Names each such item and its holders, unless the GM has ticked it on purpose."""
    holders = {
        key: [one for one in scene.world.everyone if any(item.key == key for item in one.gear)]
        for key in {item.key for one in scene.world.everyone for item in one.gear}
    }
    rows = models.Gear.objects.filter(pk__in=holders, built_in__isnull=False)
    misfits = [
        f"{row.name} ({named(holders[row.pk])})"
        for row in rows.exclude(campaigns=scene.campaign).order_by("name")
        if not fits(row.rules, row.made_for or (), scene.rules)
    ]
    if not misfits:
        return ""
    return f"Made for another game’s numbers, and best removed: {listed(misfits)}."
