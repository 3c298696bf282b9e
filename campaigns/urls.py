"""Each feature declares its own addresses, and they are gathered here."""

from django.urls import include, path

from campaigns.core.registry import features

_OF_CAMPAIGN = [url for feature in features() for url in feature.campaign_urls]
_OF_SHEET = [url for feature in features() for url in feature.sheet_urls]

urlpatterns = [
    path("c/<slug:campaign_id>/", include(_OF_CAMPAIGN)),
    path("sheet/<slug:character_id>/", include(_OF_SHEET)),
    *(url for feature in features() for url in feature.urls),
]
