"""Each package here says how one mechanic is shown, and is reached only through the registry."""
