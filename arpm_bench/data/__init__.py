"""Data sets: the catalogue, downloads, readers, generators and facts."""
