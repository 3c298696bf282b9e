"""What the handler does with a request whose browser has gone, slow work and a download."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.http import FileResponse, HttpResponse

from campaigns.core.abandoning import GONE
from campaigns.core.polling import NothingNew, Promise, campaign_watch, with_promise
from radsite.handler import Handler
from radsite.lanes import Lane

PATIENCE = 20


class Browser:
    def __init__(self, handler, method, path, query=b"", cookie=b""):
        self.incoming = asyncio.Queue()
        self.incoming.put_nowait({"type": "http.request"})
        self.sent = asyncio.Queue(1)
        scope = {"type": "http", "method": method, "path": path, "query_string": query}
        scope["headers"] = [(b"cookie", cookie)]
        self.served = asyncio.create_task(handler(scope, self.incoming.get, self.sent.put))

    def leave(self):
        self.incoming.put_nowait({"type": "http.disconnect"})


def run(coroutine):
    # Playwright may have a loop running in this thread.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(coroutine, PATIENCE)).result()


async def until(is_so):
    while not is_so():
        await asyncio.sleep(0.01)


@pytest.mark.parametrize(("method", "is_run"), [("GET", False), ("POST", True)])
def test_only_a_change_is_still_run_once_its_browser_has_gone(method, is_run):
    def respond(request):
        begun.append(request.path)
        free.wait(PATIENCE)
        return HttpResponse()

    def lane_for(request):
        asked.append(request.path)
        return lane

    async def play():
        busy = Browser(handler, method, "/busy/")
        await until(lambda: begun)
        queued = Browser(handler, method, "/queued/")
        await until(lambda: len(asked) == 2)
        queued.leave()
        await asyncio.wait([queued.served], timeout=0.1 if is_run else None)
        free.set()
        for browser in (busy, Browser(handler, method, "/last/")):
            await browser.sent.get()

    begun = []
    free = Event()
    handler = Handler()
    handler.get_response = respond
    asked = []
    lane = Lane(1, asyncio.Lock())
    handler._lane_for = lane_for
    run(play())
    assert ("/queued/" in begun) == is_run


@pytest.mark.parametrize(("method", "path"), [("GET", "/"), ("POST", "/import/")])
def test_a_tap_does_not_wait_for_slow_work_of_another_kind(method, path):
    def respond(request):
        if request.path != "/tap/":
            free.wait(2 * PATIENCE)
        return HttpResponse()

    async def play():
        slow = [Browser(handler, method, path) for _ in range(20)]
        answer = await Browser(handler, "POST", "/tap/").sent.get()
        return answer["status"], sum(browser.sent.qsize() for browser in slow)

    free = Event()
    handler = Handler()
    handler.get_response = respond
    try:
        assert run(play()) == (200, 0)
    finally:
        free.set()


def test_a_preview_that_has_begun_is_told():
    def respond(request):
        flags.append(request.META[GONE])
        request.META[GONE].wait(PATIENCE)
        return HttpResponse()

    async def play():
        browser = Browser(handler, "GET", "/preview/")
        await until(lambda: flags)
        assert not flags[0].is_set()
        browser.leave()
        await browser.served

    flags = []
    handler = Handler()
    handler.get_response = respond
    run(play())
    assert flags[0].is_set()


def test_a_download_is_read_only_as_fast_as_it_is_taken():
    async def play():
        browser = Browser(handler, "GET", "/export/")
        await browser.sent.get()
        await browser.sent.get()
        return file.tell()

    file = io.BytesIO(bytes(8 * 2**20))
    handler = Handler()
    handler.get_response = lambda _: FileResponse(file)
    assert 0 < run(play()) < 2**20


def test_no_phone_waits_while_a_dashboard_is_drawn_again():
    def respond(request):
        if request.path not in asked:
            asked.add(request.path)
            return NothingNew(watch, may_be_slow=request.path != "/phone/")
        if request.path != "/phone/":
            drawing.set()
            free.wait(2 * PATIENCE)
        return HttpResponse()

    async def first_to_fail(watches):
        return watches[0]

    async def play():
        dashboards = [Browser(handler, "GET", f"/dashboard/{number}/") for number in range(9)]
        await until(drawing.is_set)
        answer = await Browser(handler, "GET", "/phone/").sent.get()
        return answer["status"], sum(browser.sent.qsize() for browser in dashboards)

    asked = set()
    watch = campaign_watch("ashfall", 1)
    drawing = Event()
    free = Event()
    handler = Handler()
    handler.get_response = respond
    handler.polls.watcher.first_to_fail = first_to_fail
    try:
        assert run(play()) == (200, 0)
    finally:
        free.set()


@pytest.mark.parametrize(
    ("query", "cookie", "status"),
    [(b"seen=new", b"ours", 204), (b"seen=old", b"ours", 200), (b"seen=new", b"theirs", 200)],
)
def test_only_the_poll_that_follows_news_is_spared_its_view(query, cookie, status):
    async def play():
        first = Browser(handler, "GET", "/poll/", b"seen=old", b"ours")
        await first.sent.get()
        return (await Browser(handler, "GET", "/poll/", query, cookie).sent.get())["status"]

    handler = Handler()
    handler.get_response = lambda _: with_promise(HttpResponse(), Promise("new", ()))
    handler.polls.close()
    assert run(play()) == status
