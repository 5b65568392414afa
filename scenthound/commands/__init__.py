"""The commands, one module for each group. Heavy libraries are imported inside the command that needs them."""
