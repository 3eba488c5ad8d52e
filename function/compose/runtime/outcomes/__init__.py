"""What a step tells the XR's owner: failed validations, and conditions."""
