//! A resource: its struct, its arguments, and the functions that create and read it.

use std::sync::Arc;

use super::decoded::{self, LossyTypes};
use super::forms::{GoObject, element_type};
use super::package::{Flavor, GoPackage};
use super::structs::{StructFields, is_untaggable};
use super::text::{doc_comment, marked, quoted};
use crate::lang::docs;
use crate::lang::file::File;
use crate::lang::text::{put, uncapitalised};
use crate::model::{Category, Module, Resource, Text};

const OPTIONS: &str = "opts ...pulumi.ResourceOption";

/// A resource, with what the types of its module decide for it.
#[derive(Debug, PartialEq)]
pub struct GoResource {
    pub resource: Arc<Resource>,
    /// Whether the constructor turns the arguments into maps, so that Pulumi need not read their tags.
    sends_untyped: bool,
    /// The wire names of the outputs that the SDK decodes itself, sorted.
    decoded: Vec<Text>,
}

impl GoResource {
    pub fn all(module: &Module, lossy: &LossyTypes) -> Vec<Self> {
        let has_untaggable_type = module.types.iter().flat_map(|ty| &ty.fields).any(is_untaggable);
        let of = |resource: &Arc<Resource>| Self {
            resource: resource.clone(),
            sends_untyped: has_untaggable_type || is_loose(resource),
            decoded: resource
                .outputs
                .iter()
                .filter(|field| lossy.are_in(field))
                .map(|field| field.wire.clone())
                .collect(),
        };
        module.resources.iter().map(of).collect()
    }

    pub fn needs_untyped_runtime(&self) -> bool {
        self.sends_untyped || !self.decoded.is_empty()
    }
}

/// Whether the arguments may hold a field that no `pulumi` tag names.
fn is_loose(resource: &Resource) -> bool {
    // The loose objects of the built-in API are unions, which Pulumi sends as they are.
    let holds_open_objects = resource.has_loose_objects && resource.identity.gvk.group != "apiextensions.k8s.io";
    resource.open || holds_open_objects || resource.inputs.iter().any(is_untaggable)
}

pub fn file(package: &GoPackage, GoResource { resource, sends_untyped, decoded }: &GoResource) -> File {
    let identity = &resource.identity;
    let object = GoObject::resource(package, &identity.name);
    let name = object.base_name();
    let inputs = StructFields::new(package, &resource.inputs, resource.open, &[&identity.name]);
    let mut outputs = StructFields::new(package, &resource.outputs, resource.open, &[&identity.name]);
    // Pulumi keeps these two outputs for itself, and would never resolve a field of their name.
    outputs.fields.retain(|named| !matches!(&*named.field.wire, "id" | "urn"));
    outputs.fields.iter_mut().for_each(|named| named.is_decoded = decoded.binary_search(&named.field.wire).is_ok());
    let class = ResourceClass {
        name,
        token: &identity.token,
        category: resource.category,
        is_deprecated: resource.is_deprecated(),
        decodes_outputs: outputs.fields.iter().any(|named| named.is_decoded),
    };

    let has_required = resource.inputs.iter().any(|field| field.required);
    let standard: &[&str] = if has_required { &["context", "errors", "reflect"] } else { &["context", "reflect"] };
    let mut out = package.header(standard, inputs.fields.iter().chain(&outputs.fields).map(|named| named.field));
    resource_struct(&mut out, name, resource, &outputs);
    class.start_constructor(&mut out);
    complete_arguments(&mut out, &inputs);
    complete_options(&mut out, resource);
    class.end_constructor(&mut out, if *sends_untyped { "untyped(&sent)" } else { "&sent" });
    if resource.category != Category::Component {
        class.read_function(&mut out);
    }
    if class.decodes_outputs {
        decoded::method(&mut out, package, name, &outputs);
    }
    argument_structs(&mut out, name, &inputs);
    object.print_forms(&mut out, &outputs);
    put!(out, "\nfunc init() {{");
    put!(out, "\tregisterResource({}, (*{name})(nil))", quoted(&identity.token));
    if identity.builtin && resource.category == Category::Object {
        put!(out, "\tresourceTypes[{}] = typeOf((*{name})(nil))", quoted(&format!("builtin {}", identity.token)));
    }
    object.register(&mut out);
    put!(out, "}}");
    File::new(format!("{}.go", uncapitalised(&identity.file)), out).about(&identity.gvk)
}

fn resource_struct(out: &mut String, name: &str, resource: &Resource, outputs: &StructFields) {
    put!(out);
    doc_comment(out, &marked(docs::of_resource(resource).into(), resource.is_deprecated()));
    put!(out, "type {name} struct {{");
    put!(out, "\tpulumi.{}ResourceState", if resource.category == Category::Component { "" } else { "Custom" });
    if resource.open || !outputs.fields.is_empty() {
        put!(out);
        outputs.declare(out, Flavor::Output);
        decoded::declare_untyped(out, outputs);
    }
    put!(out, "}}");
}

