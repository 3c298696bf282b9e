import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from radsite.proxies import behind_proxies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "radsite.settings")
application = behind_proxies(get_wsgi_application(), settings.PUBLIC_URL, settings.TRUSTED_PROXIES)
