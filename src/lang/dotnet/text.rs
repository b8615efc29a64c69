//! Strings, comments and the frame of a file in C#.

use std::fmt::Write;

use super::settings::DotnetSdk;
use crate::lang::classes::{ClassName, Member};
use crate::lang::docs::SEE_DESCRIPTION;
use crate::lang::file::{File, NOTICE};
use crate::lang::text::{put, xml_text};

pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for unit in text.encode_utf16() {
        let _ = match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => write!(out, "\\{}", char::from(byte)),
            Ok(byte @ b' '..=b'~') => write!(out, "{}", char::from(byte)),
            _ => write!(out, "\\u{unit:04x}"),
        };
    }
    out + "\""
}

/// A documentation comment, unless there is no text.
pub fn summary(out: &mut String, indent: &str, text: &str) {
    if text.trim().is_empty() {
        return;
    }
    put!(out, "{indent}/// <summary>");
    for line in text.trim().lines() {
        put!(out, "{}", format!("{indent}/// {}", xml_text(line)).trim_end());
    }
    put!(out, "{indent}/// </summary>");
}

/// The comment and the attribute that stand before a public member.
pub fn document(out: &mut String, member: &Member) {
    summary(out, "    ", &member.docs);
    if member.deprecated {
        put!(out, "    [global::System.Obsolete({})]", quoted(SEE_DESCRIPTION));
    }
}

/// The file `<stem>.cs` in the namespace of `class`, or in one inside that.
pub fn source(sdk: &DotnetSdk, class: &ClassName, inner: Option<&str>, stem: &str, body: &str) -> File {
    let mut out = format!("// {NOTICE}\n\n");
    put!(out, "using System.Collections.Immutable;");
    put!(out, "using Pulumi;\n");
    put!(out, "namespace {};\n", sdk.namespace(class, inner));
    let path = [sdk.segments(class, inner), vec![format!("{stem}.cs")]].concat().join("/");
    File::new(path, out + body)
}
