"""The wording of every kind of event."""

from campaigns.presenters import changes, spell_working, working

WORDINGS = working.WORDINGS | spell_working.SPELL_WORDINGS | changes.WORDINGS
