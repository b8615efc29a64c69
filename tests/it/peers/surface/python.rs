//! Python: each file is a scope.

use super::{Declaration, Language, Visitor, identifier};

pub const LANGUAGE: Language = Language { name: "python", read, word };

fn word(word: &str) -> Option<&str> {
    let is_wrapper = matches!(word, "Input" | "Nested" | "None" | "NotRequired" | "Optional" | "Union");
    (!is_wrapper && !word.ends_with("ArgsDict")).then_some(word)
}

/// Their decorator gives a getter's name on the wire, and our getter returns it.
enum Wire<'a> {
    Given(Option<&'a str>),
    Follows,
}

fn read<'a>(path: &str, text: &'a str, visit: Visitor<'_, 'a>) {
    let Some(module) = path.strip_suffix(".py") else { return };
    visit(Declaration::Scope(module.into()));
    if module.ends_with("/_utilities") {
        return;
    }
    let (mut owner, mut method, mut getter, mut in_docstring) = ("", "", None, false);
    for line in text.lines() {
        let code = line.trim_ascii_start();
        let was_in_docstring = in_docstring;
        in_docstring ^= code.starts_with("\"\"\"") != (code.len() > 3 && code.ends_with("\"\"\""));
        if was_in_docstring || in_docstring {
            continue;
        }
        let mut member = |name, role, ty| visit(Declaration::Member { owner, name, role, ty });
        match (line.len() - code.len(), identifier(code)) {
            (0, ("class", rest)) => {
                owner = identifier(&rest[1..]).0;
                visit(Declaration::Name(owner));
            }
            (0, ("from", rest)) if rest.starts_with(" pulumi_kubernetes.provider") => {
                rest.rsplit_once(" as ").into_iter().for_each(|(_, name)| visit(Declaration::Alias(name, "upstream")))
            }
            (0, (name, rest)) if rest.starts_with(" = ") && !name.starts_with('_') => {
                visit(Declaration::Alias(name, &rest[3..]));
            }
            (4, _) if code.starts_with("@pulumi.getter") => getter = Some(Wire::Given(code.split('"').nth(1))),
            (4, _) if code.starts_with("@_field") || code.starts_with("@_read_only_field") => {
                getter = Some(Wire::Follows)
            }
            (4, ("def", rest)) => {
                let (name, rest) = identifier(&rest[1..]);
                if let (Some(wire), Some(ty)) = (getter.take(), rest.strip_prefix("(self) -> ")) {
                    member(name, "getter", ty.split(':').next().unwrap());
                    match wire {
                        Wire::Given(wire) => member(name, "name on the wire", wire.unwrap_or(name)),
                        Wire::Follows => method = name,
                    }
                }
            }
            (8, ("return", rest)) if rest.starts_with(" _on_wire(") => {
                member(method, "name on the wire", rest.split('"').nth(1).unwrap());
            }
            (4, (name, rest)) if rest.starts_with(": ") => member(name, "key", rest),
            // The second constructor of a resource takes `args`, and ours has it on one line.
            (8 | 17, (name, rest)) if rest.starts_with(": ") && (name != "args" || owner.ends_with("Args")) => {
                // Its resources give every parameter a default, and then refuse to do without the required ones.
                let is_optional = rest.contains(" = None") && owner.ends_with("Args") && !module.ends_with("/outputs");
                member(name, "parameter", if is_optional { "?" } else { "" });
            }
            _ => {}
        }
    }
}
