"""Declares the addresses of the wasteland generator."""

from django.urls import path

from campaigns.core.features import Feature
from campaigns.wasteland import views


class WastelandFeature(Feature):
    campaign_urls = (
        path("wasteland/", views.preview, name="wasteland"),
        path("wasteland/keep/", views.keep, name="keep-wasteland"),
    )


FEATURE = WastelandFeature()
