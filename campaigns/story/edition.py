"""Stored wording is good only for the program that worded it."""

import hashlib
from functools import cache
from pathlib import Path

import campaigns
import rules


@cache
def edition() -> str:
    """Returns a digest of the source, since any change to it may word the same events otherwise."""
    source = hashlib.sha256()
    for package in (campaigns, rules):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            source.update(path.read_bytes())
    return source.hexdigest()[:16]
