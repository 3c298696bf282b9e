"""Importing a campaign, and confirming that one is to be deleted."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.archive.format import LARGEST_UPLOAD, MEGABYTE
from campaigns.archive.parking import TICKET_PATTERN
from campaigns.core.forms.fields import key_field
from campaigns.models import Campaign

TOO_BIG = (
    f"That archive is over {LARGEST_UPLOAD // MEGABYTE} MB, so nothing was changed. "
    "Whoever runs this Radsite can import it with “manage import_campaign”."
)


class ImportForm(forms.Form):
    key = key_field()
    archive = forms.FileField(
        label="Campaign archive",
        help_text=f"The zip from a campaign’s Settings, up to {LARGEST_UPLOAD // MEGABYTE} MB.",
        widget=forms.FileInput({"accept": ".zip"}),
        required=False,
    )

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        if "ticket" in self.data:
            self.fields["ticket"] = forms.RegexField(TICKET_PATTERN, widget=forms.HiddenInput)

    def clean_archive(self) -> Any:
        """The preview sends no archive, but the ticket of the one that was sent before."""
        upload = self.cleaned_data["archive"]
        if not upload and "ticket" not in self.data:
            raise forms.ValidationError("Choose the archive to import.")
        if upload and upload.size > LARGEST_UPLOAD:
            raise forms.ValidationError(TOO_BIG)
        return upload


class DeleteForm(forms.Form):
    name = forms.CharField(
        label="Type the campaign’s name",
        widget=forms.TextInput({"autocomplete": "off"}),
        error_messages={"required": "Type the name to confirm. Nothing was deleted."},
    )

    def __init__(self, campaign: Campaign, given: QueryDict | None) -> None:
        super().__init__(given)
        self.campaign = campaign

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name.casefold().split() != self.campaign.name.casefold().split():
            raise forms.ValidationError(f"That is not “{self.campaign}”. Nothing was deleted.")
        return name
