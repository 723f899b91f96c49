"""Each module makes the exhibits on one topic from a `Record`."""
