"""The `bestmove` command. Heavy libraries are imported by the commands that use them."""
