// Uses each of the nine resources for Helm, YAML and Kustomize. It runs on the official SDK and on ours.
import * as k8s from "@pulumi/kubernetes";
import { Release } from "@pulumi/kubernetes/helm/v3/release";
import { ConfigFile } from "@pulumi/kubernetes/yaml";
import * as pulumi from "@pulumi/pulumi";

const configMap = (name: string) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });

function label(manifest: any, opts: pulumi.CustomResourceOptions) {
    manifest.metadata = { ...manifest.metadata, labels: { changed: "yes" } };
    opts.ignoreChanges = ["metadata.finalizers"];
}

const values = { greeting: pulumi.secret("hi") };
const valueYamlFiles = [new pulumi.asset.FileAsset("chart/values.yaml")];
const release = new Release("release", { chart: "./chart", values, valueYamlFiles });
const remote = new k8s.helm.v4.Chart("remote-chart", { chart: "./chart", namespace: "default", values, skipAwait: true });
new k8s.yaml.v2.ConfigFile("remote-file", { file: "manifests/remote.yaml" });
new k8s.yaml.v2.ConfigGroup("remote-group", { objs: [configMap("remote-object")], resourcePrefix: "" });
new k8s.kustomize.v2.Directory("remote-directory", { directory: "kustomize/new" });

const options = { path: "./chart", namespace: "default", values, resourcePrefix: "old", skipCRDRendering: true };
const chart = new k8s.helm.v3.Chart("chart", { ...options, skipAwait: true }, { version: "4.34.2" });
const file = new ConfigFile("file", { file: "manifests/file.yaml", transformations: [label], skipAwait: true });
new k8s.yaml.ConfigGroup("group", {
    files: ["kustomize/../manifests/group-a.yaml", "./man*/**/group-{b,c}.y?ml", "missing.yaml"],
    yaml: JSON.stringify(configMap("text")),
    objs: [configMap("object")],
    resourcePrefix: "old",
    skipAwait: true,
});
new k8s.kustomize.Directory("directory", { directory: "kustomize/old", transformations: [label], resourcePrefix: "old" });

const account = file.getResource("v1/ServiceAccount", "listed");
const shelf = file.getCustomResource<k8s.apiextensions.CustomResource>("shop.example.com/v1/Shelf", "decoded");
const data = {
    class: account.apply((found) => found.constructor.name),
    pull: account.imagePullSecrets[0].name,
    secret: file.getResourceProperty("v1/Secret", "default", "token", "metadata").name,
    shelf: shelf.kind,
    keys: file.resources.apply((resources) => Object.keys(resources).sort().join(" ")),
};
new k8s.core.v1.ConfigMap("after", { metadata: { name: "after" }, data }, { dependsOn: chart.ready });

export const revision = release.status.revision;
export const objects = remote.resources.apply((resources) => resources?.map((each) => each.constructor.name));
