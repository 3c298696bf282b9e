"""Defines the one error that the rules raise for bad input."""


class RuleError(ValueError):
    """This is input that the rules cannot take. The message is for the person who typed it."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
