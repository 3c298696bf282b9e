"""Radiation as a disease: Fortitude saves, incubation, Con damage and Creep."""
