"""A server that drops a stalled client, and lets a poll go, long before a real one would."""

from radsite.settings import *  # noqa: F403

STALL_SECONDS = 2
HOLD_SECONDS = 2
