"""One game that a person played: its steps, and how it is read and written as text."""
