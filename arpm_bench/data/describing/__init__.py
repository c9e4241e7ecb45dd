"""What can be said of a data set: its facts, its size, its files, and its rows as CSV."""
