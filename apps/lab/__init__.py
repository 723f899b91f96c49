"""What the apps share: the round engine, its store, the pages and the oTree adapter."""
