// Uses each of the nine resources for Helm, YAML and Kustomize. It runs on the official SDK and on ours.
package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/config"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	helmv4 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v4"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize"
	kustomizev2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize/v2"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	yamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func configMap(name string) map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}}
}

func label(manifest map[string]any, _ ...pulumi.ResourceOption) {
	if metadata, ok := manifest["metadata"].(map[string]any); ok {
		metadata["labels"] = map[string]any{"changed": "yes"}
	}
}

func program(ctx *pulumi.Context) error {
	path, namespace, labels := pulumi.String("./chart"), pulumi.String("default"), []yaml.Transformation{label}
	values := pulumi.Map{"greeting": pulumi.ToSecret("hi")}
	files := pulumi.AssetOrArchiveArray{pulumi.NewFileAsset("chart/values.yaml")}
	release := must(helm.NewRelease(ctx, "release", &helm.ReleaseArgs{Chart: path, Values: values, ValueYamlFiles: files}))
	remote := must(helmv4.NewChart(ctx, "remote-chart", &helmv4.ChartArgs{Chart: path, Namespace: namespace, Values: values}))
	must(yamlv2.NewConfigFile(ctx, "remote-file", &yamlv2.ConfigFileArgs{File: pulumi.String("manifests/remote.yaml")}))
	must(yamlv2.NewConfigGroup(ctx, "remote-group", &yamlv2.ConfigGroupArgs{Objs: pulumi.Array{pulumi.ToMap(configMap("remote-object"))}}))
	must(kustomizev2.NewDirectory(ctx, "remote-directory", &kustomizev2.DirectoryArgs{Directory: pulumi.String("kustomize/new")}))

	chart := must(helm.NewChart(ctx, "chart", helm.ChartArgs{
		Path: path, Namespace: namespace, Values: values, ResourcePrefix: "old", SkipAwait: pulumi.Bool(true),
	}))
	file := must(yaml.NewConfigFile(ctx, "file", &yaml.ConfigFileArgs{File: "manifests/file.yaml", Transformations: labels}))
	must(yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{
		Files: []string{"manifests/group-*.yaml"}, Objs: []map[string]any{configMap("object")}, ResourcePrefix: "old", SkipAwait: true,
	}))
	must(kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{
		Directory: pulumi.String("kustomize/old"), Transformations: labels, ResourcePrefix: "old",
	}))

	must(corev1.NewConfigMap(ctx, "after", &corev1.ConfigMapArgs{
		Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("after")},
		Data: pulumi.StringMap{
			"secret":  file.GetResource("v1/Secret", "default/token", "").(*corev1.Secret).Metadata.Name().Elem(),
			"keys":    pulumi.String(strings.Join(slices.Sorted(maps.Keys(file.Resources)), " ")),
			"context": pulumi.String(config.GetContext(ctx)),
		},
	}, pulumi.DependsOnInputs(chart.Ready)))
	ctx.Export("revision", release.Status.Revision())
	ctx.Export("objects", remote.Resources.ApplyT(func(resources []any) (classes []string) {
		for _, each := range resources {
			if _, ok := each.(*corev1.ConfigMap); ok {
				classes = append(classes, "ConfigMap")
			}
		}
		return classes
	}))
	return nil
}
