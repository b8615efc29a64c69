"""This package asks for the same release of the provider as the Kubernetes SDK beside it."""

from typing import TYPE_CHECKING

# mypy would read the whole official SDK for this one function.
if TYPE_CHECKING:

    def get_version() -> str: ...

else:
    from pulumi_kubernetes._utilities import get_version as get_version
