//! A resource, and the class of its arguments.

use super::settings::DotnetSdk;
use super::text::{document, quoted, source, summary};
use super::{inputs, named, types};
use crate::lang::classes::{Base, ResourceClass};
use crate::lang::file::File;
use crate::lang::text::put;

pub fn file(sdk: &DotnetSdk, resource: &ResourceClass) -> File {
    let (class, args) = (&resource.name.name, &resource.args);
    let members = named(&resource.members, true, [class, args]);
    let (base, options) = match resource.base {
        Base::Custom => ("CustomResource", "global::Pulumi.CustomResourceOptions"),
        Base::Component => ("ComponentResource", "global::Pulumi.ComponentResourceOptions"),
        Base::Provider => ("ProviderResource", "global::Pulumi.CustomResourceOptions"),
    };
    let mut out = String::new();
    summary(&mut out, "", &resource.docs);
    if let Some(deprecation) = &resource.deprecation {
        put!(out, "[global::System.Obsolete({})]", quoted(deprecation));
    }
    let version = &sdk.package.settings.provider_version;
    put!(out, "[global::Pulumi.ResourceType({}, \"{version}\")]", quoted(&resource.token));
    put!(out, "public class {class} : global::Pulumi.{base}");
    put!(out, "{{");
    for (name, member) in &members {
        let Some(slot) = &member.output else { continue };
        // Pulumi's runtime sets only public properties, so nothing can convert a long integer here.
        let ty = types::output(sdk, slot.ty.on_the_wire(), slot.required);
        document(&mut out, member);
        put!(out, "    [global::Pulumi.Output({})]", quoted(&member.output_key));
        put!(out, "    public Output<{ty}> {name} {{ get; private set; }} = null!;\n");
    }
    constructors(&mut out, resource, options);
    default_options(&mut out, sdk, resource, options);
    put!(out, "}}\n");
    summary(&mut out, "", &format!("The arguments of {class}."));
    inputs::class(&mut out, sdk, args, &members, resource.base == Base::Provider);
    source(sdk, &resource.name, None, class, &out)
}

fn constructors(out: &mut String, resource: &ResourceClass, options: &str) {
    let (class, args) = (&resource.name.name, &resource.args);
    let token = quoted(if resource.base == Base::Provider { "kubernetes" } else { &resource.token });
    let is_remote = if resource.base == Base::Component { ", remote: true" } else { "" };
    put!(out, "    public {class}(string name, {args}? args = null, {options}? options = null)");
    put!(out, "        : base({token}, name, args ?? new {args}(), WithDefaults(options, null){is_remote})");
    put!(out, "    {{\n    }}\n");
    if resource.base == Base::Custom {
        put!(out, "    private {class}(Input<string> id, string name, {options}? options)");
        put!(out, "        : base({token}, name, null, WithDefaults(options, id))");
        put!(out, "    {{\n    }}\n");
        summary(out, "    ", "Reads an existing object, whose ID is namespace/name, or its name alone.");
        put!(out, "    public static {class} Get(string name, Input<string> id, {options}? options = null)");
        put!(out, "        => new(id, name, options);\n");
    }
}

fn default_options(out: &mut String, sdk: &DotnetSdk, resource: &ResourceClass, options: &str) {
    put!(out, "    private static {options} WithDefaults({options}? options, Input<string>? id)");
    put!(out, "    {{");
    put!(out, "        var defaults = new {options} {{ Version = \"{}\" }};", sdk.package.settings.provider_version);
    for token in &resource.aliases {
        put!(out, "        defaults.Aliases.Add(new global::Pulumi.Alias {{ Type = {} }});", quoted(token));
    }
    for member in resource.members.iter().filter(|member| member.secret && resource.base == Base::Custom) {
        put!(out, "        defaults.AdditionalSecretOutputs.Add({});", quoted(&member.output_key));
    }
    put!(out, "        var merged = {options}.Merge(defaults, options);");
    put!(out, "        merged.Id = id ?? merged.Id;");
    put!(out, "        return merged;");
    put!(out, "    }}");
}
