//! Type hints.

use super::enums::{LARGE_ENUMS_STEM, print_values};
use super::fields::PythonField;
use super::imports::{Depth, Helper, ImportedModule, Imports};
use super::settings::PythonSdk;
use crate::lang::large_enums;
use crate::model::{Constraints, LiteralSet, ModuleId, ObjectType, Section, Type, TypeRef};

/// The built-in names that generated classes use.
const BUILTINS: [&str; 5] = ["bool", "float", "int", "str", "locals"];

/// What a hint is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HintUse {
    /// What a program may pass: a class or a dictionary, at any depth.
    Argument,
    /// The getter of an Args class. Pulumi translates keys by this hint, and only if it names one class.
    ArgsGetter,
    /// What a program reads back.
    Output,
}

/// The types that a file defines, and so can name without their module.
#[derive(Clone, Copy)]
pub enum Defines<'a> {
    NoType,
    Module(&'a ModuleId),
    Section(&'a Section),
}

/// One file that is being printed.
pub struct FileScope<'a> {
    pub sdk: &'a PythonSdk<'a>,
    pub defines: Defines<'a>,
    pub imports: Imports<'a>,
}

impl<'a> FileScope<'a> {
    /// `taken` are the names of the file's own classes and fields.
    pub fn new(
        sdk: &'a PythonSdk,
        defines: Defines<'a>,
        depth: Depth,
        taken: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self { sdk, defines, imports: Imports::new(depth, taken) }
    }

    fn is_defined_here(&self, reference: &TypeRef) -> bool {
        match self.defines {
            Defines::NoType => false,
            Defines::Module(id) => *id == reference.module,
            Defines::Section(section) => {
                section.module == reference.module && ObjectType::position(&section.types, &reference.name).is_some()
            }
        }
    }
}

/// Prints the hints of one class, inside which the names of its fields hide built-in names.
pub struct Hints<'a> {
    pub file: &'a FileScope<'a>,
    hidden_builtins: Vec<&'a str>,
}

impl<'a> Hints<'a> {
    pub fn new(file: &'a FileScope<'a>, fields: &'a [PythonField]) -> Self {
        let hidden_builtins = fields.iter().map(|field| &*field.name).filter(|name| BUILTINS.contains(name)).collect();
        Self { file, hidden_builtins }
    }

