//! Interfaces and type expressions, and the imports that a file needs for them.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::enums::LARGE_ENUMS_STEM;
use super::js_and_ts::typescript_header;
use super::names::{self, METADATA_STEM, UPSTREAM};
use super::settings::NodeSdk;
use super::text::{comment, key, literal_union, quoted};
use crate::lang::part::Side;
use crate::lang::text::put;
use crate::lang::{docs, large_enums};
use crate::model::{Constraints, Field, ModuleId, ObjectType, Section, Type, TypeRef};

/// Outputs repeat only the first sentence of what inputs say, since descriptions are most of what the compiler reads.
pub fn description(text: Option<&str>, side: Side) -> &str {
    let text = text.unwrap_or_default();
    if side == Side::Input { text } else { docs::first_sentence(text) }
}

/// A file that declarations import. They stand in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Import<'a> {
    Pulumi,
    Upstream(Side),
    Metadata,
    Types(&'a ModuleId, Side),
    Enums,
    LargeEnums,
}

impl Import<'_> {
    /// The path of the import, from a file of `module` that `defines` these types.
    fn path(self, module: &ModuleId, defines: Defines) -> String {
        let (to_module, to_root) = match defines {
            Defines::Section(..) => ("..", "../../.."),
            Defines::NoType | Defines::Module(_) => (".", "../.."),
        };
        match self {
            Self::Pulumi => format!("{to_root}/_pulumi"),
            Self::Upstream(side) => format!("{UPSTREAM}/types/{}", side.name()),
            Self::Metadata => format!("{to_root}/{METADATA_STEM}"),
            Self::Types(id, side) if id == module => format!("{to_module}/_{}", side.name()),
            Self::Types(id, side) => format!("{to_root}/{}/_{}", names::folder(id), side.name()),
            Self::Enums => format!("{to_root}/types/enums/{}", names::folder(module)),
            Self::LargeEnums => format!("{to_module}/{LARGE_ENUMS_STEM}"),
        }
    }

    /// The name of the import in a file of `module`. It starts in lower case, so no kind can shadow it.
    fn name(self, module: &ModuleId) -> impl fmt::Display {
        fmt::from_fn(move |formatter| match self {
            Self::Pulumi => formatter.write_str("pulumi"),
            Self::Upstream(side) => write!(formatter, "kubernetes${}s", side.name()),
            Self::Metadata => formatter.write_str("metadata"),
            Self::Types(id, side) if id == module => write!(formatter, "{}s", side.name()),
            Self::Types(id, side) => write!(formatter, "{}${}${}s", id.label, id.version, side.name()),
            Self::Enums => formatter.write_str("enums"),
            Self::LargeEnums => formatter.write_str("values"),
        })
    }
}

/// The types that a file defines, and so can name without an import.
#[derive(Clone, Copy)]
pub enum Defines<'a> {
    NoType,
    Module(Side),
    /// The file lies one folder below its module's.
    Section(&'a Section, Side),
}

/// A file of declarations of one module. It names no global, which a kind could shadow.
pub struct Declarations<'a> {
    sdk: &'a NodeSdk<'a>,
    module: &'a ModuleId,
    defines: Defines<'a>,
    imports: BTreeSet<Import<'a>>,
    /// What follows the imports.
    pub out: String,
}

impl<'a> Declarations<'a> {
    pub fn new(sdk: &'a NodeSdk, module: &'a ModuleId, defines: Defines<'a>) -> Self {
        Self { sdk, module, defines, imports: BTreeSet::from([Import::Pulumi]), out: String::new() }
    }

    pub fn into_text(mut self) -> String {
        let mut head = typescript_header();
        for import in self.imports {
            put!(head, "import * as {} from \"{}\";", import.name(self.module), import.path(self.module, self.defines));
        }
        self.out.insert_str(0, &head);
        self.out
    }

    pub fn open_interface(&mut self, name: &str, description: &str) {
        put!(self.out);
        comment(&mut self.out, "", description, None);
        self.out.extend(["export interface ", name, " {\n"]);
    }

    pub fn close_interface(&mut self, takes_unknown_fields: bool) {
        if takes_unknown_fields {
            put!(self.out, "    [key: string]: any;");
        }
        put!(self.out, "}}");
    }

    /// A property of an interface. As in the upstream SDK no output is optional, so that a program can reach into one
    /// without a check at each step.
    pub fn property(&mut self, field: &'a Field, side: Side) {
        let is_optional = side == Side::Input && !field.required;
        self.comment_and_key(field, "", side);
        self.out.push_str(if is_optional { "?: " } else { ": " });
        if side == Side::Output || field.ty == Type::Any {
            self.field_type(field, side);
        } else {
            self.out.push_str("pulumi.Input<");
            self.field_type(field, side);
            self.out.push_str(if field.is_nullable() { " | null" } else { "" });
            self.out.push_str(if is_optional { " | undefined>" } else { ">" });
        }
        // To the compiler, an object that omits this field still has the member that it inherits.
        if is_optional && names::is_object_member(&field.wire) {
            self.out.extend([" | {}[\"", &field.wire, "\"]"]);
        }
        self.out.push_str(";\n");
    }

