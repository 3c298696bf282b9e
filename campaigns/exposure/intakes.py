"""Swallowing, breathing in or being wounded by something radioactive."""

WAYS = {"ingested": "Swallowed", "inhaled": "Breathed in", "injury": "In a wound"}
