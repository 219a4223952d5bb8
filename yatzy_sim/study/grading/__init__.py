"""`grade` starts a process for each file, and `child` is what runs in it."""
