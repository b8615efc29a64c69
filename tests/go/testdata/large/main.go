// A program for the large module of tests/it/go/large_modules.rs.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	v1 "example.com/pulumi-crds/kubernetes/example/v1"
	. "tests/harness"
)

func main() {
	engine := &Engine{Sent: map[string]pulumi.MockResourceArgs{}}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		secret := v1.QuinceSpecSecretRefArgs{KeyName: pulumi.String("a"), Mode: v1.QuinceSpecSecretRefModeRead}
		quince := Must(v1.NewQuince(ctx, "quince", &v1.QuinceArgs{Spec: v1.QuinceSpecArgs{SecretRef: secret}}))
		Must(v1.NewZucchini(ctx, "zucchini", &v1.ZucchiniArgs{Spec: v1.ZucchiniSpecArgs{SecretRef: quince.Spec.SecretRef()}}))
		Equal("an output", Await(quince.Spec.SecretRef().Elem().KeyName()), `"a"`)
		Equal("a conversion", Await(secret.ToAppleSpecSecretRefOutput().Mode()), `"read"`)
		return nil
	}, pulumi.WithMocks("project", "stack", engine))
	Equal("the error", err, nil)

	spec := `{"secretRef":{"keyName":"a","mode":"read"}}`
	Equal("the copy", engine.Inputs("zucchini"), `{"apiVersion":"example.com/v1","kind":"Zucchini","spec":`+spec+`}`)
}