    /// A property of a resource's class.
    pub fn resource_output(&mut self, field: &'a Field) {
        self.comment_and_key(field, "readonly ", Side::Output);
        self.out.push_str(": pulumi.Output<");
        self.field_type(field, Side::Output);
        self.out.push_str(">;\n");
    }

    /// A type of the upstream SDK's `meta/v1`, or the package's own declaration of it.
    pub fn upstream_type(&mut self, name: &str, side: Side) {
        if self.sdk.declares_metadata() {
            self.qualifier(Import::Metadata);
            self.out.extend([side.name(), ".", name]);
        } else {
            self.qualifier(Import::Upstream(side));
            self.out.extend(["meta.v1.", name]);
        }
    }

    fn comment_and_key(&mut self, field: &Field, modifier: &str, side: Side) {
        // The type of a constant says all that there is to say.
        if field.constant.is_none() {
            let text = match side {
                Side::Input => docs::of_field(field),
                Side::Output => description(field.description.as_deref(), side).into(),
            };
            comment(&mut self.out, "    ", &text, field.is_deprecated().then_some("@deprecated"));
        }
        let _ = write!(self.out, "    {modifier}{}", key(&field.wire));
    }

    fn field_type(&mut self, field: &'a Field, side: Side) {
        match &field.constant {
            Some(constant) => _ = write!(self.out, "{}", quoted(constant)),
            None => self.ty(&field.ty, side, field.constraints.as_deref()),
        }
    }

    /// `constraints` say which elements may be null.
    fn ty(&mut self, ty: &'a Type, side: Side, constraints: Option<&Constraints>) {
        let of_element = constraints.and_then(|constraints| constraints.element.as_deref());
        match ty {
            Type::Any => self.out.push_str("any"),
            Type::Asset => self.out.push_str("pulumi.Asset | pulumi.Archive"),
            Type::Bool => self.out.push_str("boolean"),
            Type::Int | Type::Number => self.out.push_str("number"),
            Type::String => self.out.push_str("string"),
            Type::Literals(values) if large_enums::is_large(values) => {
                self.qualifier(Import::LargeEnums);
                self.out.push_str(&large_enums::name(values));
            }
            Type::Literals(values) => literal_union(&mut self.out, values),
            Type::Enum(name) => {
                self.qualifier(Import::Enums);
                self.out.push_str(name);
            }
            Type::List(item)
                if side == Side::Output && matches!(**item, Type::Asset | Type::Union(_) | Type::Literals(_)) =>
            {
                self.element("(", item, ")[]", side, of_element);
            }
            Type::List(item) => self.element("", item, "[]", side, of_element),
            Type::Map(value) => self.element("{ [key: string]: ", value, " }", side, of_element),
            Type::Union(members) => self.union(members, side),
            Type::Object(reference) => self.reference(reference, side),
        }
    }

    /// The type of an item of a list or a map, between two texts.
    fn element(&mut self, before: &str, ty: &'a Type, after: &str, side: Side, constraints: Option<&Constraints>) {
        self.out.push_str(before);
        if side == Side::Output || *ty == Type::Any {
            self.ty(ty, side, None);
        } else {
            self.out.push_str("pulumi.Input<");
            self.ty(ty, side, constraints);
            self.out.push_str(if constraints.is_some_and(|each| each.nullable) { " | null>" } else { ">" });
        }
        self.out.push_str(after);
    }

    fn union(&mut self, members: &'a [Type], side: Side) {
        for (position, member) in members.iter().enumerate() {
            if position > 0 {
                self.out.push_str(" | ");
            }
            self.ty(member, side, None);
        }
    }

    fn reference(&mut self, reference: &'a TypeRef, side: Side) {
        if self.sdk.package.is_upstream(reference) {
            return self.upstream_type(&reference.name, side);
        }
        if !self.is_defined_here(reference, side) {
            self.qualifier(Import::Types(&reference.module, side));
        }
        self.out.push_str(&reference.name);
    }

    fn is_defined_here(&self, reference: &TypeRef, side: Side) -> bool {
        reference.module == *self.module
            && match self.defines {
                Defines::NoType => false,
                Defines::Module(own) => own == side,
                Defines::Section(section, own) => {
                    own == side && ObjectType::position(&section.types, &reference.name).is_some()
                }
            }
    }

    /// Imports a file, and prints its name with a dot.
    fn qualifier(&mut self, import: Import<'a>) {
        self.imports.insert(import);
        let _ = write!(self.out, "{}.", import.name(self.module));
    }
}
