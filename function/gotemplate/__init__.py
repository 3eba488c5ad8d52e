"""Go's text/template, with Sprig and function-go-templating's functions.

`syntax/` makes a tree of the text, `compile` makes closures of the tree, and `template` is the way in.
"""
