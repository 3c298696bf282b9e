import atexit
import os
import shutil
import tempfile

os.environ["RADSITE_DATA"] = tempfile.mkdtemp(prefix="radsite-test-")
atexit.register(shutil.rmtree, os.environ["RADSITE_DATA"], ignore_errors=True)
# A host's own settings must not reach the tests. DATABASE_URL does: Django adds a test database.
for name in ("MEDIA", "SECRET_KEY", "URL", "PROXIES", "OPEN_SIGNUP"):
    os.environ.pop(f"RADSITE_{name}", None)
# Each process that a test starts would otherwise compile all of Radsite again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Playwright runs an event loop in the thread that the tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from radsite.settings import *  # noqa: F403
from radsite.settings import DATA_DIR, DATABASES

# A file, as in real use: the live server's threads would otherwise share one connection.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
