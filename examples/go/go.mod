module widgets

go 1.26.6

require (
	github.com/pulumi/pulumi-kubernetes/sdk/v4 v4.32.0
	github.com/pulumi/pulumi/sdk/v3 v3.277.0
)

replace example.com/pulumi-crds => ./sdk/go
