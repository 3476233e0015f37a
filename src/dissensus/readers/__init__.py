"""One file per input format, over one shared way of reading a table."""
