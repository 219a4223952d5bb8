"""What cards are worth: the backward pass, the plan of one turn, and their cache."""
