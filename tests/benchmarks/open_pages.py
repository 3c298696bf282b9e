"""Open pages that poll a real server as the browser's script does, by the thousand."""

import asyncio
import gzip
import re
import time
from urllib.parse import urlencode

from campaigns.models import random_id
from tests.benchmarks.wsgi_client import CSRF, Browser

SOON = 0.1
PATIENCE = 65


class Connection:
    def __init__(self, port, user):
        self.port = port
        self.cookie = Browser(user).cookie
        self.reader = self.writer = None

    async def fetch(self, url, form=None):
        """Returns the text. Anything but 200 or 204 raises."""
        body = urlencode(form | {"csrfmiddlewaretoken": CSRF}, doseq=True) if form else ""
        lines = (
            f"{'POST' if form else 'GET'} {url} HTTP/1.1",
            "Host: 127.0.0.1",
            f"Cookie: {self.cookie}",
            "Accept-Encoding: gzip",
            "HX-Request: true",
            "Content-Type: application/x-www-form-urlencoded",
            f"Content-Length: {len(body)}",
        )
        try:
            async with asyncio.timeout(PATIENCE):
                return await self._exchange("\r\n".join([*lines, "", body]).encode())
        except BaseException:
            self.close()
            raise

    async def _exchange(self, request):
        # The server closes a connection that has been idle.
        if not self.writer or self.reader.at_eof():
            self.close()
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.writer.write(request)
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        status = int(head.split()[1])
        if status == 204:
            return ""
        if status != 200:
            raise ConnectionError(f"status {status}")
        sent = await self.reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        return (gzip.decompress(sent) if "content-encoding: gzip" in head else sent).decode()

    def close(self):
        if self.writer:
            self.writer.close()
        self.writer = None


class OpenPage:
    def __init__(self, port, user, url, errors):
        self.connection = Connection(port, user)
        self.url = url
        self.errors = errors
        self.seen = ""
        self.has_news = asyncio.Event()
        self.polling = None

    def open(self):
        self.polling = asyncio.create_task(self._keep_polling())

    async def close(self):
        if self.polling:
            self.polling.cancel()
            await asyncio.wait([self.polling])

    async def fetch(self, url, form=None):
        try:
            text = await self.connection.fetch(url, form)
        except (OSError, EOFError) as error:
            self.errors.append(repr(error))
            return ""
        if found := re.search(r'data-seen="(\w+)"', text):
            self.seen = found[1]
            self.has_news.set()
        return text

    async def _keep_polling(self):
        while True:
            await self.fetch(f"{self.url}poll/?seen={self.seen}")
            await asyncio.sleep(SOON)


class OpenTable:
    """A GM's dashboard, and the pages of `viewers`, each of whom is a user and an address."""

    def __init__(self, port, table, viewers, exposure, errors):
        self.gm = OpenPage(port, table.gm, table.url("dashboard"), errors)
        self.others = [OpenPage(port, user, url, errors) for user, url in viewers]
        self.log_url = table.tool_url("expose")
        self.form = {"who": table.who()} | exposure

    async def open(self):
        for page in (self.gm, *self.others):
            page.has_news.clear()
            page.seen = ""
            page.open()
        await self._all_have_news()
        await self.gm.has_news.wait()

    async def close(self):
        for page in (self.gm, *self.others):
            await page.close()

    async def post_log(self):
        """Returns the seconds until the GM has the answer."""
        start = time.perf_counter()
        await self.gm.fetch(self.log_url, self.form | {"key": random_id()})
        return time.perf_counter() - start

    async def log(self):
        """Returns the seconds until the GM has the answer, and until the last page has the news."""
        for page in self.others:
            page.has_news.clear()
        await self.gm.close()
        start = time.perf_counter()
        answered = await self.post_log()
        self.gm.open()
        await self._all_have_news()
        return answered, time.perf_counter() - start

    async def _all_have_news(self):
        try:
            async with asyncio.timeout(PATIENCE):
                for page in self.others:
                    await page.has_news.wait()
        except TimeoutError:
            self.gm.errors.append("A page got no news.")
