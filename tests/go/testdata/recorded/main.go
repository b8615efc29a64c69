// Runs the program beside this file on mocks, and prints the URN and the inputs of each resource, as JSON.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	decoder "gopkg.in/yaml.v3"

	"tests/harness"
)

type provider struct{ *harness.Engine }

func (provider) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	var objects []any
	switch given := args.Args.Mappable(); args.Token {
	case "kubernetes:yaml:decode":
		for documents := decoder.NewDecoder(strings.NewReader(given["text"].(string))); ; {
			object := map[string]any{}
			if documents.Decode(&object) == io.EOF {
				break
			}
			objects = append(objects, object)
		}
	case "kubernetes:kustomize:directory":
		objects = append(objects, configMap(strings.ReplaceAll(given["directory"].(string), "/", "-")))
	default:
		var options map[string]any
		harness.Equal("the options", json.Unmarshal([]byte(given["jsonOpts"].(string)), &options), nil)
		object := configMap(options["release_name"].(string))
		object["data"] = options["values"]
		objects = append(objects, object)
	}
	return resource.NewPropertyMapFromMap(map[string]any{"result": objects}), nil
}

func main() {
	engine := &harness.Engine{Sent: map[string]pulumi.MockResourceArgs{}}
	harness.Equal("the error", pulumi.RunErr(program, pulumi.WithMocks("project", "stack", provider{engine})), nil)
	requests := map[string]any{}
	for name, sent := range engine.Sent {
		request := sent.RegisterRPC
		requests[sent.TypeToken+" "+name] = map[string]any{
			"parent": request.Parent, "remote": request.Remote, "aliases": len(request.Aliases), "object": request.Object,
		}
	}
	fmt.Println(harness.JSON(requests))
}
