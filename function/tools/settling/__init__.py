"""Reconciles an XR until it is at rest, with a stand-in for the cluster, and finds what goes wrong on the way."""
