"""Makes a resource of each object in some manifests, for the components that run in the program.

Names, parents and keys are those of the official SDK, since stacks hold them.
"""

import copy
import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pulumi

from ._runtime import class_of, options
from ._utilities import get_version

Transformation = Callable[[Any, pulumi.ResourceOptions], None] | Callable[[Any], None]


class Collection(pulumi.ComponentResource):
    """A component with a resource for each of its objects."""

    resources: pulumi.Output[dict[str, Any]]
    """The resources, by keys like `apps/v1/Deployment:namespace/name`."""

    ready: pulumi.Output[Sequence[Any]]
    """The resources, for the `depends_on` of what must wait for them all."""

    def get_resource(self, group_version_kind: str, name: str, namespace: str | None = None) -> pulumi.Output[Any]:
        """The resource of one object. Give the namespace only if its manifest does."""
        path = name if namespace is None else pulumi.Output.concat(namespace, "/", name)
        return pulumi.Output.from_input(path).apply(lambda path: self.resources[f"{group_version_kind}:{path}"])

    def _finish(self, parts: Iterable[pulumi.Output[dict[str, Any]]]) -> None:
        merged = pulumi.Output.all(*parts)
        self.resources = merged.apply(lambda parts: {key: part[key] for part in parts for key in part})
        self.ready = self.resources.apply(lambda resources: list(resources.values()))
        self.register_outputs({"resources": self.resources})


def prefixed(prefix: str | None, name: str) -> str:
    return f"{prefix}-{name}" if prefix else name


class Children:
    """How a component makes its resources."""

    def __init__(
        self,
        parent: Collection,
        opts: pulumi.ResourceOptions | None,
        transformations: Sequence[Transformation] | None,
        prefix: str | None = None,
        skip_await: bool | None = None,
    ) -> None:
        version, url = (opts.version, opts.plugin_download_url) if opts else (None, None)
        self.opts = pulumi.ResourceOptions(parent=parent, version=version, plugin_download_url=url)
        self.transformations = [*(transformations or ()), *([_skip_await] if skip_await else ())]
        self.prefix = prefix

    def rendered_by(self, function: str, arguments: dict[str, str]) -> pulumi.Output[dict[str, Any]]:
        """The resources of the objects that a function of the provider gives."""
        opts = pulumi.InvokeOptions(
            parent=self.opts.parent,
            version=self.opts.version or get_version(),
            plugin_download_url=self.opts.plugin_download_url,
        )

        async def render() -> Any:
            # A provider whose configuration is not known yet answers with nothing.
            return (await pulumi.runtime.invoke_async(function, arguments, opts) or {}).get("result") or []

        def register(objects: Any) -> pulumi.Output[Any]:
            found = [each for manifest in objects for each in self._objects(manifest, self.opts)]
            return pulumi.Output.all(*(each.register(self.prefix) for each in found))

        return pulumi.Output.from_input(render()).apply(register).apply(dict)

    def _objects(self, manifest: dict[str, Any], opts: pulumi.ResourceOptions) -> Iterator["_Object"]:
        if not manifest:
            return
        opts = copy.copy(opts)
        for transform in self.transformations:
            _call(transform, manifest, opts)
        if "apiVersion" not in manifest or "kind" not in manifest:
            raise ValueError(f"an object lacks `apiVersion` or `kind`; its keys are {sorted(manifest)}")
        has_name = "name" in (manifest.get("metadata") or {})
        if manifest["kind"].endswith("List") and ("items" in manifest or not has_name):
            for item in manifest.get("items") or ():
                yield from self._objects(item, opts)
        elif has_name:
            yield _Object(manifest, opts)
        else:
            raise ValueError(f"a {manifest['kind']} of {manifest['apiVersion']} has no `metadata.name`")


@dataclasses.dataclass
class _Object:
    manifest: dict[str, Any]
    opts: pulumi.ResourceOptions

    def register(self, prefix: str | None) -> pulumi.Output[Any]:
        """Its key and its resource. A transformation may have made its name an output."""
        metadata = self.manifest["metadata"]
        path = pulumi.Output.all(*(metadata[key] for key in ("namespace", "name") if key in metadata))
        name = path.apply(lambda parts: prefixed(prefix, "/".join(map(str, parts))))
        kind = f"{self.manifest['apiVersion']}/{self.manifest['kind']}"
        return name.apply(lambda name: (f"{kind}:{name}", self._resource(name)))

    def _resource(self, name: str) -> pulumi.CustomResource:
        api_version = self.manifest["apiVersion"]
        token = f"kubernetes:{'' if '/' in api_version else 'core/'}{api_version}:{self.manifest['kind']}"
        fields = {key: value for key, value in self.manifest.items() if key != "status"}
        if (cls := class_of(token)) and cls._kind.is_builtin:
            names = cls._kind.names_by_wire()
            return cls(name, self.opts, **{names.get(key, key): value for key, value in fields.items()})

        # A custom kind stays untyped even if it has a class, since programs read its `spec` by a manifest's keys.
        from .apiextensions.CustomResource import CustomResource, CustomResourceArgs

        if token == "kubernetes:core/v1:Secret":
            fields.update({key: pulumi.Output.secret(fields[key]) for key in ("data", "stringData") if key in fields})
        # The constructor of CustomResource takes no field but `spec` and `metadata`.
        props: Any = CustomResourceArgs(api_version=fields.pop("apiVersion"), kind=fields["kind"])
        vars(props).update({"spec": None, **fields})
        resource = CustomResource.__new__(CustomResource)
        pulumi.CustomResource.__init__(resource, token, name, props, options(self.opts))
        return resource


def _call(transform: Any, manifest: dict[str, Any], opts: pulumi.ResourceOptions) -> None:
    """Only a transformation of exactly two parameters gets the options."""
    parameters = inspect.signature(transform).parameters.values()
    positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    transform(*(manifest, opts)[: 2 if len(positional) == 2 else 1])


def _skip_await(manifest: dict[str, Any]) -> None:
    if metadata := manifest.get("metadata"):
        metadata["annotations"] = {**(metadata.get("annotations") or {}), "pulumi.com/skipAwait": "true"}
