"""A package, so that its server and its Chromium end before other tests start loops of their own."""
