"""The site serves its own docs as the guide, so that help needs no internet."""
