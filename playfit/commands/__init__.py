"""One module a command, each with a function `command`. Heavy imports wait inside that function."""
