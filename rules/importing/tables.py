"""Finds a ruleset's tables in a file of any kind."""

from rules.importing.found import Found


def read_tables(data: bytes | str, filename: str = "") -> Found:
    raise NotImplementedError
