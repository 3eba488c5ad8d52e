"""What the tools tell their users: problems, findings, and the formats that programs read."""
