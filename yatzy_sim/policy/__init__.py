"""What a bot is, how its moves are got and remembered, and the contract that it must keep."""
