"""Whether a method's margin survives fair rivals."""
