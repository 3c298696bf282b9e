"""A server that drops a stalled client long before a real one would."""

from radsite.settings import *  # noqa: F403

STALL_SECONDS = 2
