"""Tables in a PDF: `ink` reads a page's text and rules, `regions` finds tables, and `layout` their cells."""
