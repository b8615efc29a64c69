// What programs rely on, for the CRD Toy of tests/it/stand_in.rs, and a second package of its group and version.
package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	toys "example.com/pulumi-crds/kubernetes/toys/v1"
	more "example.com/pulumi-more/kubernetes/toys/v1"
	. "tests/harness"
)

// provider answers as the real one does, which renames some keys. Its box holds references to other resources.
type provider struct{ *Engine }

func (p provider) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	id, outputs, err := p.Engine.NewResource(args)
	if args.Name == "box" {
		return id, outputs, err
	}
	var returned map[string]any
	text := strings.ReplaceAll(JSON(outputs.Mappable()), "x-kubernetes-list-type", "x_kubernetes_list_type")
	Equal("the outputs", json.Unmarshal([]byte(text), &returned), nil)
	return id, resource.NewPropertyMapFromMap(returned), err
}

type box struct {
	pulumi.CustomResourceState
	Held pulumi.ArrayOutput `pulumi:"held"`
}

func main() {
	engine := &Engine{Sent: map[string]pulumi.MockResourceArgs{}}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		first := Must(toys.NewToy(ctx, "first", &toys.ToyArgs{Spec: toys.ToySpecArgs{
			Size:       toys.ToySpecSizeXLarge,
			Code:       toys.ToySpecCode301,
			MaxLoad:    pulumi.Int(3),
			Extra:      toys.ToySpecExtraArgs{Known: pulumi.String("a"), OtherFields: pulumi.Map{"unlisted": pulumi.Int(1)}},
			Gate:       toys.ToySpecGateArgs{Until: pulumi.StringPtr("b")},
			SchemaBits: toys.ToySpecSchemaBitsArgs{XKubernetesListType: pulumi.String("map")},
			Steps: toys.ToySpecStepsArray{
				toys.ToySpecStepsArgs{StepName: pulumi.String("c")},
				toys.ToySpecStepsArgs{OtherFields: pulumi.Map{"other": pulumi.Bool(true)}},
			},
		}}))
		Must(toys.NewToy(ctx, "copy", &toys.ToyArgs{Spec: first.Spec}))
		Must(toys.NewToy(ctx, "plain", &toys.ToyArgs{Spec: toys.ToySpecArgs{Size: pulumi.String("small")}}))
		Equal("a renamed field", Await(first.Spec.SchemaBits().XKubernetesListType()), `"map"`)
		Equal("constants", []any{toys.ToySpecSizeEmpty, toys.ToySpecSizeNotEqual, toys.ToySpecSizeInput, toys.ToySpecCodeMinus1},
			[]any{pulumi.String(""), pulumi.String("!="), pulumi.String("input"), pulumi.Int(-1)})

		var holder box
		held := pulumi.Array{first, Must(more.NewBall(ctx, "ball", nil))}
		Equal("a box", ctx.RegisterResource("test:index:Box", "box", pulumi.Map{"held": held}, &holder), nil)
		Equal("references", Await(holder.Held.ApplyT(func(all []any) string {
			_, isBall := all[1].(*more.Ball)
			return fmt.Sprint(Await(all[0].(*toys.Toy).Spec.MaxLoad()), " ", isBall)
		})), `"3 true"`)
		return nil
	}, pulumi.WithMocks("project", "stack", provider{engine}))
	Equal("the error", err, nil)

	spec := `{"code":301,"extra":{"known":"a","unlisted":1},"gate":{"until":"b"},"maxLoad":3,` +
		`"schemaBits":{"x-kubernetes-list-type":"map"},"size":"x-large","steps":[{"stepName":"c"},{"other":true}]}`
	for _, name := range []string{"first", "copy"} {
		Equal(name, engine.Inputs(name), `{"apiVersion":"toys.example.com/v1","kind":"Toy","spec":`+spec+`}`)
	}
}
