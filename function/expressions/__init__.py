"""CEL expressions: parsed by cel-expr-python, and evaluated here. Only `model` is cheap to import."""
