"""A results folder that can be run again: storing the study in it, and taking that out."""
