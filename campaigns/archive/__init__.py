"""The archive exports, imports and deletes whole campaigns."""
