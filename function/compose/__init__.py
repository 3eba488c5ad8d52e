"""The engine: compile an input into a Plan once, then run the Plan for each request."""
