"""The `playfit` command: it parses, calls and prints."""
