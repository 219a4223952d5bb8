"""A bot's parameters: how they are declared and shown, and how bots are copied and varied."""
