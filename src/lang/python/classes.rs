//! The classes of a type: its Args class, its TypedDict and its output class.

use super::fields::{self, PythonField};
use super::hints::{FileScope, HintUse, Hints};
use super::imports::Helper;
use super::settings::PythonSdk;
use super::text::{class_docstring, docstring, quoted};
use crate::lang::docs;
use crate::lang::part::Side;
use crate::lang::text::put;
use crate::model::ObjectType;

/// The methods that an output class inherits from `dict`. A field may hide one, as it does in the upstream SDK.
#[rustfmt::skip]
const DICT_METHODS: [&str; 11] =
    ["clear", "copy", "fromkeys", "get", "items", "keys", "pop", "popitem", "setdefault", "update", "values"];

/// What a class is printed from: a type, or the arguments of a resource.
pub struct PythonObject<'a> {
    /// The name of the class, before the suffix of its [`ClassKind`].
    pub name: &'a str,
    pub description: &'a str,
    pub fields: Vec<PythonField<'a>>,
    /// Whether its Args class takes fields that the schema does not list.
    pub open: bool,
}

impl<'a> PythonObject<'a> {
    pub fn new(sdk: &PythonSdk, ty: &'a ObjectType) -> Self {
        let description = ty.description.as_deref().unwrap_or_default();
        Self { name: &ty.name, description, fields: fields::of_type(&ty.fields, sdk.allows_self), open: ty.open }
    }
}

#[derive(Clone, Copy)]
pub enum ClassKind {
    Args,
    Dict,
    Output,
}

impl ClassKind {
    /// The classes that each type has on one side.
    pub fn all(sdk: &PythonSdk, side: Side) -> &'static [Self] {
        match side {
            Side::Input if sdk.has_dicts => &[Self::Args, Self::Dict],
            Side::Input => &[Self::Args],
            Side::Output => &[Self::Output],
        }
    }

    pub fn suffixes(sdk: &PythonSdk, side: Side) -> Vec<&'static str> {
        Self::all(sdk, side).iter().map(|class| class.suffix()).collect()
    }

    /// What the class adds to the name of its type.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Args => "Args",
            Self::Dict => "ArgsDict",
            Self::Output => "",
        }
    }

    pub fn print(self, out: &mut String, file: &FileScope, object: &PythonObject) {
        let hints = &Hints::new(file, &object.fields);
        match self {
            Self::Args => args_class(out, hints, object),
            Self::Dict => typed_dict(out, hints, object),
            Self::Output => output_class(out, hints, object),
        }
    }
}

pub fn args_class(out: &mut String, hints: &Hints, object: &PythonObject) {
    put!(out, "\n\nclass {}Args({}):", object.name, hints.helper(Helper::Args));
    class_docstring(out, object.description);
    constructor(out, hints, &object.fields, HintUse::Argument, object.open);
    for field in &object.fields {
        getter(out, hints, field, Side::Input, "", |out| hints.of_field(out, field, HintUse::ArgsGetter));
    }
}

fn typed_dict(out: &mut String, hints: &Hints, object: &PythonObject) {
    put!(out, "\n\nclass {}ArgsDict({}):", object.name, hints.helper(Helper::TypedDict));
    class_docstring(out, object.description);
    for field in required_first(&object.fields) {
        out.extend(["    ", &field.name, ": "]);
        hints.of_key(out, field);
        put!(out);
        docstring(out, "    ", &docs::of_field(field));
    }
    if object.fields.is_empty() {
        put!(out, "    pass");
    }
}

fn output_class(out: &mut String, hints: &Hints, object: &PythonObject) {
    put!(out, "\n\nclass {}({}):", object.name, hints.helper(Helper::Record));
    class_docstring(out, object.description);
    constructor(out, hints, &object.fields, HintUse::Output, false);
    for field in &object.fields {
        let comment = if DICT_METHODS.contains(&&*field.name) { "  # type: ignore[override]" } else { "" };
        getter(out, hints, field, Side::Output, comment, |out| hints.of_field(out, field, HintUse::Output));
    }
}

fn required_first<'a>(fields: &'a [PythonField<'a>]) -> impl Iterator<Item = &'a PythonField<'a>> {
    fields.iter().filter(|field| field.required).chain(fields.iter().filter(|field| !field.required))
}

fn constructor(out: &mut String, hints: &Hints, fields: &[PythonField], usage: HintUse, open: bool) {
    let receiver = if fields.iter().any(|field| field.name == "self") { "__self__" } else { "self" };
    put!(out, "    def __init__(");
    put!(out, "        {receiver},");
    if open {
        put!(out, "        /,");
    }
    if !fields.is_empty() {
        put!(out, "        *,");
    }
    for field in required_first(fields) {
        parameter(out, hints, field, usage);
    }
    let unknown = open.then(|| unknown_parameter(out, hints));
    put!(out, "    ) -> None:");
    if usage == HintUse::Argument {
        parameter_docs(out, "", fields);
    }

    out.extend(["        ", hints.helper(Helper::Assign), "("]);
    hints.builtin(out, "locals");
    out.push_str("()");
    if let Some(unknown) = unknown {
        out.push_str(&format!(", {}", quoted(&unknown)));
    }
    for field in fields {
        if let Some(constant) = &field.constant {
            out.push_str(&format!(", {}={}", field.name, quoted(constant)));
        }
    }
    put!(out, ")");
}

pub fn parameter(out: &mut String, hints: &Hints, field: &PythonField, usage: HintUse) {
    out.extend(["        ", &field.name, ": "]);
    hints.of_field(out, field, usage);
    out.push_str(if field.required { ",\n" } else { " = None,\n" });
}

/// Prints the parameter for fields that the schema does not list, and returns its name.
pub fn unknown_parameter(out: &mut String, hints: &Hints) -> String {
    let name = hints.file.imports.free_name("unknown");
    put!(out, "        **{name}: {},", hints.helper(Helper::Any));
    name
}

/// The docstring that editors show while a call is typed. It is brief, since the getters have the whole text.
pub fn parameter_docs(out: &mut String, summary: &str, fields: &[PythonField]) {
    let mut text = String::with_capacity(summary.len() + fields.len() * 128);
    text.push_str(summary);
    if !summary.is_empty() && fields.iter().any(|field| field.constant.is_none()) {
        text.push('\n');
    }
    for field in required_first(fields).filter(|field| field.constant.is_none()) {
        let brief = docs::brief(field);
        if !brief.is_empty() {
            text.extend(["\n:param ", &field.name, ":"]);
            brief.lines().for_each(|line| text.extend([" ", line]));
        }
    }
    docstring(out, "        ", &text);
}

/// The getter of a field. `comment` ends the line of its signature.
pub fn getter(
    out: &mut String,
    hints: &Hints,
    field: &PythonField,
    side: Side,
    comment: &str,
    hint: impl FnOnce(&mut String),
) {
    let is_deprecated = field.is_deprecated();
    let decorator = if is_deprecated && side == Side::Output { Helper::ReadOnlyField } else { Helper::Field };
    out.extend(["\n    @", hints.helper(decorator), "\n"]);
    if is_deprecated {
        put!(out, "    @{}({})", hints.helper(Helper::Deprecated), quoted(docs::SEE_DESCRIPTION));
    }
    out.extend(["    def ", &field.name, "(self) -> "]);
    hint(out);
    out.extend([":", comment, "\n"]);
    docstring(out, "        ", &docs::of_field(field));
    let renamed = field.renamed_output().filter(|_| side == Side::Output);
    put!(out, "        return {}({})", hints.helper(Helper::OnWire), quoted(renamed.as_deref().unwrap_or(&field.wire)));
}
