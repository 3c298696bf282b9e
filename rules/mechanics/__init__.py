"""The two ways in which radiation harms, each behind `rules.game.Mechanic`."""
