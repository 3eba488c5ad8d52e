"""The rules for Go templates. They report only what is wrong on any way through the template that reaches it."""
