"""A sheet says which of a character's main numbers a ruleset reads, and how it writes the save."""

import re
from dataclasses import dataclass, replace

from rules.dice.save_numbers import written_save
from rules.dice.styles import D20, Over, Style
from rules.importing.characters.draft import FoundCharacter, written

CON = r"con(st|stitution)?"


@dataclass(frozen=True)
class Sheet:
    style: Style = D20
    save_name: str = "Con"
    has_saves: bool = True
    reads_con: bool = True

    @property
    def has_bonus(self) -> bool:
        return isinstance(self.style, Over)

    @property
    def saves_on_con(self) -> bool:
        return bool(re.fullmatch(CON, self.save_name.lower()))

    @property
    def save_label(self) -> str:
        """A die, a pool or a target goes by its name alone, unless that would read as the score."""
        return f"{self.save_name} save" if self.has_bonus or self.saves_on_con else self.save_name

    @property
    def needed(self) -> tuple[str, ...]:
        """Lists the numbers that every new character must be given."""
        return ("con",) * self.reads_con + ("save",) * self.has_saves

    @property
    def headings(self) -> list[str]:
        """Lists the headings of a table that has the usual numbers, without the one for names."""
        named = {"con": "Con", "save": "Save" if self.has_bonus else self.save_label}
        return [*(named[name] for name in self.needed), "Level", "Speed"]

    @property
    def header(self) -> str:
        return ", ".join(["Name", *self.headings])

    def written(self, field: str, value: float | str | bool) -> str:
        is_save = field == "save" and isinstance(value, int)
        return written_save(self.style, int(value)) if is_save else written(field, value)

    def without_needless_doubts(self, found: FoundCharacter) -> FoundCharacter:
        unread = {"con", "save"}.difference(self.needed)
        return replace(found, doubts={k: v for k, v in found.doubts.items() if k not in unread})

    def from_d20(self, found: FoundCharacter) -> FoundCharacter:
        """Leaves out the save of a character from a d20 game, unless it means the same here."""
        if self.style == D20:
            return found
        doubt = f"The file is for a d20 game, so it cannot give their {self.save_label}."
        if "save" in found.values:
            doubt += f" Its save of {written('save', found.values['save'])} is left out."
        return replace(
            found,
            values={key: value for key, value in found.values.items() if key != "save"},
            workings={key: text for key, text in found.workings.items() if key != "save"},
            doubts=found.doubts | {"save": doubt},
        )


D20_SHEET = Sheet()
