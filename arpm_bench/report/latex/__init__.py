"""Tables for a paper. They need only booktabs, and compile whatever the names are."""
