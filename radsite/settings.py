from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.http.request import split_domain_port

from radsite.data_folder import PICTURES, data_folder, media_folder, secret_key
from radsite.environment import database, proxy_networks, public_url

# Lets annotations such as ModelAdmin[Ruleset] run.
django_stubs_ext.monkeypatch()
env = environ.Env()

_PACKAGE = Path(__file__).resolve().parent
# Templates and static files are inside the package in a wheel, and beside it in a checkout.
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_DIR = data_folder()
SECRET_KEY = secret_key(DATA_DIR)
DEBUG = env.bool("RADSITE_DEBUG", default=False)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# Where other people reach the site. Every link that is handed out starts with it.
PUBLIC_URL = public_url(env.str("RADSITE_URL", default=""))
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind sites that are not Radsite's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The server sets these two for --online. The tunnel sends the first as each request's host.
TUNNEL_HOST = env.str("_RADSITE_TUNNEL_HOST", default="")
TUNNEL_FILE = Path(env.str("_RADSITE_TUNNEL_FILE", default=""))
TRUSTED_PROXIES = proxy_networks(env.str("RADSITE_PROXIES", default=""))
# The middleware in radsite.proxies sets this. It is no header, so no client can.
SECURE_PROXY_SSL_HEADER = ("wsgi.url_scheme", "https")
OPEN_SIGNUP = env.bool("RADSITE_OPEN_SIGNUP", default=False)

INSTALLED_APPS = [
    "campaigns",
    "whitenoise.runserver_nostatic",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "radsite.proxies.behind_proxies",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "campaigns.middleware.TextGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "campaigns.middleware.PrivateMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "campaigns.middleware.BidiMiddleware",
    "campaigns.middleware.FailureMiddleware",
    "axes.middleware.AxesMiddleware",
]
if TUNNEL_HOST:
    MIDDLEWARE.insert(1, "radsite.proxies.behind_tunnel")
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "frame-ancestors": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
    }
}
ROOT_URLCONF = "radsite.urls"
WSGI_APPLICATION = "radsite.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "campaigns.templatetags.radsite",
                "django.contrib.admin.templatetags.admin_urls",
                "django.templatetags.cache",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
        },
    }
]

DATABASES = {"default": database(env.str("DATABASE_URL", default=""), DATA_DIR)}
# Every value is keyed on what it is made from, and campaigns.core.caching.LARGEST limits its size.
CACHES = {
    # The HTML of journal entries and of catalogue descriptions.
    "default": {
        "BACKEND": "campaigns.core.caching.SmallMemoryCache",
        "LOCATION": "html",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 3000},
    },
    # The cards and the blank exposure form. Cards change so often that they would crowd others out.
    "template_fragments": {
        "BACKEND": "campaigns.core.caching.SmallMemoryCache",
        "LOCATION": "fragments",
        "OPTIONS": {"MAX_ENTRIES": 2500},
    },
    # A revision and a digest for each player's page that is being polled.
    "marks": {
        "BACKEND": "campaigns.core.caching.SmallMemoryCache",
        "LOCATION": "marks",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 2000},
    },
    # The cautions beside Continue, which can take seconds, so all workers share them.
    "shared": {
        "BACKEND": "campaigns.core.caching.SmallFileCache",
        "LOCATION": DATA_DIR / "cache",
        "TIMEOUT": 24 * 3600,
        "OPTIONS": {"MAX_ENTRIES": 100},
    },
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "campaigns.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
SESSION_COOKIE_AGE = 365 * 24 * 3600
# Cookies ignore the port, so Django's usual names would clash with other apps on localhost.
SESSION_COOKIE_NAME = "radsite_session"
CSRF_COOKIE_NAME = "radsite_csrf"
CSRF_FAILURE_VIEW = "campaigns.accounts.views.stale_page"
# Room for a pasted document of 10 MB.
DATA_UPLOAD_MAX_MEMORY_SIZE = 12 * 2**20
# Room for a tick, a level and a choice for each of 10,000 imported spells.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000
# How long a client may leave an upload or a download standing.
STALL_SECONDS = 60
# How long a poll may wait for news. Many proxies give up at a minute.
HOLD_SECONDS = 55
# Not the system's temporary folder, which may be held in memory.
FILE_UPLOAD_TEMP_DIR = DATA_DIR

# A lock holds one username at one address, so that one phone cannot lock out the table.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "campaigns.accounts.credentials.username_tried"
AXES_CLIENT_IP_CALLABLE = "campaigns.accounts.credentials.address_of"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "campaigns.accounts.views.locked_out"
# Axes stores what a failed attempt posted, but for these fields and "password".
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "current", "password1", "password2"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = media_folder(DATA_DIR) / PICTURES

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        name: {"handlers": ["stderr"], "level": "ERROR", "propagate": False}
        for name in ("django", "axes", "campaigns")
    },
}
# Django's own line advises a setting that users do not have. campaigns.core.failures logs instead.
LOGGING["loggers"]["django.security.DisallowedHost"] = {"level": "CRITICAL"}
