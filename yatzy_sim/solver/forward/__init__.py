"""Go forwards through every card that a way of playing can reach, with its chance."""
