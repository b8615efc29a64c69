// Two SDKs of the CRDs in schemas/ in one program: a module, and one in crd2pulumi's mode inside this module.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	gadgets "example.com/pulumi-crds/kubernetes/gadgets/v1"
	widgets "example.com/pulumi-crds/kubernetes/widgets/v1"
	. "tests/harness"
	"tests/mimic/kubernetes"
	oldgadgets "tests/mimic/kubernetes/gadgets/v1"
	oldmeta "tests/mimic/kubernetes/meta/v1"
	"tests/mimic/kubernetes/utilities"
)

func main() {
	url := pulumi.String("a")
	engine := Run(func(ctx *pulumi.Context) error {
		var from gadgets.GadgetSpecFromPtrInput = gadgets.GadgetSpecFromPtr(&gadgets.GadgetSpecFromArgs{Url: url})
		Equal("an alias of a pointer", Await(pulumi.ToSecret(from).(gadgets.GadgetSpecFromPtrOutput).Elem().Url()), `"a"`)

		gadget := Must(gadgets.NewGadget(ctx, "gadget", &gadgets.GadgetArgs{Spec: gadgets.GadgetSpecArgs{
			From: gadgets.GadgetSpecFromArgs{Url: url},
			To:   &gadgets.GadgetSpecToArgs{Url: url},
			Driver: gadgets.GadgetSpecDriverArgs{
				BatchSize:   pulumi.Int(1),
				OtherFields: pulumi.Map{"batchSize": pulumi.Int(2), "token": pulumi.ToSecret("b")},
			},
		}}))
		Equal("a field of nothing", Await(gadget.Spec.Schedule()), "null")

		widget := Must(widgets.NewWidget(ctx, "widget", &widgets.WidgetArgs{Spec: widgets.WidgetSpecArgs{Image: gadget.Spec.From().Url()}}))
		Equal("a field of no status", Await(widget.Status.ReadyReplicas()), "null")
		Equal("no such item", Await(widget.Spec.Ports().Index(pulumi.Int(3)).Name()), `""`)
		Equal("no such key", Await(widget.Spec.Caches().MapIndex(url).MaxAge()), "null")
		Equal("an array of resources", Await(widgets.WidgetArray{widget}.ToWidgetArrayOutput().Index(pulumi.Int(0)).Kind()), `"Widget"`)
		Must(widgets.NewWidgetPatch(ctx, "patch", nil))
		_, err := widgets.NewWidget(ctx, "no-spec", nil)
		Equal("no spec", err.Error(), "missing required argument 'Spec'")

		provider := Must(kubernetes.NewProvider(ctx, "provider", &kubernetes.ProviderArgs{}))
		Must(oldgadgets.NewGadget(ctx, "old", &oldgadgets.GadgetArgs{
			Metadata: oldmeta.ObjectMetaArgs{Name: url},
			Spec:     oldgadgets.GadgetSpecArgs{From: oldgadgets.GadgetSpecFromArgs{Url: url}.ToGadgetSpecFromPtrOutput()},
		}, pulumi.Provider(provider)))
		return nil
	})

	sent := engine.Sent
	Equal("an open object", engine.Inputs("gadget"),
		`{"apiVersion":"gadgets.example.com/v1","kind":"Gadget","spec":{"driver":{"batchSize":1,"token":"b"},"from":{"url":"a"},"to":{"url":"a"}}}`)
	Equal("a secret in it", sent["gadget"].Inputs["spec"].ContainsSecrets(), true)
	Equal("a dependency", len(sent["widget"].RegisterRPC.Dependencies), 1)
	Equal("an alias", sent["widget"].RegisterRPC.Aliases[0].GetSpec().Type, "kubernetes:widgets.example.com/v1beta1:Widget")
	Equal("a patch", sent["patch"].TypeToken+engine.Inputs("patch"),
		`kubernetes:widgets.example.com/v1:WidgetPatch{"apiVersion":"widgets.example.com/v1","kind":"Widget"}`)
	Equal("the official version", sent["widget"].RegisterRPC.Version, sent["provider"].RegisterRPC.Version)
	Equal("its major", Must(utilities.PkgVersion()).Major, uint64(4))
	Equal("crd2pulumi's names", engine.Inputs("old"),
		`{"apiVersion":"gadgets.example.com/v1","kind":"Gadget","metadata":{"name":"a"},"spec":{"from":{"url":"a"}}}`)
}
