from django.contrib import admin
from django.urls import include, path

from radsite.health import health

handler400 = "campaigns.failures.bad_request"
handler500 = "campaigns.failures.server_error"
urlpatterns = [
    path("health/", health, name="health"),
    path("admin/", admin.site.urls),
    path("", include("campaigns.urls")),
]
