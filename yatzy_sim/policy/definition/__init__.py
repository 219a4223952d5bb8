"""A bot as an object: its parameters, its copies, when two are equal, and how to vary one."""
