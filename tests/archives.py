"""Making, opening and altering campaign archives."""

import io
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.archive.exporting import export_campaign
from campaigns.archive.importing import import_campaign
from campaigns.models import random_id
from tests.page_forms import send_form


def exported(campaign):
    file = io.BytesIO()
    export_campaign(campaign.pk, file)
    return file.getvalue()


def imported(content, gm):
    return import_campaign(io.BytesIO(content), gm)


def preview_on_the_page(client, content):
    upload = {"archive": SimpleUploadedFile("a.zip", content), "key": random_id()}
    return client.post("/import/", upload, follow=True)


def import_on_the_page(client, content):
    """Takes the preview as it stands, if there is one."""
    page = preview_on_the_page(client, content)
    return page if page.redirect_chain else send_form(client, page)


def unpacked(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
