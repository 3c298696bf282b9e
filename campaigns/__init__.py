"""The Django app: stores campaigns, runs their actions through `rules`, and shows the result."""
