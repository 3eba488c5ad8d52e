"""The options of Go's text/template. The server checks its flags against them without loading the language."""

MISSING_KEY_OPTIONS = {f"missingkey={choice}": choice for choice in ("default", "invalid", "zero", "error")}
