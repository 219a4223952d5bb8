"""What moves lose against optimal play: their `prices`, and those added up as `mistakes`."""
