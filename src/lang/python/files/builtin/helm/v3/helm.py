"""The objects of a chart, as resources that the program makes. `helm.v4` leaves that to the provider."""

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

import pulumi
from pulumi import Input, Inputs

from ..._manifests import Children, Collection, Transformation, prefixed
from ..._runtime import assign

__all__ = ["BaseChartOpts", "Chart", "ChartOpts", "FetchOpts", "LocalChartOpts"]


@dataclasses.dataclass(repr=False, eq=False)
class FetchOpts:
    """How a chart is downloaded."""

    version: Input[str] | None = None
    """The version of the chart. The default is the latest."""

    ca_file: Input[str] | None = None
    """The certificates of the authorities to trust."""

    cert_file: Input[str] | None = None
    """The client's certificate."""

    key_file: Input[str] | None = None
    """The key of the client's certificate."""

    destination: Input[str] | None = None
    """The folder to download to."""

    keyring: Input[str] | None = None
    """The public keys with which `verify` checks the chart."""

    password: Input[str] | None = None
    """The password for the repository."""

    repo: Input[str] | None = None
    """The URL of the repository."""

    untar_dir: Input[str] | None = None
    """The folder to unpack to, below `destination`."""

    username: Input[str] | None = None
    """The user name for the repository."""

    home: Input[str] | None = None
    """The folder of Helm's configuration."""

    devel: Input[bool] | None = None
    """Consider pre-releases too, unless `version` is set."""

    prov: Input[bool] | None = None
    """Download the provenance file, without checking it."""

    untar: Input[bool] | None = None
    """Has no effect: the provider always unpacks the chart."""

    verify: Input[bool] | None = None
    """Check the chart's signature before it is used."""


class BaseChartOpts:
    """How a chart is rendered, wherever it comes from."""

    namespace: Input[str] | None = None
    """The namespace that the templates see as the release's."""

    values: Inputs | None = None
    """The values, with the keys of the chart's `values.yaml`."""

    transformations: Sequence[Transformation] | None = None
    """Functions that change each object, and its options, before its resource is made."""

    resource_prefix: str | None = None
    """What starts the name of the component and of the release."""

    api_versions: Sequence[Input[str]] | None = None
    """What the templates see in `Capabilities.APIVersions`."""

    include_test_hook_resources: Input[bool] | None = None
    """Make the objects of the chart's test hooks too."""

    skip_crd_rendering: Input[bool] | None = None
    """Leave out the CRDs of the chart's `crds` folder."""

    skip_await: Input[bool] | None = None
    """Do not wait until the objects are ready."""

    kube_version: Input[str] | None = None
    """The version of Kubernetes that the templates see. The default is the cluster's."""

    def __init__(
        self,
        namespace: Input[str] | None = None,
        values: Inputs | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        api_versions: Sequence[Input[str]] | None = None,
        include_test_hook_resources: Input[bool] | None = None,
        skip_crd_rendering: Input[bool] | None = None,
        skip_await: Input[bool] | None = None,
        kube_version: Input[str] | None = None,
    ) -> None:
        assign(locals())

    def to_json(self) -> pulumi.Output[str]:
        """The options as the provider takes them."""
        given = {name: value for name, value in _fields(self).items() if name != "transformations"}
        if "fetch_opts" in given:
            fetch_opts = pulumi.Output.from_input(given["fetch_opts"])
            given["fetch_opts"] = fetch_opts.apply(lambda known: pulumi.Output.from_input(_fields(known)))
        return pulumi.Output.json_dumps(given, default=_fields)


class ChartOpts(BaseChartOpts):
    """A chart from a repository or a registry."""

    chart: Input[str]
    """The name of the chart, after that of its repository unless `repo` or `fetch_opts` gives one."""

    repo: Input[str] | None = None
    """The name under which Helm knows the repository."""

    version: Input[str] | None = None
    """The version of the chart. The default is the latest."""

    fetch_opts: Input[FetchOpts] | None = None
    """How the chart is downloaded."""

    def __init__(
        self,
        chart: Input[str],
        namespace: Input[str] | None = None,
        values: Inputs | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        repo: Input[str] | None = None,
        version: Input[str] | None = None,
        fetch_opts: Input[FetchOpts] | None = None,
        api_versions: Sequence[Input[str]] | None = None,
        include_test_hook_resources: Input[bool] | None = None,
        skip_crd_rendering: Input[bool] | None = None,
        skip_await: Input[bool] | None = None,
        kube_version: Input[str] | None = None,
    ) -> None:
        assign(locals())


class LocalChartOpts(BaseChartOpts):
    """A chart in a folder."""

    path: Input[str]
    """The folder that has `Chart.yaml`."""

    def __init__(
        self,
        path: Input[str],
        namespace: Input[str] | None = None,
        values: Inputs | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        api_versions: Sequence[Input[str]] | None = None,
        include_test_hook_resources: Input[bool] | None = None,
        skip_crd_rendering: Input[bool] | None = None,
        skip_await: Input[bool] | None = None,
        kube_version: Input[str] | None = None,
    ) -> None:
        assign(locals())


class Chart(Collection):
    """The objects of a chart, each as a resource of its own. Helm only renders them, so there is no release."""

    def __init__(
        self, release_name: str, config: ChartOpts | LocalChartOpts, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        """The objects of a chart, each as a resource of its own. Helm only renders them, so there is no release."""
        if not isinstance(config, BaseChartOpts):
            raise TypeError(f"config must be a ChartOpts or a LocalChartOpts, and is a {type(config).__name__}")
        name = prefixed(config.resource_prefix, release_name)
        former = pulumi.ResourceOptions(aliases=[pulumi.Alias(type_="kubernetes:helm.sh/v2:Chart")])
        super().__init__("kubernetes:helm.sh/v3:Chart", name, {}, pulumi.ResourceOptions.merge(opts, former))

        def render(text: str) -> pulumi.Output[dict[str, Any]]:
            known = {**json.loads(text), "release_name": name}
            children = Children(self, opts, config.transformations, skip_await=known.get("skip_await"))
            return children.rendered_by("kubernetes:helm:template", {"jsonOpts": json.dumps(known)})

        self._finish([config.to_json().apply(render)])


def _fields(value: Any) -> Any:
    """The fields of an object that are set."""
    fields = value if isinstance(value, dict) else vars(value)
    return {name: field for name, field in fields.items() if field is not None}
