"""Turns a ruleset into a file to download."""

import io

from django.http import FileResponse, Http404

from campaigns import models
from campaigns.core.names import file_stem
from campaigns.homebrew.catalogue.services import usual
from rules.ruleset import Ruleset

FORMATS = {"json": "JSON", "md": "Markdown", "xlsx": "xlsx"}


def download(rules: Ruleset, viewer: models.User, extension: str) -> FileResponse:
    """Exports the rules, with the built-in spells and gear that fit them and the viewer's own."""
    from rules.homebrew import exporting  # noqa: PLC0415 (large, and seldom used)

    if extension not in FORMATS:
        raise Http404
    spells = [row.rules for row in usual(models.Spell, rules, viewer)]
    gear = [row.rules for row in usual(models.Gear, rules, viewer)]
    if extension == "xlsx":
        content = exporting.to_xlsx(rules)
    elif extension == "md":
        content = exporting.to_markdown(rules, spells, gear).encode()
    else:
        content = exporting.to_json(rules, spells, gear)
    name = f"{file_stem(rules.name, 'ruleset')}.{extension}"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
