//! Enums.

use super::settings::JavaSdk;
use super::source::Source;
use super::text::quoted;
use crate::lang::classes::EnumClass;
use crate::lang::file::File;
use crate::lang::text::put;
use crate::model::Literal;

pub fn file(sdk: &JavaSdk, class: &EnumClass) -> File {
    let mut source = Source::new(sdk, &sdk.enumeration(&class.name));
    let (name, annotation) = (&class.name.name, source.import("com.pulumi.core.annotations.EnumType"));
    // Pulumi's runtime converts an enum to a string or a double, and to nothing else.
    let ty = source.import(if class.holds_integers() { "java.lang.Double" } else { "java.lang.String" });
    let constant = |(name, value): &(String, Literal)| match value {
        Literal::String(text) => format!("    {name}({})", quoted(text)),
        Literal::Int(number) => format!("    {name}({number}d)"),
    };

    let mut out = String::new();
    put!(out, "@{annotation}");
    put!(out, "public enum {name} {{");
    put!(out, "{};\n", Vec::from_iter(class.values.iter().map(constant)).join(",\n"));
    put!(out, "    private final {ty} value;\n");
    put!(out, "    {name}({ty} value) {{");
    put!(out, "        this.value = value;");
    put!(out, "    }}\n");
    put!(out, "    @{annotation}.Converter");
    put!(out, "    public {ty} getValue() {{");
    put!(out, "        return value;");
    put!(out, "    }}");
    put!(out, "}}");
    source.finish(&out)
}
