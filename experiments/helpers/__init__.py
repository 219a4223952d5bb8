"""What the scripts in the folder above share. Nothing here is run by itself."""
