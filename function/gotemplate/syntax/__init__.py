"""From a template's text to its tree. Nothing here knows which functions exist, or how a template runs."""
