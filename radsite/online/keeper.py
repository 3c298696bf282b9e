"""Opens the tunnel once the site has an owner, and tells the terminal and the pages how it is."""

import logging
import subprocess
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import msgspec
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F

from campaigns.core.tunnel import Stage, Tunnel, current_tunnel
from campaigns.models import Campaign, User
from radsite.announcing import show_code
from radsite.data_folder import write_whole
from radsite.online import cloudflared

ASK_EVERY_SECONDS = 0.5
PATIENCE_SECONDS = 3
LOCAL_PLAY = "Radsite goes on working on this computer. Restart it to try again."

ServerStopsWithin = Callable[[float | None], bool]


class Keeper:
    def __init__(self, origin: str, program: str) -> None:
        self._origin = origin
        self._program = program
        self._tunnel = Tunnel(Stage.OPENING)
        self._is_stopping = False

    def run(self, server_stops_within: ServerStopsWithin) -> None:
        self._publish()
        try:
            while not _has_account():
                if server_stops_within(ASK_EVERY_SECONDS):
                    return
            self._keep_open(server_stops_within)
        finally:
            self._end()

    def _keep_open(self, server_stops_within: ServerStopsWithin) -> None:
        try:
            process = cloudflared.start(self._program, self._origin, settings.TUNNEL_HOST)
        except OSError as error:
            self._end()
            _say(f"Could not start {self._program}: {error.strerror}. {LOCAL_PLAY}")
            return
        follower = Thread(target=self._follow, args=[process], daemon=True)
        try:
            follower.start()
            server_stops_within(None)
        finally:
            self._is_stopping = True
            process.terminate()
            follower.join(PATIENCE_SECONDS)
            process.kill()

    def _follow(self, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        line = ""
        for line in process.stdout:
            if not self._is_stopping:
                self._read(line)
        has_failed = process.wait() > 0
        if not self._is_stopping:
            what = "has ended" if self._tunnel.address else "could not be opened"
            self._end()
            if has_failed and line.strip():
                _say(f"cloudflared said: {line.strip()}")
            _say(f"The tunnel {what}. {LOCAL_PLAY}")

    def _read(self, line: str) -> None:
        address = self._tunnel.address
        stage = self._tunnel.stage
        if not address and (boxed := cloudflared.ADDRESS.search(line)):
            self._change(Stage.OPEN, boxed[1])
            _announce(boxed[1])
        elif stage == Stage.OPEN and cloudflared.DISCONNECTED.search(line):
            self._change(Stage.RECONNECTING, address)
            _say("The tunnel has no connection, and is trying again.")
        elif stage == Stage.RECONNECTING and cloudflared.CONNECTED.search(line):
            self._change(Stage.OPEN, address)
            _say(f"The tunnel is connected at {address}/")
        else:
            self._publish()

    def _end(self) -> None:
        never_opened = self._tunnel.stage in (Stage.OPENING, Stage.FAILED)
        self._change(Stage.FAILED if never_opened else Stage.ENDED)

    def _change(self, stage: Stage, address: str = "") -> None:
        self._tunnel = Tunnel(stage, address)
        self._publish()

    def _publish(self) -> None:
        """Writes the state unless it is written already, and wakes every open page."""
        if settings.TUNNEL_FILE.exists() and current_tunnel() == self._tunnel:
            return
        try:
            write_whole(settings.TUNNEL_FILE, msgspec.json.encode(self._tunnel))
        except OSError as error:
            _log_untold(error)
        else:
            wake_pages()


def wake_pages() -> None:
    try:
        Campaign.objects.update(revision=F("revision") + 1)
    except DatabaseError as error:
        _log_untold(error)
    finally:
        connection.close()


def _log_untold(error: Exception) -> None:
    logging.getLogger("campaigns").error("Could not tell pages of the tunnel: %s", error)


def _has_account() -> bool:
    try:
        return User.objects.exists()
    except DatabaseError:
        return False
    finally:
        connection.close()


def _announce(address: str) -> None:
    with suppress(OSError):
        print()
        show_code(address, "Phones anywhere")
    _say(f"Radsite is online at {address}/ until you stop it. It can take a moment to answer.")
    _say("That address is for signing in. Players need the table’s code, from your Players page.")


def _say(news: str) -> None:
    # The terminal may have been closed, and the pages must still be told.
    with suppress(OSError):
        print(news, flush=True)
