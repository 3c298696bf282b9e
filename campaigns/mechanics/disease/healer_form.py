"""With this form a healer makes a Treat Injury check."""

from typing import Any, NamedTuple

from django import forms

from campaigns.core.forms.chips import Chip, chips
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, MechanicTool, set_choices
from rules.actions import Action
from rules.engine.character import StatBlock
from rules.importing.characters.draft import RANGES
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.play import TreatInjury


class Skill(NamedTuple):
    bonus: forms.BoundField
    ranks: forms.BoundField


class TreatInjuryForm(EditForm, MechanicTool):
    """Each healer has boxes of their own, and a style shows those of the one who is chosen."""

    slug = "tend"
    title = "Treat Injury, DC 15"
    button = "Make the check"
    back = "treat"
    layout = "mechanics/disease/healer.html"
    patient = forms.ChoiceField(error_messages={"invalid_choice": NOT_HERE})
    healer = forms.ChoiceField(required=False, error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        names = [(character.id, character.name) for character in self.active]
        set_choices(self, "patient", names)
        sick = (c.id for c in self.active if isinstance(c, DiseaseCharacter) and c.sickness)
        self.initial["patient"] = next(sick, None)
        self.sheets = {character.id: character.stats for character in self.active}
        self.sheets[""] = StatBlock("Someone else")
        set_choices(self, "healer", [(key, stats.name) for key, stats in self.sheets.items()])
        self.initial["healer"] = max(self.sheets, key=lambda key: _merit(self.sheets[key]))
        known = {}
        for key, stats in self.sheets.items():
            bonus = WholeNumberField(*RANGES["treat_bonus"], label="Skill bonus", required=False)
            ranks = WholeNumberField(*RANGES["treat_ranks"], label="Ranks", required=False)
            self.fields[_box("bonus", key)] = bonus
            self.fields[_box("ranks", key)] = ranks
            known[_box("bonus", key)] = stats.treat_bonus
            known[_box("ranks", key)] = stats.treat_ranks
        self.start_from(known)

    @property
    def skills(self) -> dict[str, Skill]:
        return {
            key: Skill(self[_box("bonus", key)], self[_box("ranks", key)]) for key in self.sheets
        }

    @property
    def healers(self) -> list[tuple[Chip, Skill]]:
        skills = self.skills
        return [(chip, skills[chip.value]) for chip in chips(self["healer"])]

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        healer = values.get("healer")
        for key, skill in self.skills.items():
            if key == healer:
                self._check(skill)
            else:
                self.errors.pop(skill.bonus.name, None)
                self.errors.pop(skill.ranks.name, None)
        return values

    def _check(self, skill: Skill) -> None:
        if not skill.bonus.errors and self.cleaned_data[skill.bonus.name] is None:
            self.add_error(skill.bonus.name, "Type the healer’s Treat Injury bonus.")
        if not skill.ranks.errors and not self.cleaned_data[skill.ranks.name]:
            self.add_error(
                skill.ranks.name, "Type the healer’s ranks. It takes at least 1 to help."
            )

    def action(self) -> Action:
        values = self.cleaned_data
        healer = values["healer"]
        bonus = values[_box("bonus", healer)]
        ranks = values[_box("ranks", healer)]
        return TreatInjury(values["patient"], healer or None, bonus, ranks)


def _box(name: str, healer: str) -> str:
    return f"{name}-{healer}" if healer else name


def _merit(stats: StatBlock) -> tuple[bool, int]:
    return bool(stats.treat_ranks), stats.treat_bonus or 0
