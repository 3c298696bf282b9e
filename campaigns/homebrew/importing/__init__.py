"""An import is compared with what is stored, shown, and then saved whole."""
