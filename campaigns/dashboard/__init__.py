"""The dashboard is the GM’s page, with or without a map."""
