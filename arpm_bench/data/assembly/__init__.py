"""From a table's columns to a data set: the role of each column, the target, the weights and given splits."""
