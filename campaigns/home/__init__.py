"""The home page starts campaigns, and a campaign’s settings adjust them."""
