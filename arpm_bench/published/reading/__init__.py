"""From a grid to figures: outline, wide or long, spreads, selection, orientation, entries, accounting."""
