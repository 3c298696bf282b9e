from django.contrib import admin
from django.urls import include, path

from radsite.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("admin/", admin.site.urls),
    path("", include("campaigns.account_urls")),
    path("", include("campaigns.catalogue_urls")),
    path("", include("campaigns.urls")),
]
