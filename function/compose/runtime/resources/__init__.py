"""The second stage: rendering each template's resources, the XR's status and its connection Secret."""
