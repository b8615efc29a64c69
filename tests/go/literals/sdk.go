package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// pkg is what the source of one package declares.
type pkg struct {
	alias  string
	isUsed bool
	// The fields of each struct, by their names in a manifest.
	structs map[string]map[string]field
	// The item type of each array and map.
	items map[string]string
	// The name of each resource, by its token.
	resources map[string]string
}

type field struct {
	name, input string
	owner       func() *pkg
}

type kind struct {
	pkg  *pkg
	name string
}

var (
	builtin      = &pkg{alias: "pulumi"}
	packages     = map[string]*pkg{}
	registration = regexp.MustCompile(`var resource (\w+)\n.*RegisterResource\("(.*?)"`)
)

func (p *pkg) qualify(name string) string {
	p.isUsed = true
	return p.alias + "." + name
}

// list has the import path and the folder of each package that matches.
func list(pattern string) (found [][]string) {
	command := exec.Command("go", "list", "-f", "{{.ImportPath}} {{.Dir}}", pattern)
	command.Stderr = os.Stderr
	for line := range strings.Lines(string(must(command.Output()))) {
		found = append(found, strings.SplitN(strings.TrimSpace(line), " ", 2))
	}
	return found
}

func loadResources(module string) map[string]kind {
	kinds := map[string]kind{}
	for _, found := range list(module + "/...") {
		p := load(found[0], found[1])
		for token, name := range p.resources {
			kinds[token] = kind{p, name}
		}
	}
	return kinds
}

func imported(path string) *pkg {
	if strings.HasSuffix(path, "/go/pulumi") {
		return builtin
	} else if p := packages[path]; p != nil {
		return p
	}
	return load(path, list(path)[0][1])
}

func load(path, folder string) *pkg {
	if p := packages[path]; p != nil {
		return p
	}
	p := &pkg{fmt.Sprint("p", len(packages)), false, map[string]map[string]field{}, map[string]string{}, map[string]string{}}
	packages[path] = p
	for _, name := range must(filepath.Glob(filepath.Join(folder, "*.go"))) {
		if strings.HasSuffix(name, ".aliases.go") {
			continue
		}
		source := must(os.ReadFile(name))
		if !strings.HasPrefix(filepath.Base(name), "pulumiTypes") {
			if match := registration.FindSubmatch(source); match != nil {
				// A kind `XList` shares its token with the list of `X`, which is then called `X_List`.
				token, name := string(match[2]), string(match[1])
				if p.resources[token] == "" || !strings.HasSuffix(name, "_List") && !strings.HasSuffix(name, "_Patch") {
					p.resources[token] = name
				}
			}
		}
		file := must(parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution))
		imports := map[string]string{}
		for _, each := range file.Imports {
			path := must(strconv.Unquote(each.Path.Value))
			if imports[filepath.Base(path)] = path; each.Name != nil {
				imports[each.Name.Name] = path
			}
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				p.declare(spec, imports)
			}
		}
	}
	return p
}

func (p *pkg) declare(spec *ast.TypeSpec, imports map[string]string) {
	name := spec.Name.Name
	switch ty := spec.Type.(type) {
	case *ast.ArrayType:
		p.items[name] = fmt.Sprint(ty.Elt)
	case *ast.MapType:
		p.items[name] = fmt.Sprint(ty.Value)
	case *ast.StructType:
		fields := map[string]field{}
		for _, each := range ty.Fields.List {
			if each.Tag == nil {
				continue
			}
			// Only the struct of arguments has types that are inputs.
			found := field{each.Names[0].Name, fmt.Sprint(each.Type), func() *pkg { return p }}
			if foreign, ok := each.Type.(*ast.SelectorExpr); ok {
				found.input, found.owner = foreign.Sel.Name, func() *pkg { return imported(imports[fmt.Sprint(foreign.X)]) }
			}
			if tag := reflect.StructTag(must(strconv.Unquote(each.Tag.Value))); strings.HasSuffix(found.input, "Input") {
				fields[tag.Get("pulumi")+tag.Get("wire")] = found
			}
		}
		if len(fields) > 0 {
			p.structs[name] = fields
		}
	}
}
