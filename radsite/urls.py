from django.contrib import admin
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.core.failures import has_room


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Checks the disk and the database, whose failure gets the same 503 as on any page."""
    if not has_room():
        return HttpResponse("The disk is full.\n", content_type="text/plain", status=503)
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return HttpResponse("ok\n", content_type="text/plain")


handler400 = "campaigns.core.failures.bad_request"
handler500 = "campaigns.core.failures.server_error"
urlpatterns = [
    path("health/", health, name="health"),
    path("admin/", admin.site.urls),
    path("", include("campaigns.urls")),
]
