from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.failures import has_room


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """A database that fails here gets the same 503 as on any page."""
    if not has_room():
        return HttpResponse("The disk is full.\n", content_type="text/plain", status=503)
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return HttpResponse("ok\n", content_type="text/plain")
