"""Watching what the user's code reads in a worker, as a compiler notes the headers that it opens.

Python runs a module once, and code may keep what it has read. So each read is put down to the code that
made it, and a task depends on all that its own code, and whatever that imports, has read in this process.
"""
