// Literals prints a program that replays manifests as typed literals, as a user would write them.
//
// Its arguments are pairs: the module of an SDK, and a file or a folder of manifests.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	var functions, calls strings.Builder
	count := 0
	for pair := range slices.Chunk(os.Args[1:], 2) {
		kinds := loadResources(pair[0])
		for origin, manifest := range manifests(pair[1]) {
			apiVersion := manifest["apiVersion"].(string)
			if !strings.Contains(apiVersion, "/") {
				apiVersion = "core/" + apiVersion
			}
			token := fmt.Sprintf("kubernetes:%s:%s", apiVersion, manifest["kind"])
			kind, ok := kinds[token]
			if !ok && manifest["kind"] == "CustomResourceDefinition" {
				continue
			} else if !ok {
				panic(fmt.Sprintf("%s: the SDK has no %s", origin, token))
			}
			if _, takesStatus := kind.pkg.structs[kind.name+"Args"]["status"]; !takesStatus {
				delete(manifest, "status")
			}
			count++
			fmt.Fprintf(&calls, "\treplay%d()\n", count)
			fmt.Fprintf(&functions, "func replay%d() {\n\tharness.Replay(%q, %q, %q, %s, &%s)\n}\n", count,
				origin, token, must(json.Marshal(manifest)), kind.pkg.qualify("New"+kind.name), kind.pkg.literal(kind.name, manifest))
		}
	}
	fmt.Println("package main\nimport \"tests/harness\"\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"")
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		if packages[path].isUsed {
			fmt.Printf("import %s %q\n", packages[path].alias, path)
		}
	}
	fmt.Printf("%sfunc main() {\n%s}\n", &functions, &calls)
}

// manifests yields each object below a path, and where it is.
func manifests(root string) func(func(string, map[string]any) bool) {
	return func(yield func(string, map[string]any) bool) {
		must(0, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			decoder := yaml.NewDecoder(strings.NewReader(string(must(os.ReadFile(path)))))
			for i := 1; ; i++ {
				var document yaml.Node
				if err := decoder.Decode(&document); err == io.EOF {
					return nil
				} else if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
				if manifest, ok := data(document.Content[0]).(map[string]any); ok && manifest["kind"] != nil {
					yield(fmt.Sprintf("%s#%d", filepath.Base(path), i), manifest)
				}
			}
		}))
	}
}

// data is what Kubernetes makes of YAML: keys and times are strings, and a null is no value.
func data(node *yaml.Node) any {
	switch node.Kind {
	case yaml.AliasNode:
		return data(node.Alias)
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, data(item))
		}
		return items
	case yaml.MappingNode:
		entries := map[string]any{}
		for entry := range slices.Chunk(node.Content, 2) {
			if value := data(entry[1]); entry[0].Tag == "!!merge" {
				maps.Copy(entries, value.(map[string]any))
			} else if value != nil {
				entries[entry[0].Value] = value
			}
		}
		return entries
	}
	var value any = node.Value
	if node.Tag != "!!timestamp" {
		must(0, node.Decode(&value))
	}
	return value
}

// literal is a value of the struct `<name>Args`.
func (p *pkg) literal(name string, value map[string]any) string {
	fields, others, text := p.structs[name+"Args"], map[string]any{}, ""
	for _, key := range slices.Sorted(maps.Keys(value)) {
		if field, ok := fields[key]; ok && key != "" {
			text += fmt.Sprintf("%s: %s,\n", field.name, field.owner().input(field.input, value[key]))
		} else {
			others[key] = value[key]
		}
	}
	// Where the struct is not open this fails to compile.
	if len(others) > 0 {
		text += fmt.Sprintf("OtherFields: %s,\n", builtin.input("MapInput", others))
	}
	return fmt.Sprintf("%s{\n%s}", p.qualify(name+"Args"), text)
}

// input is a value for an interface of the package, such as `StringArrayInput`.
func (p *pkg) input(name string, value any) string {
	form := strings.TrimSuffix(name, "Input")
	if p.structs[form+"Args"] != nil {
		return p.literal(form, value.(map[string]any))
	}
	if base, ok := strings.CutSuffix(form, "Ptr"); ok {
		return p.input(strings.TrimRight(base, "_")+"Input", value)
	}
	item := p.items[form]
	if p == builtin {
		switch {
		case form == "" && value == nil:
			return "nil"
		case form == "":
			natural := map[string]string{"string": "String", "bool": "Bool", "int": "Int", "float64": "Float64", "[]interface {}": "Array", "map[string]interface {}": "Map"}
			return p.input(natural[fmt.Sprintf("%T", value)]+"Input", value)
		case strings.HasSuffix(form, "Array"):
			item = strings.TrimSuffix(form, "Array") + "Input"
		case strings.HasSuffix(form, "Map"):
			item = strings.TrimSuffix(form, "Map") + "Input"
		default:
			return fmt.Sprintf("pulumi.%s(%#v)", form, value)
		}
	}
	text := ""
	if entries, ok := value.(map[string]any); ok {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			text += fmt.Sprintf("%s: %s,\n", strconv.Quote(key), p.input(item, entries[key]))
		}
	} else {
		for _, each := range value.([]any) {
			text += p.input(item, each) + ",\n"
		}
	}
	return fmt.Sprintf("%s{\n%s}", p.qualify(form), text)
}
