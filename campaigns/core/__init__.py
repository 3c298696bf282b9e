"""The core is what every feature is built from. It imports no feature."""
