"""Making, opening and altering campaign archives."""

import io
from zipfile import ZipFile

from campaigns.archive.exporting import export_campaign
from campaigns.archive.importing import import_campaign


def exported(campaign):
    file = io.BytesIO()
    export_campaign(campaign.pk, file)
    return file.getvalue()


def imported(content, gm):
    return import_campaign(io.BytesIO(content), gm)


def unpacked(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
