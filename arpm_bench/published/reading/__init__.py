"""The steps from a grid to figures: outline, wide or long, spreads, selection, sides, figures, accounting."""
