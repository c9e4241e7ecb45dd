"""One reader for each file format. Each returns `Columns`; `formats.read_columns` chooses the reader."""
