"""The one account of what happened: a stretch of the journal, turned into facts.

The result line, the summary, the lines to narrate, the recap and the film badge only word them.
"""
