"""The input language, as pydantic models."""
