"""Events, random variables and distributions."""
