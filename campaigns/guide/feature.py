from django.urls import path

from campaigns.core.features import Feature
from campaigns.guide import views


class GuideFeature(Feature):
    campaign_urls = (path("guide/<slug:page>/", views.campaign_guide, name="campaign-guide"),)
    urls = (
        path("guide/", views.start, name="guide-start"),
        path("guide/<slug:page>/", views.guide, name="guide"),
        path("guide/images/<picture>", views.picture, name="guide-picture"),
    )


FEATURE = GuideFeature()
