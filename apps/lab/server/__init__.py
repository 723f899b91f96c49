"""Running the server and reading its data, from outside oTree: serve, export, rehearse and demo."""
