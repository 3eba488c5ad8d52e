"""`patchwork crd`, a group of commands."""

import click

from function.cli.lazy import LazyGroup


@click.group("crd", cls=LazyGroup, package=__name__, names=("check", "generate", "sync"))
def command() -> None:
    """Generate CRDs and XRDs, check their upgrades, and sync them between clusters.

    \b
    Example:
      patchwork crd check git:main:apis/xrd.yaml apis/xrd.yaml
    """
