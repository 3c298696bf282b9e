"""Exports, imports and deletes whole campaigns."""
