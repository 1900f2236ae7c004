"""Config, command line, and everything that talks to the outside."""
