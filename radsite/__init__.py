"""Deploys and serves Radsite. Nothing here knows about the game."""
