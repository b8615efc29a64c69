//! Makes the names of modules, types and files from the names in schemas.
//!
//! These names hold in every language, and each language adds rules of its own. Names on the wire never change.

mod allocator;

pub use self::allocator::NameAllocator;
use crate::digest::Digest;

/// Past this a nested type's name is cut, since it would otherwise grow with the square of the input.
const LONGEST_TYPE_NAME: usize = 400;

/// Whether Windows reserves this name for a device, so that no file or folder can have it, whatever its extension.
pub fn is_device(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let numbered = name.len() == 4 && name.ends_with(|last: char| last.is_ascii_digit());
    matches!(&*name, "con" | "prn" | "aux" | "nul") || numbered && matches!(&name[..3], "com" | "lpt")
}

/// Whether a wire name starts with a letter, and has only letters, digits and `_`.
pub fn is_identifier(wire: &str) -> bool {
    wire.starts_with(|first: char| first.is_ascii_alphabetic())
        && wire.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// The name in PascalCase: `error-retry` and `error_retry` both give `ErrorRetry`.
pub fn pascal(wire: &str) -> String {
    let mut name = String::with_capacity(wire.len());
    for word in wire.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        name.push(word.as_bytes()[0].to_ascii_uppercase().into());
        name.push_str(&word[1..]);
    }
    name
}

/// The class of a kind, or the type of a spec's definition.
pub fn class(name: &str) -> String {
    let name = pascal(name);
    let name = if name.starts_with(|first: char| first.is_ascii_alphabetic()) { name } else { format!("X{name}") };
    shortened(name)
}

/// What a property adds to its parent's name, as in crd2pulumi.
pub fn nested(wire: &str) -> String {
    if wire.eq_ignore_ascii_case("arg") || wire.eq_ignore_ascii_case("args") {
        return "Arguments".into();
    }
    let name = pascal(wire);
    if name.is_empty() { "Field".into() } else { name }
}

/// Cuts a type name that is too long, and ends it in a digest of the whole so that it stays unique.
pub fn shortened(name: String) -> String {
    if name.len() <= LONGEST_TYPE_NAME {
        return name;
    }
    let digest = Digest::of_bytes(name.as_bytes()).to_string();
    format!("{}_{}", &name[..LONGEST_TYPE_NAME / 2], &digest[..12])
}

/// The folder for the first `labels` labels of an API group.
pub fn module_label(group: &str, labels: usize) -> String {
    folder(&group.split('.').take(labels).collect::<Vec<_>>().join("_"))
}

/// A lower-case identifier that starts with a letter, and that every file system takes as the name of a folder.
pub fn folder(name: &str) -> String {
    let safe = |character: char| if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { '_' };
    let name: String = name.chars().take(200).map(safe).collect();
    match name.chars().next() {
        Some('a'..='z') if is_device(&name) => format!("{name}_"),
        Some('a'..='z') => name,
        _ => format!("x{name}"),
    }
}

/// Gives the resources of a module file stems that differ in more than case, also from the module's other files.
#[derive(Default)]
pub struct FileStems {
    /// How many files want each stem, in lower case.
    taken: rustc_hash::FxHashMap<String, usize>,
}

impl FileStems {
    pub fn allocate(&mut self, class: &str) -> String {
        const OTHER_FILES: [&str; 6] = ["outputs", "index", "types", "init", "doc", "pulumitypes"];
        let folded = class.to_ascii_lowercase();
        let reserved = usize::from(is_device(class) || OTHER_FILES.contains(&&*folded));
        let count = self.taken.entry(folded).or_insert(reserved);
        *count += 1;
        // No class has two underscores in a row, so this is no other class's stem.
        if *count == 1 { class.into() } else { format!("{class}__{count}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_names_follow_crd2pulumi() {
        let names = ["error-retry", "max_age", "-XX", "args", "Arg", "extraArgs", "a.b/c", "*", "3scale"].map(nested);
        let expected = ["ErrorRetry", "MaxAge", "XX", "Arguments", "Arguments", "ExtraArgs", "ABC", "Field", "3scale"];
        assert_eq!(names, expected);
    }

    #[test]
    fn folders_are_identifiers_that_windows_accepts() {
        let labels = ["cert-manager.io", "3scale.net", "aux.example.com"].map(|group| module_label(group, 1));
        assert_eq!(labels, ["cert_manager", "x3scale", "aux_"]);
    }

    #[test]
    fn file_stems_differ_in_more_than_case() {
        let mut files = FileStems::default();
        let stems = ["URL", "Url", "Outputs", "Con"].map(|class| files.allocate(class));
        assert_eq!(stems, ["URL", "Url__2", "Outputs__2", "Con__2"]);
    }
}
