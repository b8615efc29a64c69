//! The public names of an SDK, read line by line: both tools print regular code, and crd2pulumi a gigabyte of it.

pub mod go;
pub mod python;
pub mod typescript;

use rustc_hash::FxHashMap;

/// Something public. Its scope is what a program imports to reach it.
pub enum Declaration<'a> {
    Scope(String),
    Name(&'a str),
    Alias(&'a str, &'a str),
    /// Of a type: a field, a method or a parameter, with its own type.
    Member {
        owner: &'a str,
        name: &'a str,
        role: &'static str,
        ty: &'a str,
    },
}

pub type Visitor<'v, 'a> = &'v mut dyn FnMut(Declaration<'a>);

pub struct Language {
    pub name: &'static str,
    /// Visits the declarations in the text of a file, if its path is that of a source.
    pub read: for<'a> fn(&str, &'a str, Visitor<'_, 'a>),
    /// What a word of a type comes to, unless it makes no difference to a program.
    pub word: fn(&str) -> Option<&str>,
}

#[derive(Default)]
pub struct Scope<'a> {
    types: FxHashMap<&'a str, FxHashMap<(&'a str, &'static str), &'a str>>,
    aliases: FxHashMap<&'a str, &'a str>,
}

impl<'a> Scope<'a> {
    pub fn add(&mut self, declaration: Declaration<'a>) {
        match declaration {
            Declaration::Scope(_) => {}
            Declaration::Name(name) => _ = self.types.entry(name).or_default(),
            Declaration::Alias(name, target) => _ = self.aliases.insert(name, target),
            Declaration::Member { owner, name, role, ty } => {
                self.types.entry(owner).or_default().entry((name, role)).or_insert(ty);
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.types.contains_key(name) || self.aliases.contains_key(name)
    }

    pub fn resolve<'b>(&'b self, name: &'b str) -> &'b str {
        self.aliases.get(name).copied().unwrap_or(name)
    }

    /// Nothing for a type that is unknown, or that the official SDK defines.
    pub fn members(&self, owner: &str) -> Option<&FxHashMap<(&'a str, &'static str), &'a str>> {
        self.types.get(self.resolve(owner))
    }
}

/// The identifier at the start of `text`, and the rest.
pub fn identifier(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_').unwrap_or(text.len()))
}

/// The names in a type without their qualifiers, and its marks of a list, a pointer and an optional field.
pub fn words(mut ty: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = ty.chars().next() {
        let (word, rest) = match identifier(ty) {
            ("", _) if ty.starts_with("[]") => ty.split_at(2),
            ("", _) => ty.split_at(first.len_utf8()),
            split => split,
        };
        let is_qualifier = rest.starts_with(['.', '$']);
        if matches!(word, "[]" | "*" | "?") || identifier(word).1.is_empty() && !is_qualifier {
            words.push(word);
        }
        ty = rest;
    }
    words
}