fn complete_arguments(out: &mut String, inputs: &StructFields) {
    for named in &inputs.fields {
        let (field, name) = (named.field, named.name());
        if field.required {
            put!(out, "\tif sent.{name} == nil {{");
            put!(out, "\t\treturn nil, errors.New(\"missing required argument '{name}'\")");
            put!(out, "\t}}");
        }
        if let Some(constant) = &field.constant {
            put!(out, "\tsent.{name} = pulumi.String({})", quoted(constant));
        }
        if field.secret {
            put!(out, "\tsecret(&sent.{name})");
        }
    }
}

fn complete_options(out: &mut String, resource: &Resource) {
    let secrets = resource.outputs.iter().filter(|field| field.secret);
    let secrets: Vec<String> = secrets.map(|field| quoted(&field.wire).to_string()).collect();
    if !secrets.is_empty() {
        put!(out, "\topts = with(opts, pulumi.AdditionalSecretOutputs([]string{{{}}}))", secrets.join(", "));
    }
    if !resource.identity.aliases.is_empty() {
        put!(out, "\topts = with(opts, pulumi.Aliases([]pulumi.Alias{{");
        for alias in &resource.identity.aliases {
            put!(out, "\t\t{{Type: pulumi.String({})}},", quoted(alias));
        }
        put!(out, "\t}}))");
    }
}

/// What the functions that make a resource know of it.
pub struct ResourceClass<'a> {
    pub name: &'a str,
    pub token: &'a str,
    pub category: Category,
    pub is_deprecated: bool,
    pub decodes_outputs: bool,
}

impl ResourceClass<'_> {
    /// The start of `New<name>`, which copies its arguments to `sent`.
    pub fn start_constructor(&self, out: &mut String) {
        let name = self.name;
        self.comment(out, &format!("New{name} registers a resource under a name that is unique in its stack."));
        put!(out, "func New{name}(ctx *pulumi.Context, name string, args *{name}Args, {OPTIONS}) (*{name}, error) {{");
        put!(out, "\tvar sent {name}Args");
        put!(out, "\tif args != nil {{");
        put!(out, "\t\tsent = *args");
        put!(out, "\t}}");
    }

    /// The end of `New<name>`, which registers the resource with the arguments that the expression `sent` gives.
    pub fn end_constructor(&self, out: &mut String, sent: &str) {
        let sort = if self.category == Category::Component { "RemoteComponent" } else { "" };
        self.return_resource(out, &format!("Register{sort}Resource({}, name, {sent}", quoted(self.token)));
    }

    fn read_function(&self, out: &mut String) {
        let name = self.name;
        let id = "Its id is `<namespace>/<name>`, or `<name>` if it has no namespace.";
        let parameters = format!("ctx *pulumi.Context, name string, id pulumi.IDInput, state *{name}State, {OPTIONS}");
        self.comment(out, &format!("Get{name} reads an existing object. {id}"));
        put!(out, "func Get{name}({parameters}) (*{name}, error) {{");
        self.return_resource(out, &format!("ReadResource({}, name, id, state", quoted(self.token)));
        put!(out, "\n// {name}State is empty, since the id alone finds an object.");
        put!(out, "type {name}State struct{{}}");
        element_type(out, format_args!("{name}State"), "struct{}");
    }

    fn comment(&self, out: &mut String, text: &str) {
        put!(out, "\n// {text}");
        if self.is_deprecated {
            put!(out, "//\n// Deprecated: see [{}].", self.name);
        }
    }

    /// Ends a function with a call of Pulumi's that fills in a resource. `call` lacks its last two arguments.
    fn return_resource(&self, out: &mut String, call: &str) {
        put!(out, "\tvar resource {}", self.name);
        put!(out, "\tif err := ctx.{call}, &resource, withVersion(opts)...); err != nil {{");
        put!(out, "\t\treturn nil, err");
        put!(out, "\t}}");
        if self.decodes_outputs {
            put!(out, "\tresource.DecodeOutputs()");
        }
        put!(out, "\treturn &resource, nil");
        put!(out, "}}");
    }
}

pub fn argument_structs(out: &mut String, name: &str, fields: &StructFields) {
    put!(out, "\n// {name}Args are the arguments of [New{name}].");
    put!(out, "type {name}Args struct {{");
    fields.declare(out, Flavor::Input);
    put!(out, "}}");
    put!(out, "\ntype args{name} struct {{");
    fields.declare(out, Flavor::Plain);
    put!(out, "}}");
    element_type(out, format_args!("{name}Args"), format_args!("args{name}"));
}
