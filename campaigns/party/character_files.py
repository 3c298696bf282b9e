"""Reads the character files that are uploaded or pasted. Nothing of them outlives the request."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from django.http import HttpRequest

from rules.actions.roster import MOST_CHARACTERS
from rules.errors import RuleError
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.reading import read_characters, read_pasted
from rules.importing.characters.sheet import Sheet
from rules.importing.files.reading import LARGEST_FILE

MOST_FILES = 30


@dataclass
class CharacterFiles:
    found: list[FoundCharacter] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def take(self, label: str, read: Callable[[], list[FoundCharacter]]) -> None:
        """Adds what one file holds. If it is refused, the others are still read."""
        try:
            self.found += read()
        except RuleError as error:
            self.problems.append(f"{label}: {error}")


def read_sent(request: HttpRequest, sheet: Sheet) -> CharacterFiles:
    uploads = request.FILES.getlist("files")
    pasted = request.POST.get("pasted", "")
    if len(uploads) > MOST_FILES:
        return CharacterFiles(problems=[f"Choose at most {MOST_FILES} files at once."])
    if not uploads and not pasted.strip():
        return CharacterFiles(problems=["Choose a file or paste something first."])
    reading = CharacterFiles()
    for upload in uploads:
        # One byte more than the limit is enough for the reader to refuse it.
        data = upload.read(LARGEST_FILE + 1)
        reading.take(str(upload.name), partial(read_characters, data, sheet))
    if pasted.strip():
        reading.take("The pasted text", partial(read_pasted, pasted, sheet))
    if len(reading.found) > MOST_CHARACTERS:
        return CharacterFiles(problems=[f"A campaign holds at most {MOST_CHARACTERS} characters."])
    return reading
