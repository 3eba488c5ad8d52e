"""Where each field of a rendered resource came from, and so which fields hold secrets."""
