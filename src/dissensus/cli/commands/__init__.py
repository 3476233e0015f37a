"""One file per command, whose function of the same name parses, calls the library and emits."""
