"""Charts: what each shows, and its drawing with matplotlib."""
