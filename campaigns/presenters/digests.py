import hashlib


def digest(shown: object) -> str:
    """A short mark that changes whenever what is shown does."""
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
