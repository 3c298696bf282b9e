"""Checks a Discord channel's address, and what is posted to it."""

from django import forms

from campaigns.core.forms.fields import ParsedField, key_field
from campaigns.story.discord.address import parse_address


class WebhookForm(forms.Form):
    address = ParsedField(
        parse_address,
        "https://discord.com/api/webhooks/…",
        max_length=None,
        label="Webhook address",
        error_messages={"required": "Paste the webhook’s address."},
    )


class PostForm(forms.Form):
    """Carries the very text that the GM was shown."""

    key = key_field()
    title = forms.CharField(max_length=200)
    text = forms.CharField()

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).replace("\r\n", "\n")
