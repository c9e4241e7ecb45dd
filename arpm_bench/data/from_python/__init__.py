"""Data sets that Python gives or computes: frames, arrays and generators."""
