"""What Crossplane and the API server do to the XR and its resources, before and after the steps run."""
