// What the packages of the made-up chart send. web_shop is pinned, and local is its folder.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"example.com/pulumi-platform/kubernetes/charts/local"
	shop "example.com/pulumi-platform/kubernetes/charts/web_shop"
	helmv3 "example.com/pulumi-platform/kubernetes/helm/v3"

	. "tests/harness"
)

func main() {
	values := &shop.Values{
		ReplicaCount: pulumi.Int(2).ToIntOutput(),
		Image:        shop.Untyped[shop.ValuesImage]{Input: pulumi.Map{"digest": pulumi.String("a")}.ToMapOutput()},
		OddKey:       shop.ValuesOddKey{LogLevel: pulumi.String("a")},
		Tolerations:  shop.Array[shop.Toleration]{{Key: pulumi.String("a")}},
		Cache:        &shop.ValuesCache{Enabled: pulumi.Bool(false)},
		OtherFields:  pulumi.Map{"newKey": pulumi.Int(1)},
	}
	engine := Run(func(ctx *pulumi.Context) error {
		Must(shop.NewChart(ctx, "chart", &shop.ChartArgs{Namespace: pulumi.String("a"), Values: values}))
		Must(shop.NewRelease(ctx, "bare", nil))
		login := helmv3.RepositoryOptsArgs{Username: pulumi.String("me")}
		Must(shop.NewRelease(ctx, "login", &shop.ReleaseArgs{RepositoryOpts: &login}))
		Must(shop.NewRelease(ctx, "later", &shop.ReleaseArgs{RepositoryOpts: login.ToRepositoryOptsPtrOutput()}))
		Must(local.NewRelease(ctx, "local", &local.ReleaseArgs{Chart: pulumi.String("./chart")}))
		return nil
	})

	repo := `"repositoryOpts":{"repo":"` + shop.Repository + `"`
	Equal("the token", engine.Sent["chart"].TypeToken, "kubernetes:helm.sh/v4:Chart")
	Equal("a chart", engine.Inputs("chart"), `{"chart":"web-shop","namespace":"a",`+repo+`},"values":{`+
		`"cache":{"enabled":false},"image":{"digest":"a"},"newKey":1,"odd-key":{"log.level":"a"},"replicaCount":2,`+
		`"tolerations":[{"key":"a"}]},"version":"1.2.0"}`)
	start := `{"chart":"web-shop","compat":"true",` + repo
	Equal("a bare release", engine.Inputs("bare"), start+`},"version":"1.2.0"}`)
	for _, name := range []string{"login", "later"} {
		Equal(name, engine.Inputs(name), start+`,"username":"me"},"version":"1.2.0"}`)
	}
	Equal("a local chart", engine.Inputs("local"), `{"chart":"./chart","compat":"true"}`)
}
