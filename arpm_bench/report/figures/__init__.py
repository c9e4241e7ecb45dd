"""The figures of a report. Only `drawing` and what it imports need matplotlib."""
