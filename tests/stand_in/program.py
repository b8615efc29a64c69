"""Uses each of the nine resources for Helm, YAML and Kustomize. It runs on the official SDK and on ours."""

import pulumi
import pulumi_kubernetes as k8s
from pulumi_kubernetes.helm.v3 import Chart, LocalChartOpts, Release
from pulumi_kubernetes.yaml.yaml import ConfigFile


def config_map(name):
    return f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}"


def label(manifest, opts):
    manifest.setdefault("metadata", {})["labels"] = {"changed": "yes"}
    manifest["metadata"]["generate_name"] = "unused-"
    opts.ignore_changes = ["metadata.finalizers"]


def annotate(manifest, key="changed", value="yes"):
    manifest["metadata"]["annotations"] = {key: value}


values = {"greeting": pulumi.Output.secret("hi")}
release = Release("release", chart="./chart", values=values, value_yaml_files=[pulumi.FileAsset("chart/values.yaml")])
remote = k8s.helm.v4.Chart("remote-chart", chart="./chart", namespace="default", values=values, skip_await=True)
k8s.yaml.v2.ConfigFile("remote-file", k8s.yaml.v2.ConfigFileArgs(file="manifests/remote.yaml"))
k8s.yaml.v2.ConfigGroup("remote-group", yaml=config_map("remote-text"), resource_prefix="")
k8s.kustomize.v2.Directory("remote-directory", directory="kustomize/new")

options = LocalChartOpts("./chart", "default", values, [annotate], resource_prefix="old", skip_await=True)
chart = Chart("chart", options, pulumi.ResourceOptions(version="4.34.2"))
file = ConfigFile("file", "manifests/file.yaml", transformations=[label])
k8s.yaml.ConfigGroup("group", ["manifests/group-*.yaml"], [config_map("text")], resource_prefix="old", skip_await=True)
k8s.kustomize.Directory("directory", "kustomize/old", transformations=[annotate], resource_prefix="old")

account = file.get_resource("v1/ServiceAccount", "listed")
k8s.core.v1.ConfigMap(
    "after",
    metadata={"name": "after"},
    data={
        "class": account.apply(lambda found: type(found).__name__),
        "pull": account.image_pull_secrets[0].name,
        "secret": file.get_resource("v1/Secret", "token", "default").metadata.name,
        "shelf": file.get_resource("shop.example.com/v1/Shelf", "decoded").spec.apply(
            lambda spec: str(spec["maxLoad"])
        ),
        "keys": file.resources.apply(lambda resources: " ".join(sorted(resources))),
    },
    opts=pulumi.ResourceOptions(depends_on=chart.ready),
)
pulumi.export("revision", release.status.revision)
pulumi.export("objects", remote.resources.apply(lambda resources: [type(each).__name__ for each in resources or []]))
