"""The libraries that Kubernetes adds to CEL. Its two functions for regexps are with the others, in `regex`."""

from function.expressions.library.kubernetes import addresses, formats, lists, quantities, urls, versions  # noqa: F401
