"""Other programs' layouts, turned into the choices table."""
