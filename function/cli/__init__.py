"""The commands: flags in, text and exit status out."""
