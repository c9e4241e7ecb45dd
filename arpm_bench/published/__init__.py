"""A printed table of results, read as figures.

`formats` turns a file into a `grid` of cells. `table` reads that grid in the steps of `reading`, which
know numbers from `cells` and headings from `words`. `scores` then serves `table` and `stats`, while
`matching` and `units` serve a config.
"""
