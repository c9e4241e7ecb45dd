"""Results for people and programs: the terminal and the results folder."""
