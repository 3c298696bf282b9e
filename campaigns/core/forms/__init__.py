"""These are the base forms and the fields that features share."""
