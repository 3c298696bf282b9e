"""This package reads an actor of Foundry VTT's dnd5e system."""
