from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("", include("campaigns.account_urls")),
    path("", include("campaigns.catalogue_urls")),
    path("", include("campaigns.urls")),
]