    pub fn helper(&self, helper: Helper) -> &'a str {
        self.file.imports.helper(helper)
    }

    pub fn builtin(&self, out: &mut String, name: &str) {
        if self.hidden_builtins.contains(&name) {
            out.extend([self.helper(Helper::Builtins), "."]);
        }
        out.push_str(name);
    }

    /// The hint of a parameter or a getter, which admits `None` if the field is optional or nullable.
    pub fn of_field(&self, out: &mut String, field: &PythonField, usage: HintUse) {
        self.quoted(out, &field.ty, usage, |out| match usage {
            HintUse::Argument => self.argument(out, &field.ty, field.may_be_empty(), field.constraints.as_deref()),
            HintUse::ArgsGetter | HintUse::Output => self.or_none(out, field, usage),
        });
    }

    /// The hint of a key of a TypedDict. There `None` is sent as a null, so a custom kind takes it only where it is
    /// nullable. The built-in API takes a null for an absent field, and the official SDK allows that.
    pub fn of_key(&self, out: &mut String, field: &PythonField) {
        let takes_none = if self.file.sdk.package.builtin { field.may_be_empty() } else { field.is_nullable() };
        let hint = |out: &mut String| {
            self.quoted(out, &field.ty, HintUse::Argument, |out| {
                self.argument(out, &field.ty, takes_none, field.constraints.as_deref());
            });
        };
        if field.required { hint(out) } else { self.generic(out, Helper::NotRequired, hint) }
    }

    /// The hint of a getter of a resource.
    pub fn of_resource_output(&self, out: &mut String, field: &PythonField) {
        self.quoted(out, &field.ty, HintUse::Output, |out| {
            self.generic(out, Helper::Output, |out| self.or_none(out, field, HintUse::Output));
        });
    }

    /// Puts a hint in quotes if it names a class, which may be defined further down.
    fn quoted(&self, out: &mut String, ty: &Type, usage: HintUse, hint: impl FnOnce(&mut String)) {
        let quote = if self.names_a_class(ty, usage) { "\"" } else { "" };
        out.push_str(quote);
        hint(out);
        out.push_str(quote);
    }

    fn or_none(&self, out: &mut String, field: &PythonField, usage: HintUse) {
        self.hint(out, &field.ty, usage);
        if field.may_be_empty() && !self.is_any(&field.ty, usage) {
            out.push_str(" | None");
        }
    }

    fn names_a_class(&self, ty: &Type, usage: HintUse) -> bool {
        match ty {
            _ if self.is_any(ty, usage) => false,
            Type::List(inner) | Type::Map(inner) => self.names_a_class(inner, usage),
            Type::Union(members) => members.iter().any(|member| self.names_a_class(member, usage)),
            Type::Object(reference) => !(reference.reads_as_map && usage == HintUse::Output),
            _ => false,
        }
    }

    fn is_any(&self, ty: &Type, usage: HintUse) -> bool {
        let Type::Union(members) = ty else { return *ty == Type::Any };
        // The upstream SDK has `Any` for an int-or-string that is read back, and programs have come to rely on that.
        if usage == HintUse::Output && self.file.sdk.package.builtin && members[0] == Type::Int {
            return true;
        }
        // Pulumi fails on a list or a dictionary whose getter has a union for its hint.
        let is_container = |member: &Type| matches!(member, Type::List(_) | Type::Map(_) | Type::Object(_));
        usage != HintUse::Argument && members.iter().any(is_container)
    }

    /// The hint of a value, which as an input may also be a Pulumi output.
    fn hint(&self, out: &mut String, ty: &Type, usage: HintUse) {
        match usage {
            _ if self.is_any(ty, usage) => out.push_str(self.helper(Helper::Any)),
            HintUse::Output => self.resolved(out, ty, usage),
            HintUse::Argument => self.argument(out, ty, false, None),
            HintUse::ArgsGetter => self.generic(out, Helper::Input, |out| self.resolved(out, ty, usage)),
        }
    }

    /// The hint of what a program may pass. `constraints` say which of its elements may be `None`.
    fn argument(&self, out: &mut String, ty: &Type, takes_none: bool, constraints: Option<&Constraints>) {
        if *ty == Type::Any {
            return out.push_str(self.helper(Helper::Any));
        }
        let of_element = constraints.and_then(|constraints| constraints.element.as_deref());
        let element = |out: &mut String, ty: &Type| {
            self.argument(out, ty, of_element.is_some_and(|constraints| constraints.nullable), of_element);
        };
        let input = if self.file.sdk.has_dicts && ty.has_objects() { Helper::Nested } else { Helper::Input };
        self.generic(out, input, |out| {
            match ty {
                Type::List(item) => self.generic(out, Helper::Sequence, |out| element(out, item)),
                Type::Map(value) => self.mapping(out, |out| element(out, value)),
                _ => self.resolved(out, ty, HintUse::Argument),
            }
            if takes_none {
                out.push_str(" | None");
            }
        });
    }

    /// The hint of a value that is no Pulumi output itself, though its items may be.
    fn resolved(&self, out: &mut String, ty: &Type, usage: HintUse) {
        match ty {
            Type::Any => out.push_str(self.helper(Helper::Any)),
            Type::Asset => out.extend([self.helper(Helper::Asset), " | ", self.helper(Helper::Archive)]),
            Type::Bool => self.builtin(out, "bool"),
            Type::Int => self.builtin(out, "int"),
            Type::Number => self.builtin(out, "float"),
            Type::String => self.builtin(out, "str"),
            Type::Enum(name) => self.enum_class(out, name),
            Type::Literals(values) => self.literals(out, values),
            Type::List(item) => self.generic(out, Helper::Sequence, |out| self.hint(out, item, usage)),
            Type::Map(value) => self.mapping(out, |out| self.hint(out, value, usage)),
            Type::Union(members) => self.union(out, members, usage),
            Type::Object(reference) => self.object(out, reference, usage),
        }
    }

    fn enum_class(&self, out: &mut String, name: &str) {
        if let Defines::Section(_) = self.file.defines {
            self.file.imports.add(format!("from . import {name}"));
        }
        out.push_str(name);
    }

    fn literals(&self, out: &mut String, values: &LiteralSet) {
        if !large_enums::is_large(values) {
            return self.generic(out, Helper::Literal, |out| print_values(out, values));
        }
        let (imports, name) = (&self.file.imports, large_enums::name(values));
        imports.add(format!("from {}{LARGE_ENUMS_STEM} import {name}", imports.depth.to_module()));
        out.push_str(&name);
    }

    fn mapping(&self, out: &mut String, value: impl FnOnce(&mut String)) {
        self.generic(out, Helper::Mapping, |out| {
            self.builtin(out, "str");
            out.push_str(", ");
            value(out);
        });
    }

    fn open_mapping(&self, out: &mut String) {
        self.mapping(out, |out| out.push_str(self.helper(Helper::Any)));
    }

    fn union(&self, out: &mut String, members: &[Type], usage: HintUse) {
        // What is read back is the value of an enum, and not a member of its class.
        let members = members.iter().filter(|member| usage != HintUse::Output || !matches!(member, Type::Enum(_)));
        for (position, member) in members.enumerate() {
            if position > 0 {
                out.push_str(" | ");
            }
            self.resolved(out, member, usage);
        }
    }

    fn object(&self, out: &mut String, reference: &TypeRef, usage: HintUse) {
        if usage == HintUse::Output {
            // Pulumi would drop the unknown fields of an open object on the way into an output class.
            return match reference.reads_as_map {
                true => self.open_mapping(out),
                // Only an output class converts its fields, so a resource's own output has just the listed ones.
                false if reference.open && !matches!(self.file.defines, Defines::NoType) => {
                    self.generic(out, Helper::Open, |out| self.class(out, reference, "outputs.", ""));
                }
                false => self.class(out, reference, "outputs.", ""),
            };
        }
        if reference.open {
            self.open_mapping(out);
            out.push_str(" | ");
        }
        self.class(out, reference, "", "Args");
        if usage == HintUse::Argument && self.file.sdk.has_dicts {
            out.push_str(" | ");
            self.class(out, reference, "", "ArgsDict");
        }
    }

    /// One class of a type. `path` leads to it from its module, if it is not defined in this file.
    fn class(&self, out: &mut String, reference: &TypeRef, path: &str, suffix: &str) {
        let is_upstream = self.file.sdk.package.is_upstream(reference);
        if is_upstream || !self.file.is_defined_here(reference) {
            self.file.imports.print_module(out, ImportedModule { is_upstream, id: reference.module.clone() });
            out.extend([".", path]);
        }
        out.extend([&reference.name, suffix]);
    }

    fn generic(&self, out: &mut String, helper: Helper, arguments: impl FnOnce(&mut String)) {
        out.extend([self.helper(helper), "["]);
        arguments(out);
        out.push(']');
    }
}
