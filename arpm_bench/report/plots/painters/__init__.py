"""A module for each kind of chart, with two functions.

`size(chart)` gives the width and height that its axes need, in multiples of the font size.
`paint(chart, axes)` draws it, with the fonts, line widths and colour cycle of the current rcParams.
"""
