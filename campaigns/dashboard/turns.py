"""Shares a worker among forecasts, so that none waits for another table's to end."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from rules.engine.checkpoints import checked_by

PATIENCE = 0.2
HEAD_START = 0.05
"""For this many seconds a forecast runs freely, which is enough for an ordinary one."""
SLICE = 0.01


class BusyError(Exception):
    """The campaign has a forecast under way already."""


class _Campaigns:
    """Lets each campaign have one forecast running, and one more waiting briefly."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running: set[str] = set()
        self._waiting: set[str] = set()

    def enter(self, campaign_id: str) -> None:
        with self._changed:
            if campaign_id in self._waiting:
                raise BusyError
            self._waiting.add(campaign_id)
            is_free = self._changed.wait_for(lambda: campaign_id not in self._running, PATIENCE)
            self._waiting.remove(campaign_id)
            if not is_free:
                raise BusyError
            self._running.add(campaign_id)

    def leave(self, campaign_id: str) -> None:
        with self._changed:
            self._running.remove(campaign_id)
            self._changed.notify_all()


class _Ring:
    """Lets long forecasts run one at a time, a slice each in turn. However many there are, play
    then competes for the interpreter with only one busy thread."""

    def __init__(self) -> None:
        self._moved = threading.Condition()
        self._line: deque[object] = deque()

    def go_to_the_back(self, runner: object) -> None:
        """Returns when the runner is at the front."""
        with self._moved:
            self.leave(runner)
            self._line.append(runner)
            self._moved.wait_for(lambda: self._line[0] is runner)

    def leave(self, runner: object) -> None:
        with self._moved:
            if runner in self._line:
                self._line.remove(runner)
                self._moved.notify_all()


_CAMPAIGNS = _Campaigns()
_RING = _Ring()


@contextmanager
def turn_to_forecast(campaign_id: str) -> Iterator[None]:
    """Raises BusyError if the campaign's last forecast does not end soon."""
    _CAMPAIGNS.enter(campaign_id)
    runner = object()
    ends = time.monotonic() + HEAD_START

    def give_way() -> None:
        nonlocal ends
        if time.monotonic() >= ends:
            _RING.go_to_the_back(runner)
            ends = time.monotonic() + SLICE

    try:
        with checked_by(give_way):
            yield
    finally:
        _RING.leave(runner)
        _CAMPAIGNS.leave(campaign_id)
