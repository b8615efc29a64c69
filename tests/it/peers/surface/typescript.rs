//! TypeScript: the scopes are the modules, and the namespaces of input and output types.

use super::{Declaration, Language, Visitor, identifier};

pub const LANGUAGE: Language = Language { name: "nodejs", read, word };

fn word(word: &str) -> Option<&str> {
    (!matches!(word, "null" | "undefined")).then_some(word)
}

fn read<'a>(path: &str, text: &'a str, visit: Visitor<'_, 'a>) {
    let Some(module) = path.strip_suffix(".d.ts").or(path.strip_suffix(".ts")) else { return };
    // A program may import any file by its path.
    visit(Declaration::Scope(format!("file {}", module.trim_end_matches("/index"))));
    let parts: Vec<&str> = module.split('/').collect();
    visit(Declaration::Scope(match parts[..] {
        [label, version, side @ ("_input" | "_output")] => format!("{label}/{version}/{side}"),
        [label, version, "_types", section] => format!("{label}/{version}/_{}", section.rsplit('_').next().unwrap()),
        [label, version, _] | [label @ "meta", version @ "v1"] => format!("{label}/{version}"),
        ["utilities"] => return,
        _ => module.into(),
    }));
    let (mut label, mut owner, mut depth) = ("", "", usize::MAX);
    for line in text.lines() {
        let code = line.trim_ascii_start();
        let indent = line.len() - code.len();
        if let Some(exported) = code.strip_prefix("export ") {
            let (keyword, rest) = identifier(exported.trim_start_matches("declare "));
            let (name, rest) = identifier(rest.trim_ascii_start());
            match keyword {
                "namespace" if indent == 0 => label = name,
                "namespace" => visit(Declaration::Scope(format!("{label}/{name}/_{}", parts[1]))),
                _ if code.ends_with("/kubernetes/provider\";") || code.ends_with("/_input\";") => {
                    let names = code.split(['{', '}']).skip(1).take(1).flat_map(|names| names.split(','));
                    names.for_each(|name| visit(Declaration::Alias(name.trim(), "upstream")));
                }
                // A resource is declared in another file of its scope.
                "type" if name.is_empty() || rest.contains("import(") || rest.starts_with(" = resources.") => {}
                "type" => visit(Declaration::Alias(name, rest[3..].trim_end_matches(';'))),
                "class" | "interface" => {
                    (owner, depth) = (name, indent + 4);
                    visit(Declaration::Name(name));
                }
                _ => {}
            }
        } else if code == "}" && indent < depth {
            depth = usize::MAX;
        } else if indent == depth && code.ends_with(';') {
            let modifiers = ["declare ", "public ", "/*out*/ ", "readonly "];
            let field = modifiers.iter().fold(code, |field, modifier| field.trim_start_matches(modifier));
            let Some((name, _)) = field.split_once(": ").filter(|(name, _)| !name.contains(['(', ' '])) else {
                continue;
            };
            let name = name.trim_end_matches('?');
            visit(Declaration::Member { owner, name: name.trim_matches('"'), role: "field", ty: &field[name.len()..] });
        }
    }
}
