"""The long table, and what compares methods across its data sets. Nothing here knows of configs or runs."""
