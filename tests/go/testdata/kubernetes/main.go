// What the built-in package has beside plain resources.
package main

import (
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"example.com/pulumi-kubernetes/kubernetes"
	"example.com/pulumi-kubernetes/kubernetes/apiextensions"
	autoscalingv2 "example.com/pulumi-kubernetes/kubernetes/autoscaling/v2"
	corev1 "example.com/pulumi-kubernetes/kubernetes/core/v1"
	metav1 "example.com/pulumi-kubernetes/kubernetes/meta/v1"
	. "tests/harness"
)

func main() {
	os.Setenv("KUBECONFIG", "from-env")
	os.Setenv("PULUMI_K8S_CLIENT_QPS", "2.5")
	os.Setenv("PULUMI_K8S_ENABLE_PATCH_FORCE", "true")
	os.Setenv("PULUMI_K8S_DELETE_UNREACHABLE", "true")
	data := pulumi.StringMap{"key": pulumi.String("value")}
	spec := kubernetes.UntypedArgs{"spec": map[string]any{"size": pulumi.Int(1).ToIntOutput()}}

	engine := Run(func(ctx *pulumi.Context) error {
		provider := Must(kubernetes.NewProvider(ctx, "provider", &kubernetes.ProviderArgs{
			DeleteUnreachable:  pulumi.Bool(false),
			KubeClientSettings: kubernetes.KubeClientSettingsArgs{Burst: pulumi.Int(3)},
		}))
		Must(corev1.NewSecret(ctx, "secret", &corev1.SecretArgs{StringData: data}, pulumi.Provider(provider)))
		Must(corev1.NewSecretPatch(ctx, "secret-patch", &corev1.SecretPatchArgs{Data: data}))
		Must(autoscalingv2.NewHorizontalPodAutoscalerPatch(ctx, "scaler", nil))
		Must(corev1.GetNamespace(ctx, "read", pulumi.ID("default"), nil))
		service := Must(corev1.NewService(ctx, "service", &corev1.ServiceArgs{
			Spec: corev1.ServiceSpecArgs{Type: corev1.ServiceSpecTypeNodePort},
		}))
		Equal("an enum", Await(service.Spec.Type()), `"NodePort"`)
		Equal("an enum's output", Await(corev1.ServiceSpecTypePtr("ClusterIP").ToServiceSpecTypePtrOutput().Elem().ToStringOutput()), `"ClusterIP"`)

		custom := Must(apiextensions.NewCustomResource(ctx, "custom", &apiextensions.CustomResourceArgs{
			ApiVersion: pulumi.String("example.com/v1"), Kind: pulumi.String("Widget"), OtherFields: spec,
		}))
		Equal("other fields", Await(custom.OtherFields), `{"spec":{"size":1}}`)
		Must(apiextensions.NewCustomResourcePatch(ctx, "custom-patch", &apiextensions.CustomResourcePatchArgs{
			ApiVersion: pulumi.String("example.com/v1"), Kind: pulumi.String("Widget"),
			Metadata: metav1.ObjectMetaPatchArgs{Name: pulumi.String("a")},
		}))
		Must(apiextensions.GetCustomResource(ctx, "custom-read", pulumi.ID("a"), &apiextensions.CustomResourceState{
			ApiVersion: pulumi.StringPtr("example.com/v1"), Kind: pulumi.String("Widget"),
		}))
		_, err := apiextensions.NewCustomResource(ctx, "no-kind", &apiextensions.CustomResourceArgs{ApiVersion: pulumi.String("v1")})
		Equal("no kind", err.Error(), "missing required argument 'Kind'")
		return nil
	})

	sent := engine.Sent
	Equal("the provider", engine.Inputs("provider"),
		`{"deleteUnreachable":false,"enablePatchForce":true,"kubeClientSettings":{"burst":3,"qps":2.5},"kubeconfig":"from-env"}`)
	Equal("its version", sent["service"].RegisterRPC.Version, "4.34.2")
	Equal("secret inputs", sent["secret"].Inputs["stringData"].IsSecret() && sent["secret-patch"].Inputs["data"].IsSecret(), true)
	Equal("secret outputs", sent["secret"].RegisterRPC.AdditionalSecretOutputs, []string{"data", "stringData"})
	Equal("a secret", engine.Inputs("secret"), `{"apiVersion":"v1","kind":"Secret","stringData":{"key":"value"}}`)
	Equal("an alias", sent["scaler"].RegisterRPC.Aliases[0].GetSpec().Type, "kubernetes:autoscaling/v1:HorizontalPodAutoscalerPatch")
	Equal("a read", sent["read"].TypeToken+" "+sent["read"].ID, "kubernetes:core/v1:Namespace default")
	Equal("a custom resource", engine.Inputs("custom"), `{"apiVersion":"example.com/v1","kind":"Widget","spec":{"size":1}}`)
	Equal("its token", sent["custom"].TypeToken, "kubernetes:example.com/v1:Widget")
	Equal("its patch", sent["custom-patch"].TypeToken, "kubernetes:example.com/v1:WidgetPatch")
	Equal("its read", sent["custom-read"].TypeToken, "kubernetes:example.com/v1:Widget")
}
