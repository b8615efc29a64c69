// Package harness runs programs on Pulumi's mocks, and replays manifests.
package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	// Generated packages import these, so the module must keep them.
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	_ "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

// Engine gives each resource its inputs as its outputs, and keeps what it was sent, by name.
type Engine struct {
	lock sync.Mutex
	Sent map[string]pulumi.MockResourceArgs
}

func (e *Engine) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.Sent[args.Name] = args
	return args.Name + "-id", args.Inputs, nil
}

func (*Engine) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return nil, nil
}

func Run(program pulumi.RunFunc) *Engine {
	engine := &Engine{Sent: map[string]pulumi.MockResourceArgs{}}
	Equal("the error of the program", pulumi.RunErr(program, pulumi.WithMocks("project", "stack", engine)), nil)
	return engine
}

// Inputs is what a resource was sent, as JSON with sorted keys and without the marks of secrets.
func (e *Engine) Inputs(name string) string {
	var reveal func(resource.PropertyValue) (any, bool)
	reveal = func(value resource.PropertyValue) (any, bool) {
		if value.IsSecret() {
			return value.SecretValue().Element.MapRepl(nil, reveal), true
		}
		return nil, false
	}
	return JSON(e.Sent[name].Inputs.MapRepl(nil, reveal))
}

func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func JSON(value any) string {
	return string(Must(json.Marshal(value)))
}

// Await is the value of an output, as JSON.
func Await(output pulumi.Output) string {
	return JSON(Must(internals.UnsafeAwaitOutput(context.Background(), output)).Value)
}

// Equal ends the program if the two differ.
func Equal(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		fmt.Fprintf(os.Stderr, "%s:\n got %v\nwant %v\n", what, got, want)
		os.Exit(1)
	}
}

// Replay sends arguments as they are, and again with each as an output. Pulumi must get the manifest both times, and
// the getters must read it back.
func Replay[Args, Resource any](
	origin, token, manifest string,
	create func(*pulumi.Context, string, *Args, ...pulumi.ResourceOption) (*Resource, error),
	args *Args,
) {
	var fields map[string]any
	Equal(origin, json.Unmarshal([]byte(manifest), &fields), nil)
	engine := Run(func(ctx *pulumi.Context) error {
		Must(create(ctx, "outputs", asOutputs(*args)))
		created := any(Must(create(ctx, "values", args))).(pulumi.Input)
		readBack(origin+": ", pulumi.ToOutput(created), fields)
		return nil
	})
	for _, name := range []string{"values", "outputs"} {
		Equal(origin+": the token", engine.Sent[name].TypeToken, token)
		Equal(origin+": sent as "+name, engine.Inputs(name), manifest)
	}
	fmt.Println("replayed", origin)
}

func asOutputs[Args any](args Args) *Args {
	for _, field := range reflect.ValueOf(&args).Elem().Fields() {
		if field.Kind() == reflect.Interface && !field.IsNil() {
			field.Set(reflect.ValueOf(pulumi.ToOutput(field.Interface())))
		}
	}
	return &args
}

// readBack follows the typed getters to each leaf of a value.
func readBack(path string, output pulumi.Output, want any) {
	call := func(method string, args ...any) pulumi.Output {
		var values []reflect.Value
		for _, arg := range args {
			values = append(values, reflect.ValueOf(arg))
		}
		return reflect.ValueOf(output).MethodByName(method).Call(values)[0].Interface().(pulumi.Output)
	}
	element := output.ElementType()
	if element.Kind() == reflect.Pointer {
		element = element.Elem()
	}
	switch element.Kind() {
	case reflect.Struct:
		for field := range element.Fields() {
			key := field.Tag.Get("pulumi") + field.Tag.Get("wire")
			isUntyped := strings.HasPrefix(field.Name, "Untyped") && field.Type == reflect.TypeFor[pulumi.AnyOutput]()
			if value, ok := want.(map[string]any)[key]; ok && key != "" && !isUntyped {
				getter := field.Name
				if getter == "IsSecret" || strings.HasPrefix(getter, "ElementType") {
					getter = "Get" + getter
				}
				readBack(path+"."+getter, call(getter), value)
			}
		}
	case reflect.Slice:
		for i, item := range want.([]any) {
			readBack(fmt.Sprintf("%s[%d]", path, i), call("Index", pulumi.Int(i)), item)
		}
	case reflect.Map:
		for key, item := range want.(map[string]any) {
			readBack(fmt.Sprintf("%s[%q]", path, key), call("MapIndex", pulumi.String(key)), item)
		}
	default:
		Equal(path, Await(output), JSON(want))
	}
}
