//! The questions that every language answers.

use super::file::File;
use super::part::{Excerpt, Part, PartKey};
use super::wiring::{ProjectFiles, Wiring, WiringTask};
use crate::config::{LanguageKey, Settings};
use crate::diagnostic::Diagnostic;
use crate::diff::Naming;
use crate::model::{Module, Package};

/// One language. Every method is a pure function of its arguments.
pub trait Backend: Naming + Sync {
    fn profile(&self) -> &'static Profile;

    /// The parts in which the language prints a module. Large ones come first, so that threads finish together.
    fn parts(&self, _module: &Module) -> Vec<PartKey> {
        Vec::new()
    }

    /// More parts, for a language in which a file depends on all of its module, but on little of it.
    fn excerpts(&self, _package: &Package, _module: &Module) -> Vec<Excerpt> {
        Vec::new()
    }

    /// Whether each class of a module is a [`Part::Class`] as well.
    fn prints_classes(&self) -> bool {
        false
    }

    /// The files of a part, with paths from the language's own folder.
    fn files(&self, package: &Package, part: &Part) -> Vec<File>;

    /// A warning for each thing that the files of the package's root leave out.
    fn warnings(&self, _root: &Part) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Warnings about a package's settings, and about files that are written once and may no longer fit them. `read` gives
    /// such a file by its path from the language's folder.
    fn review(&self, _name: &str, _settings: &Settings, _read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Edits `files` so that the programs use the SDKs. Only a language with [`Profile::manifests`] is asked.
    fn wire(&self, _task: &WiringTask, _files: &mut dyn ProjectFiles) -> Result<Wiring, Diagnostic> {
        Ok(Wiring::default())
    }

    /// The commands to run in a project's folder, so that it uses the SDK in `folder` without being wired.
    fn wiring_commands(&self, package: &Package, folder: &str) -> Vec<String>;

    /// The name by which programs import the package.
    fn import_name(&self, package: &Package) -> String;

    /// What the SDK has only under some settings, and has under these, in words for `diff` to show.
    fn optional_outputs(&self, _package: &Package) -> Vec<&'static str> {
        Vec::new()
    }
}

/// The facts about a language that hold for every package.
pub struct Profile {
    /// The name that `--lang` takes, which is also that of the language's folder.
    pub name: &'static str,
    /// The runtimes of `Pulumi.yaml` for which `init` chooses the language.
    pub runtimes: &'static [&'static str],
    /// The keys that the language adds to a package of `k8sgen.toml`.
    pub keys: &'static [LanguageKey],
    /// The one of those keys that says what stands before the package's name.
    pub namespace_key: Option<LanguageKey>,
    /// Whether the language prints [`Part::Whole`], in which equal shapes are not shared, and no other part.
    pub prints_whole_package: bool,
    /// The extension of its source files, without the dot.
    pub extension: Option<&'static str>,
    /// The paths by which the root folder of a project in this language is known.
    pub project_files: &'static [&'static str],
    /// The files in which a program lists its dependencies. There are none if `wire` does not know the language.
    pub manifests: &'static [&'static str],
    /// The name of the folder into which its package manager installs a project's dependencies.
    pub dependency_folder: Option<&'static str>,
    /// The name of the folder, beside source files, in which the language's runtime keeps them compiled.
    pub bytecode_folder: Option<&'static str>,
    pub crd2pulumi: Option<Crd2pulumiLayout>,
}

/// Where crd2pulumi put its files in one language, so that a build can take its folder over.
pub struct Crd2pulumiLayout {
    /// Whether its sources lie in any folder of the root, and not only in those that k8sgen writes to as well.
    pub is_spread: bool,
    /// Its files that have no header, each with the digest of its text.
    pub unmarked_files: &'static [(&'static str, &'static str)],
    /// Its description of a plugin that does not exist, whose text varies with the package.
    pub plugin_file: Option<&'static str>,
}
