"""What a person can do. `registry` lists every action."""

from rules.actions.base import Action

__all__ = ["Action"]
