from django.urls import path

from campaigns.views import catalogue

urlpatterns = [
    path("c/<slug:campaign_id>/catalogue/", catalogue.catalogue, name="catalogue"),
    path("c/<slug:campaign_id>/catalogue/choose/", catalogue.choose, name="catalogue-choose"),
]
