"""The objects of a kustomization, as resources that the program makes. `kustomize.v2` leaves that to the provider."""

from collections.abc import Sequence

import pulumi

from .._manifests import Children, Collection, Transformation, prefixed

__all__ = ["Directory"]


class Directory(Collection):
    """The objects of a kustomization, each as a resource of its own."""

    def __init__(
        self,
        name: str,
        directory: str,
        opts: pulumi.ResourceOptions | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
    ) -> None:
        """The objects of a kustomization, each as a resource of its own.

        :param directory: The folder of the kustomization, or its address in a git repository.
        :param transformations: Functions that change each object, and its options, before its resource is made.
        :param resource_prefix: What starts the Pulumi name of the component and of each resource.
        """
        super().__init__("kubernetes:kustomize:Directory", prefixed(resource_prefix, name), {}, opts)
        children = Children(self, opts, transformations, resource_prefix)
        self._finish([children.rendered_by("kubernetes:kustomize:directory", {"directory": directory})])
