from contextlib import closing
from threading import Condition

LONGEST_REQUEST_SECONDS = 60


class Gate:
    """Stands before the live server's app, so that a test can end with no request under way.

    Closing a browser does not stop the requests that it has sent. On PostgreSQL, one that is
    still reading deadlocks with the emptying of the database between tests.
    """

    def __init__(self, app):
        self.app = app
        self.is_open = False
        self.under_way = 0
        self.changed = Condition()

    def __call__(self, environ, start_response):
        with self.changed:
            if not self.is_open:
                start_response("503 Service Unavailable", [])
                return []
            self.under_way += 1
        try:
            with closing(self.app(environ, start_response)) as response:
                return list(response)
        finally:
            with self.changed:
                self.under_way -= 1
                self.changed.notify_all()

    def open(self):
        with self.changed:
            self.is_open = True

    def close(self):
        """Refuse new requests, and wait for those under way."""
        with self.changed:
            self.is_open = False
            ended = self.changed.wait_for(lambda: not self.under_way, LONGEST_REQUEST_SECONDS)
        assert ended, "A request outlived its test."
