//! Go: each package is a scope.

use super::{Declaration, Language, Visitor, identifier};

pub const LANGUAGE: Language = Language { name: "go", read, word };

fn word(word: &str) -> Option<&str> {
    Some(if word == "interface" { "any" } else { word })
}

fn is_exported(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
}

fn read<'a>(path: &str, text: &'a str, visit: Visitor<'_, 'a>) {
    let Some((package, _)) = path.strip_suffix(".go").and_then(|path| path.rsplit_once('/')) else { return };
    visit(Declaration::Scope(package.into()));
    // The struct or the interface that is open, or `var`.
    let mut block = "";
    for line in text.lines() {
        if let Some(inner) = line.strip_prefix('\t') {
            if block.is_empty() {
                continue;
            }
            match identifier(inner) {
                (name, _) if !is_exported(name) => {}
                (name, _) if block == "var" => visit(Declaration::Name(name)),
                (name, rest) if rest.starts_with('(') => visit(method(block, name, rest)),
                (name, rest) => {
                    let (ty, tag) = rest.split_once('`').unwrap_or((rest, ""));
                    visit(Declaration::Member { owner: block, name, role: "field", ty: ty.trim_ascii() });
                    let wire = tag.split('"').nth(1);
                    wire.into_iter().for_each(|ty| visit(Declaration::Member { owner: block, name, role: "tag", ty }));
                }
            }
            continue;
        }
        let Some((keyword @ ("type" | "var" | "func"), rest)) =
            line.split_at_checked(4).map(|(keyword, rest)| (keyword.trim_ascii_end(), rest.trim_ascii_start()))
        else {
            block = if line.is_empty() { block } else { "" };
            continue;
        };
        match (keyword, identifier(rest)) {
            ("var", ("", _)) => block = "var",
            ("func", ("", rest)) => {
                let (receiver, rest) = rest.split_once(") ").unwrap();
                let (owner, (name, rest)) = (receiver.rsplit(['(', ' ', '*']).next().unwrap(), identifier(rest));
                if is_exported(owner) && is_exported(name) {
                    visit(method(owner, name, rest));
                }
            }
            (_, (name, _)) if !is_exported(name) => {}
            ("type", (name, rest)) if rest.starts_with(" = ") => visit(Declaration::Alias(name, &rest[3..])),
            (_, (name, rest)) => {
                block = if keyword == "type" && rest.ends_with('{') { name } else { "" };
                visit(Declaration::Name(name));
            }
        }
    }
}

/// `signature` starts at the parameters.
fn method<'a>(owner: &'a str, name: &'a str, signature: &'a str) -> Declaration<'a> {
    let result = signature.split_once(") ").map_or("", |(_, result)| result.trim_end_matches(" {"));
    Declaration::Member { owner, name, role: "method", ty: result }
}
