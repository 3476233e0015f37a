"""The one way of reading a table, from any file or frame, that every format starts from."""
