"""The two papers' own figures, drawn again from our models."""
