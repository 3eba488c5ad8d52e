"""What any kind of step needs: the request and response, notices, required resources, and the trace."""
