"""From a Plan and a request to a response. `run` has the stages, in order."""
