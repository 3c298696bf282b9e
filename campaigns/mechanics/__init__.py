"""How each mechanic is shown. Each is one package, reached only through the registry."""
