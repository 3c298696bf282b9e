"""The clock passes time, and stops for news."""
