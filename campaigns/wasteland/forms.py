"""Asks what kind of wasteland to make."""

import secrets

from django import forms

from campaigns.wasteland.dilemma import HARSHNESSES, Wish
from campaigns.wasteland.land import SIZES, WIDTH

LONGEST_SEED = 40


class WastelandForm(forms.Form):
    size = forms.ChoiceField(
        label="Size",
        choices=[
            (key, f"{key.capitalize()}, {size.miles_down * WIDTH:g} mi")
            for key, size in SIZES.items()
        ],
        initial="region",
    )
    harshness = forms.ChoiceField(
        label="How harsh",
        choices=[(key, key.capitalize()) for key in HARSHNESSES],
        initial="harsh",
    )
    seed = forms.CharField(
        label="Seed",
        required=False,
        max_length=LONGEST_SEED,
        widget=forms.TextInput({"placeholder": "Any, or a word", "autocomplete": "off"}),
    )

    def clean_seed(self) -> str:
        """A seed that is read out to another GM gives the same map however they type it."""
        return " ".join(self.cleaned_data["seed"].casefold().split())

    @property
    def wish(self) -> Wish:
        return Wish(**self.cleaned_data)


def fresh_seed() -> str:
    return str(100_000 + secrets.randbelow(900_000))
