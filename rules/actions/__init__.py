"""An action is something that a person does. `registry` lists them all."""

from rules.actions.base import Action as Action
