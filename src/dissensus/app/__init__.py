"""dissensus from a browser: the public functions and their reports, on this machine alone."""
