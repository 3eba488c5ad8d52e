"""`patchwork test`: reading test files, running them on the pipeline runner, and reporting."""
