//! Java's keys in `k8sgen.toml`, and the names that follow from a package's settings.

use super::text::KEYWORDS;
use crate::config::{LanguageKey, NameRule, ValueRule};
use crate::lang::classes::ClassName;
use crate::model::Package;
use crate::names;

pub const KEYS: &[LanguageKey] = &[BASE_PACKAGE, DEPENDENCIES];

const TABLE: Option<&str> = Some("java");
const PACKAGE_NAME: NameRule = NameRule {
    may_end_in_punctuation: false,
    help: "write it like `com.example`",
    ..NameRule::new("Java package", "-_.")
};
const ARTIFACT: NameRule = NameRule { help: "write it like `com.pulumi:pulumi`", ..NameRule::new("artifact", "-_.:") };

/// Maven's group, which also replaces `com.pulumi` in `com.pulumi.<name>`.
pub const BASE_PACKAGE: LanguageKey =
    LanguageKey { table: TABLE, name: "base-package", takes: ValueRule::Name(PACKAGE_NAME) };

/// Versions, by `group:artifact`, that replace the default ones or add to them.
pub const DEPENDENCIES: LanguageKey =
    LanguageKey { table: TABLE, name: "dependencies", takes: ValueRule::Table(Some(ARTIFACT)) };

const UPSTREAM: &str = "com.pulumi.kubernetes";

pub struct JavaSdk<'a> {
    pub package: &'a Package,
    pub group: &'a str,
    pub root_package: String,
}

impl<'a> JavaSdk<'a> {
    pub fn new(package: &'a Package) -> Self {
        let group = package.settings.of_languages.text(&BASE_PACKAGE).unwrap_or("com.pulumi");
        let segments: Vec<String> = group.split('.').chain([&*package.name]).map(segment).collect();
        Self { package, group, root_package: segments.join(".") }
    }

    pub fn coordinates(&self) -> String {
        format!("{}:{}:{}", self.group, self.package.name, self.package.version())
    }

    /// The Java package of the module that has the class.
    pub fn package_of(&self, class: &ClassName) -> String {
        let root = if class.is_upstream { UPSTREAM } else { &self.root_package };
        match &class.module {
            Some(id) => format!("{root}.{}.{}", segment(&id.label), segment(&id.version)),
            None => root.into(),
        }
    }

    pub fn input(&self, class: &ClassName) -> String {
        format!("{}.inputs.{}Args", self.package_of(class), class.name)
    }

    pub fn output(&self, class: &ClassName) -> String {
        format!("{}.outputs.{}", self.package_of(class), class.name)
    }

    pub fn enumeration(&self, class: &ClassName) -> String {
        format!("{}.enums.{}", self.package_of(class), class.name)
    }
}

fn segment(word: &str) -> String {
    let name = names::folder(word);
    if KEYWORDS.contains(&&*name) { name + "_" } else { name }
}
