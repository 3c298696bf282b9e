from django.urls import include, path

# Django tries them in order, so those that are polled come first.
urlpatterns = [
    path("c/<slug:campaign_id>/", include("campaigns.urls.campaign")),
    path("sheet/<slug:character_id>/", include("campaigns.urls.sheet")),
    path("", include("campaigns.urls.site")),
]
