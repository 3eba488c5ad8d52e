"""Makes valid XRs from an XRD, and shrinks one to the smallest that still shows something. Start at `xrs.XrMaker`."""
