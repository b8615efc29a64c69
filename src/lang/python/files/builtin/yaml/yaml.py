"""The objects of YAML files and texts, as resources that the program makes. `yaml.v2` leaves that to the provider."""

import glob
import warnings
from collections.abc import Sequence
from pathlib import Path

import pulumi

from .._manifests import Children, Collection, Transformation, prefixed

__all__ = ["ConfigFile", "ConfigGroup"]


class ConfigFile(Collection):
    """The objects of a YAML file, each as a resource of its own."""

    def __init__(
        self,
        name: str,
        file: str | None = None,
        opts: pulumi.ResourceOptions | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        file_id: str | None = None,
        skip_await: bool | None = None,
    ) -> None:
        """The objects of a YAML file, each as a resource of its own.

        :param file: The path or the URL of the file.
        :param transformations: Functions that change each object, and its options, before its resource is made.
        :param resource_prefix: What starts the Pulumi name of the component and of each resource.
        :param file_id: Deprecated. The former name of `file`.
        :param skip_await: Do not wait until the objects are ready.
        """
        if file_id is not None:
            warnings.warn("`file_id` is deprecated: pass `file`", DeprecationWarning, stacklevel=2)
            file = file_id
        if file is None:
            raise TypeError("Missing required property 'file'")
        super().__init__("kubernetes:yaml:ConfigFile", prefixed(resource_prefix, name), {}, opts)
        self._finish([_decode(Children(self, opts, transformations, resource_prefix, skip_await), _read(file))])


class ConfigGroup(Collection):
    """The objects of any number of YAML files and texts, each as a resource of its own."""

    def __init__(
        self,
        name: str,
        files: Sequence[str] | None = None,
        yaml: Sequence[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        skip_await: bool | None = None,
    ) -> None:
        """The objects of any number of YAML files and texts, each as a resource of its own.

        :param files: Paths, globs or URLs of files.
        :param yaml: Texts, each with any number of documents.
        :param transformations: Functions that change each object, and its options, before its resource is made.
        :param resource_prefix: What starts the Pulumi name of the component and of each resource.
        :param skip_await: Do not wait until the objects are ready.
        """
        super().__init__("kubernetes:yaml:ConfigGroup", prefixed(resource_prefix, name), {}, opts)
        children = Children(self, opts, transformations, resource_prefix, skip_await)
        paths = [path for each in _listed(files) for path in ([each] if _is_url(each) else glob.glob(each))]
        of_files = [ConfigFile(path, path, children.opts, children.transformations, resource_prefix) for path in paths]
        of_texts = [_decode(children, text) for text in _listed(yaml)]
        self._finish([*(file.resources for file in of_files), *of_texts])


def _listed(texts: Sequence[str] | None) -> Sequence[str]:
    """A string is a sequence of strings too, and is not meant letter by letter."""
    return [texts] if isinstance(texts, str) else texts or []


def _decode(children: Children, text: str) -> pulumi.Output[dict[str, pulumi.CustomResource]]:
    return children.rendered_by("kubernetes:yaml:decode", {"text": text})


def _is_url(file: str) -> bool:
    return file.startswith(("http://", "https://"))


def _read(file: str) -> str:
    if not _is_url(file):
        return Path(file).read_text(encoding="utf-8-sig")
    from urllib.request import urlopen

    with urlopen(file) as response:
        return response.read().decode("utf-8-sig")
