"""What NEW does to the resources and connection details of one XR. Start at `effect`."""
