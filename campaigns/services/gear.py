"""Passing an edit in the catalogue on to the gear that characters already have."""

from campaigns import models


def refit(row: models.Gear, author: models.User | None) -> list[str]:
    """Returns the campaigns that could not take the edit, because they are waiting on dice."""
    raise NotImplementedError
