//! The fields of structs, aligned as gofmt aligns them, and their getters.

use std::borrow::Cow;
use std::fmt::Write;

use super::names::{FieldName, Form, OTHER_FIELDS, field_names};
use super::package::{Flavor, GoPackage, GoType};
use super::text::{Joined, field_comment, marked, quoted};
use crate::lang::text::put;
use crate::lang::{docs, large_enums};
use crate::model::{Field, Literal, LiteralSet, Type};

/// How many values of a large enum a comment lists.
const LISTED_VALUES: usize = 20;

/// The fields of a type or a resource.
pub struct StructFields<'a> {
    package: &'a GoPackage<'a>,
    pub fields: Vec<GoField<'a>>,
    /// Whether the struct has [`OTHER_FIELDS`].
    open: bool,
}

/// A field with its name in Go.
pub struct GoField<'a> {
    pub field: &'a Field,
    name: FieldName<'a>,
    /// Kept, since it takes a search of the description, and each struct and getter asks.
    is_deprecated: bool,
    /// Whether this output of a resource is decoded from an untyped one, and not filled in by Pulumi.
    pub is_decoded: bool,
}

impl GoField<'_> {
    pub fn name(&self) -> Joined<'_, 2> {
        Joined(self.name.parts())
    }
}

/// One field of a struct's declaration.
struct StructRow<'a> {
    comment: Cow<'a, str>,
    name: Joined<'a, 2>,
    ty: GoType<'a>,
    tag_key: &'static str,
    wire: Cow<'a, str>,
}

/// Whether the wire name cannot stand in a `pulumi` tag, which Pulumi cuts at a comma in all structs but resources.
pub fn is_untaggable(field: &Field) -> bool {
    field.wire.contains(',')
}

/// The key under which the provider returns a field.
pub fn output_key(field: &Field) -> Cow<'_, str> {
    field.renamed_output().map_or(field.wire.as_str().into(), Cow::from)
}

impl<'a> StructFields<'a> {
    pub fn new(package: &'a GoPackage<'a>, fields: &'a [Field], open: bool, struct_names: &[&str]) -> Self {
        let names = field_names(fields, open, struct_names);
        Self {
            package,
            fields: fields
                .iter()
                .zip(names)
                .map(|(field, name)| GoField { field, name, is_deprecated: field.is_deprecated(), is_decoded: false })
                .collect(),
            open,
        }
    }

    /// Prints the lines between the braces of a struct.
    pub fn declare(&self, out: &mut String, flavor: Flavor) {
        let rows: Vec<StructRow> = self.fields.iter().map(|field| self.row(field, flavor)).collect();
        // To gofmt, a comment starts a new run of aligned lines.
        for run in rows.chunk_by(|_, next| next.comment.trim().is_empty()) {
            let name_width = run.iter().map(|row| row.name.width()).max().unwrap_or_default();
            let type_width = run.iter().map(|row| row.ty.width()).max().unwrap_or_default();
            field_comment(out, &run[0].comment);
            for row in run {
                out.push('\t');
                cell(out, row.name, name_width);
                cell(out, row.ty, type_width);
                put!(out, "`{}:{}`", row.tag_key, quoted(&row.wire));
            }
        }
        if self.open {
            let ty = match flavor {
                Flavor::Plain => "map[string]any",
                Flavor::Input => "pulumi.Map",
                Flavor::Output => "pulumi.MapOutput",
            };
            put!(out, "\t// Fields that the schema keeps but does not list, by their names in a manifest.");
            put!(out, "\t{OTHER_FIELDS} {ty} `pulumi:\"\"`");
        }
    }

    /// Plain structs have no descriptions, since those are most of an SDK's bytes.
    fn row<'r>(&'r self, named: &'r GoField, flavor: Flavor) -> StructRow<'r> {
        let field = named.field;
        let is_for_pulumi = if flavor == Flavor::Output { !named.is_decoded } else { !is_untaggable(field) };
        StructRow {
            comment: marked(
                if flavor == Flavor::Plain { Cow::default() } else { comment(field, flavor) },
                named.is_deprecated,
            ),
            name: named.name(),
            ty: self.package.go_type(&field.ty, flavor, field.may_be_empty()),
            tag_key: if is_for_pulumi { "pulumi" } else { "wire" },
            wire: if flavor == Flavor::Output { output_key(field) } else { field.wire.as_str().into() },
        }
    }

    /// Prints the methods of an output that lead to its fields. If the object may be absent, so may each field.
    pub fn getters(&self, out: &mut String, receiver: Joined<3>, may_be_absent: bool) {
        for named in &self.fields {
            let ty = self.package.go_type(&named.field.ty, Flavor::Output, may_be_absent || named.field.may_be_empty());
            let (prefix, name) = (named.name.getter_prefix(), named.name());
            // `go vet` wants a key in the literal of another package's struct.
            let key = if ty.0.iter().any(|piece| piece.ends_with('.')) { "OutputState: " } else { "" };
            put!(out);
            if named.is_deprecated {
                put!(out, "// Deprecated: see the field {name}.");
            }
            put!(out, "func (o {receiver}) {prefix}{name}() {ty} {{");
            put!(out, "\treturn {ty}{{{key}field(o, \"{name}\")}}");
            put!(out, "}}");
        }
    }
}

fn cell<const N: usize>(out: &mut String, text: Joined<N>, width: usize) {
    out.extend(text.0);
    out.extend(std::iter::repeat_n(' ', width - text.width() + 1));
}

/// The field's documentation, and what its type in Go cannot say.
fn comment(field: &Field, flavor: Flavor) -> Cow<'_, str> {
    let mut text = docs::of_field(field);
    if flavor == Flavor::Input && field.is_nullable() {
        text.to_mut().push_str("\n\nPulumi's Go runtime cannot send a null here: nil leaves the field out.");
    }
    match Form::split(&field.ty).1 {
        Type::Literals(values) => _ = write!(text.to_mut(), "\n\nValues: {}.", listed(values)),
        Type::Union(members) if *members == [Type::Int, Type::String] => {
            text.to_mut().push_str("\n\nType: pulumi.Int or pulumi.String.");
        }
        _ => {}
    }
    text
}

fn listed(values: &LiteralSet) -> String {
    let literal = |value: &Literal| match value {
        Literal::String(text) => quoted(text).to_string(),
        Literal::Int(number) => number.to_string(),
    };
    let list = |values: &[Literal]| values.iter().map(literal).collect::<Vec<_>>().join(", ");
    if large_enums::is_large(values) {
        format!("{} and {} more", list(&values[..LISTED_VALUES]), values.len() - LISTED_VALUES)
    } else {
        list(values)
    }
}
