//! The class of a resource.

use super::settings::JavaSdk;
use super::source::{Source, type_arguments};
use super::text::{javadoc, quoted};
use super::{inputs, named};
use crate::lang::classes::{Base, Member, ResourceClass, Slot, ValueType};
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::put;

pub fn files(sdk: &JavaSdk, resource: &ResourceClass) -> [File; 2] {
    let mut source = Source::new(sdk, &format!("{}.{}", sdk.package_of(&resource.name), resource.name.name));
    let base = match resource.base {
        Base::Custom => "com.pulumi.resources.CustomResource",
        Base::Component => "com.pulumi.resources.ComponentResource",
        Base::Provider => "com.pulumi.resources.ProviderResource",
    };
    let mut out = String::new();
    javadoc(&mut out, "", &resource.docs);
    if resource.deprecation.is_some() {
        put!(out, "@{}", source.import("java.lang.Deprecated"));
    }
    put!(out, "@{}(type = {})", source.import("com.pulumi.core.annotations.ResourceType"), quoted(&resource.token));
    put!(out, "public class {} extends {} {{", resource.name.name, source.import(base));
    for (name, member) in named(&resource.members, true) {
        if let Some(slot) = &member.output {
            export(&mut out, &mut source, &name, member, slot);
        }
    }
    constructors(&mut out, &mut source, resource);
    default_options(&mut out, &mut source, sdk, resource);
    put!(out, "}}");
    [source.finish(&out), inputs::of_resource(sdk, resource)]
}

fn export(out: &mut String, source: &mut Source, name: &str, member: &Member, slot: &Slot) {
    let (output, export) =
        (source.import("com.pulumi.core.Output"), source.import("com.pulumi.core.annotations.Export"));
    let mut classes = Vec::new();
    let tree = type_tree(source, slot.ty.on_the_wire(), &mut classes);
    let tree = if classes.len() == 1 { format!("[{tree}]") } else { tree };
    put!(
        out,
        "    @{export}(name = {}, refs = {{{}}}, tree = \"{tree}\")",
        quoted(&member.output_key),
        classes.join(", ")
    );
    put!(out, "    private {output}<{}> _{name};", source.ty(slot.ty.on_the_wire(), Side::Output));

    let (mut ty, mut value) = (source.ty(&slot.ty, Side::Output), format!("_{name}"));
    if slot.ty == ValueType::Long {
        value = format!("{value}.<{ty}>applyValue(number -> number == null ? null : number.longValue())");
    }
    if !slot.required {
        ty = format!("{}<{ty}>", source.import("java.util.Optional"));
        value = format!("{}.optional({value})", source.import("com.pulumi.core.internal.Codegen"));
    }
    source.document(out, "    ", member);
    put!(out, "    public {output}<{ty}> {name}() {{");
    put!(out, "        return {value};");
    put!(out, "    }}\n");
}

/// A generic type as `@Export` takes it: nested lists of positions in `classes`, such as `[0,1]` for a list of strings.
fn type_tree(source: &mut Source, ty: &ValueType, classes: &mut Vec<String>) -> String {
    let position = classes.len();
    classes.push(format!("{}.class", source.erased(ty, Side::Output)));
    let arguments: Vec<String> = type_arguments(ty).into_iter().map(|ty| type_tree(source, ty, classes)).collect();
    if arguments.is_empty() { position.to_string() } else { format!("[{position},{}]", arguments.join(",")) }
}

fn options_class(source: &mut Source, base: Base) -> String {
    source.import(match base {
        Base::Component => "com.pulumi.resources.ComponentResourceOptions",
        Base::Custom | Base::Provider => "com.pulumi.resources.CustomResourceOptions",
    })
}

fn constructors(out: &mut String, source: &mut Source, resource: &ResourceClass) {
    let (class, args, options) = (&resource.name.name, &resource.args, options_class(source, resource.base));
    let (string, nullable) = (source.import("java.lang.String"), source.import("javax.annotation.Nullable"));
    let token = quoted(if resource.base == Base::Provider { "kubernetes" } else { &resource.token });
    let is_remote = if resource.base == Base::Component { ", true" } else { "" };
    put!(out, "    public {class}({string} name) {{");
    put!(out, "        this(name, {args}.Empty);");
    put!(out, "    }}\n");
    put!(out, "    public {class}({string} name, @{nullable} {args} args) {{");
    put!(out, "        this(name, args, null);");
    put!(out, "    }}\n");
    put!(out, "    public {class}({string} name, @{nullable} {args} args, @{nullable} {options} options) {{");
    put!(out, "        super({token}, name, completed(args), withDefaults(options, null){is_remote});");
    put!(out, "    }}\n");
    if resource.base == Base::Custom {
        let id = format!("{}<{string}> id", source.import("com.pulumi.core.Output"));
        put!(out, "    private {class}({id}, {string} name, @{nullable} {options} options) {{");
        put!(out, "        super({token}, name, null, withDefaults(options, id));");
        put!(out, "    }}\n");
        put!(out, "    /** Reads an existing object, whose ID is {{@code namespace/name}}, or its name alone. */");
        put!(out, "    public static {class} get({string} name, {id}, @{nullable} {options} options) {{");
        put!(out, "        return new {class}(id, name, options);");
        put!(out, "    }}\n");
    }
    put!(out, "    private static {args} completed(@{nullable} {args} args) {{");
    put!(out, "        return {args}.builder(args == null ? {args}.Empty : args).build();");
    put!(out, "    }}\n");
}

fn default_options(out: &mut String, source: &mut Source, sdk: &JavaSdk, resource: &ResourceClass) {
    let (options, nullable) = (options_class(source, resource.base), source.import("javax.annotation.Nullable"));
    let id = format!("{}<{}> id", source.import("com.pulumi.core.Output"), source.import("java.lang.String"));
    put!(out, "    private static {options} withDefaults(@{nullable} {options} options, @{nullable} {id}) {{");
    put!(out, "        var defaults = {options}.builder()");
    put!(out, "            .version(\"{}\")", sdk.package.settings.provider_version);
    if !resource.aliases.is_empty() {
        let alias = source.import("com.pulumi.core.Alias");
        let each = |token: &String| format!("\n                {alias}.builder().type({}).build()", quoted(token));
        put!(out, "            .aliases({})", Vec::from_iter(resource.aliases.iter().map(each)).join(","));
    }
    let secrets = resource.members.iter().filter(|member| member.secret && member.output.is_some());
    let secrets: Vec<String> = secrets.map(|member| quoted(&member.output_key)).collect();
    if !secrets.is_empty() && resource.base == Base::Custom {
        put!(out, "            .additionalSecretOutputs({})", secrets.join(", "));
    }
    put!(out, "            .build();");
    put!(out, "        return {options}.merge(defaults, options, id);");
    put!(out, "    }}");
}
