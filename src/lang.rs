//! The languages of an SDK. Each lives in one folder, implements [`Backend`], and has one line in [`REGISTRY`].

mod backend;
mod chart;
pub mod classes;
mod custom_resource;
mod docs;
mod dotnet;
mod file;
mod gen_sdk;
mod go;
mod java;
mod large_enums;
mod nodejs;
mod part;
mod provider;
mod python;
mod readme;
mod schema;
mod sections;
mod template;
mod text;
pub mod wiring;

use std::sync::LazyLock;

pub use self::backend::{Backend, Profile};
pub use self::file::File;
pub use self::gen_sdk::{Files, GenSdkLanguage};
pub use self::part::{Part, PartKey};
pub use self::readme::{README, Seal};
pub use self::schema::FILE_NAME as SCHEMA_FILE;
pub use self::text::shell_word;
use crate::config::{Language, Settings};
use crate::diagnostic::Diagnostic;
use crate::diff::{LanguageSdk, Naming, ObjectPair, Rename};
use crate::model::{Module, Package};

/// Every language, in the order in which users see them. The first is the default.
#[rustfmt::skip]
const REGISTRY: &[&dyn Backend] = &[
    &python::Python,
    &nodejs::Nodejs,
    &go::Go,
    &java::Java,
    &dotnet::Dotnet,
    &schema::PulumiSchema,
];

/// `k8sgen crd2pulumi` has the Pulumi CLI print these, in the layout that crd2pulumi's users import.
pub const GEN_SDK_DOTNET: &GenSdkLanguage = &dotnet::crd2pulumi::LANGUAGE;
pub const GEN_SDK_JAVA: &GenSdkLanguage = &java::crd2pulumi::LANGUAGE;

pub fn all() -> &'static [Language] {
    static ALL: LazyLock<Vec<Language>> = LazyLock::new(|| {
        profiles().enumerate().map(|(position, profile)| Language::new(position, profile.name, profile.keys)).collect()
    });
    &ALL
}

/// The language of a package that names none.
pub fn default() -> Language {
    all()[0]
}

pub fn named(name: &str) -> Option<Language> {
    all().iter().copied().find(|language| language.name() == name)
}

/// The Pulumi package schema, from which the Pulumi CLI can generate SDKs.
pub fn pulumi_schema() -> Language {
    named(schema::PulumiSchema.profile().name).expect("the registry has the Pulumi schema")
}

/// The language for a project whose `Pulumi.yaml` has this runtime.
pub fn for_runtime(runtime: &str) -> Option<Language> {
    all().iter().copied().find(|&language| profile(language).runtimes.contains(&runtime))
}

pub fn backend(language: Language) -> &'static dyn Backend {
    REGISTRY[language.position()]
}

pub fn profile(language: Language) -> &'static Profile {
    backend(language).profile()
}

pub fn profiles() -> impl Iterator<Item = &'static Profile> {
    REGISTRY.iter().map(|backend| backend.profile())
}

/// The way from the package's output folder to the language's files. It is empty, or ends with `/`.
pub fn folder(settings: &Settings, language: Language) -> String {
    if settings.flat { String::new() } else { format!("{}/", language.name()) }
}

/// All parts of a module in one language.
pub fn parts(package: &Package, language: Language, module: &Module) -> Vec<PartKey> {
    let mut parts = backend(language).parts(module);
    parts.extend(backend(language).excerpts(package, module).into_iter().map(PartKey::Excerpt));
    parts
}

/// The files of one part, with paths from the package's output folder.
pub fn files(package: &Package, language: Language, part: &Part) -> Vec<File> {
    let folder = folder(&package.settings, language);
    let mut files = match part {
        Part::Excerpt(excerpt) => excerpt.0.files(package),
        _ => backend(language).files(package, part),
    };
    for file in &mut files {
        file.path.insert_str(0, &folder);
    }
    files
}

/// The warnings of [`Backend::review`] in all languages. `read` takes a path from the package's output folder.
pub fn review(name: &str, settings: &Settings, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<Diagnostic> {
    let of_language = |&language: &Language| {
        let folder = folder(settings, language);
        backend(language).review(name, settings, &|path| read(&format!("{folder}{path}")))
    };
    settings.languages.iter().flat_map(of_language).collect()
}

/// The commands that make a project use the SDK in `folder`, and see each later build of it.
pub fn wiring_commands(package: &Package, language: Language, folder: &str) -> Vec<String> {
    backend(language).wiring_commands(package, folder)
}

/// Sets what stands before the package's name in this language, if the language has such a setting.
pub fn set_namespace(settings: &mut Settings, language: Language, namespace: &str) {
    if let Some(key) = profile(language).namespace_key {
        settings.of_languages.set_text(key, namespace.into());
    }
}

/// What `diff` compares of a package's configuration, for each of its languages.
pub fn sdks(package: &Package) -> Vec<LanguageSdk> {
    let sdk = |&language: &Language| LanguageSdk {
        language: language.name(),
        import_name: backend(language).import_name(package),
        optional_outputs: backend(language).optional_outputs(package),
    };
    package.settings.languages.iter().map(sdk).collect()
}

impl Naming for Language {
    fn title(&self) -> &'static str {
        backend(*self).title()
    }

    fn field_names(&self, pair: &ObjectPair) -> Option<[Vec<String>; 2]> {
        backend(*self).field_names(pair)
    }

    fn renames(&self, pairs: &[ObjectPair]) -> Vec<Rename> {
        backend(*self).renames(pairs)
    }
}

/// Gives `--lang` its choices, for parsing, help and completions.
impl clap::ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        all()
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}
