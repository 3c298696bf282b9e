"""One module for each kind of effect. `rules.spells.registry` lists them."""
