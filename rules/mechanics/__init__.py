"""The ways in which radiation harms. Each is one package, reached only through the registry."""
