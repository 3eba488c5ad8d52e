"""Turns legacy Compositions into pipelines, in memory and in their files."""
