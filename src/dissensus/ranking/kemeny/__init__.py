"""The ranking that differs least from the ballots: found by local search, proved on HiGHS."""
