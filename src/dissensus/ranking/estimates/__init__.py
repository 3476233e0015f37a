"""Estimates for rankings whose blanks leave too little that is certain."""
