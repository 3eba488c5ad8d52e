"""`patchwork simulate`: tries Compositions on many XRs."""
