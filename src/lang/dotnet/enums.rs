//! Enums, as the structs that Pulumi's runtime converts to a string or a double.

use super::settings::DotnetSdk;
use super::text::{quoted, source};
use crate::lang::classes::EnumClass;
use crate::lang::file::File;
use crate::lang::text::put;
use crate::model::Literal;

pub fn file(sdk: &DotnetSdk, class: &EnumClass) -> File {
    let name = &class.name.name;
    let ty = if class.holds_integers() { "double" } else { "string" };
    let mut out = String::new();
    put!(out, "[global::Pulumi.EnumType]");
    put!(out, "public readonly struct {name} : global::System.IEquatable<{name}>");
    put!(out, "{{");
    put!(out, "    private readonly {ty} _value;\n");
    put!(out, "    private {name}({ty} value) => _value = value;\n");
    for (member, value) in &class.values {
        let value = match value {
            Literal::String(text) => quoted(text),
            Literal::Int(number) => format!("{number}d"),
        };
        put!(out, "    public static {name} {member} {{ get; }} = new({value});");
    }
    put!(out);
    put!(out, "    public static bool operator ==({name} left, {name} right) => left.Equals(right);");
    put!(out, "    public static bool operator !=({name} left, {name} right) => !left.Equals(right);");
    put!(out, "    public static explicit operator {ty}({name} value) => value._value;\n");
    put!(out, "    public bool Equals({name} other) => _value == other._value;");
    put!(out, "    public override bool Equals(object? other) => other is {name} value && Equals(value);");
    put!(out, "    public override int GetHashCode() => global::System.HashCode.Combine(_value);");
    put!(out, "    public override string ToString() => global::System.FormattableString.Invariant($\"{{_value}}\");");
    put!(out, "}}");
    source(sdk, &class.name, None, name, &out)
}
