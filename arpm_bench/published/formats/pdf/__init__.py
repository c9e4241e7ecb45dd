"""The tables of a PDF. `document` takes each page through `ink`, `prose`, `regions` and `layout`."""
