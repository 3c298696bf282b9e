"""A mechanic is a way in which radiation harms. Each is a package, reached through the registry."""
