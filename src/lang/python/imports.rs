//! The imports of one file, which are noted while its body is printed.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::names;
use super::text::header;
use crate::lang::text::put;
use crate::model::ModuleId;

/// How deep in the package a file lies, and so how many dots its relative imports have.
#[derive(Clone, Copy)]
pub enum Depth {
    Root = 1,
    Group,
    Module,
    Section,
}

impl Depth {
    /// The dots that lead to the root of the package.
    pub fn to_root(self) -> &'static str {
        &"...."[..self as usize]
    }

    /// The dots that lead to the folder of the file's module.
    pub fn to_module(self) -> &'static str {
        if matches!(self, Self::Section) { ".." } else { "." }
    }
}

/// A name that generated code imports from the standard library, from Pulumi or from the SDK's runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Helper {
    Builtins,
    Mapping,
    Sequence,
    Enum,
    Any,
    Literal,
    Overload,
    Archive,
    Asset,
    Input,
    Output,
    ResourceOptions,
    TypeToken,
    Args,
    Component,
    Kind,
    Nested,
    NotRequired,
    Open,
    Provider,
    Record,
    Resource,
    TypedDict,
    Assign,
    Deprecated,
    Field,
    OnWire,
    ParseBool,
    ReadOnlyField,
}

/// Where a helper is imported from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HelperSource {
    /// The helper is a whole module of the standard library.
    Itself,
    Standard(&'static str),
    Pulumi,
    /// Its names are imported one by one. To import `_runtime` itself would import the root of the package, and mypy
    /// would then see one cycle through all files.
    Runtime,
}

struct HelperImport {
    helper: Helper,
    source: HelperSource,
    name: &'static str,
    /// The name that it has in a file where nothing else has that name.
    local_name: &'static str,
}

const fn import(helper: Helper, source: HelperSource, name: &'static str, local_name: &'static str) -> HelperImport {
    HelperImport { helper, source, name, local_name }
}

/// Each helper, in the order of [`Helper`], which is also the order of imports in a file.
const HELPERS: [HelperImport; 29] = {
    use HelperSource::{Itself, Pulumi, Runtime, Standard};
    [
        import(Helper::Builtins, Itself, "builtins", "builtins"),
        import(Helper::Mapping, Standard("collections.abc"), "Mapping", "Mapping"),
        import(Helper::Sequence, Standard("collections.abc"), "Sequence", "Sequence"),
        import(Helper::Enum, Standard("enum"), "Enum", "Enum"),
        import(Helper::Any, Standard("typing"), "Any", "Any"),
        import(Helper::Literal, Standard("typing"), "Literal", "Literal"),
        import(Helper::Overload, Standard("typing"), "overload", "overload"),
        import(Helper::Archive, Pulumi, "Archive", "Archive"),
        import(Helper::Asset, Pulumi, "Asset", "Asset"),
        import(Helper::Input, Pulumi, "Input", "Input"),
        import(Helper::Output, Pulumi, "Output", "Output"),
        import(Helper::ResourceOptions, Pulumi, "ResourceOptions", "ResourceOptions"),
        import(Helper::TypeToken, Pulumi, "type_token", "_type_token"),
        import(Helper::Args, Runtime, "Args", "_Args"),
        import(Helper::Component, Runtime, "Component", "_Component"),
        import(Helper::Kind, Runtime, "Kind", "_Kind"),
        import(Helper::Nested, Runtime, "Nested", "Nested"),
        import(Helper::NotRequired, Runtime, "NotRequired", "NotRequired"),
        import(Helper::Open, Runtime, "Open", "Open"),
        import(Helper::Provider, Runtime, "Provider", "_Provider"),
        import(Helper::Record, Runtime, "Record", "_Record"),
        import(Helper::Resource, Runtime, "Resource", "_Resource"),
        import(Helper::TypedDict, Runtime, "TypedDict", "TypedDict"),
        import(Helper::Assign, Runtime, "assign", "_assign"),
        import(Helper::Deprecated, Runtime, "deprecated", "_deprecated"),
        import(Helper::Field, Runtime, "field", "_field"),
        import(Helper::OnWire, Runtime, "on_wire", "_on_wire"),
        import(Helper::ParseBool, Runtime, "parse_bool", "_parse_bool"),
        import(Helper::ReadOnlyField, Runtime, "read_only_field", "_read_only_field"),
    ]
};

/// Whether a class of this name would hide a helper.
pub fn is_helper(name: &str) -> bool {
    HELPERS.iter().any(|import| import.local_name == name)
}

/// A module of this SDK or of the upstream one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImportedModule {
    pub is_upstream: bool,
    pub id: ModuleId,
}

/// What a file imports, and under which names. A kind may be called `Sequence`, and the helper then gets another name.
pub struct Imports<'a> {
    pub depth: Depth,
    /// The names that the file's own classes and fields have.
    taken: FxHashSet<&'a str>,
    helper_names: [String; HELPERS.len()],
    used_helpers: [Cell<bool>; HELPERS.len()],
    module_names: RefCell<BTreeMap<ImportedModule, String>>,
    /// Whole statements that import from the file's own module.
    statements: RefCell<BTreeSet<String>>,
}

impl<'a> Imports<'a> {
    pub fn new(depth: Depth, taken: impl IntoIterator<Item = &'a str>) -> Self {
        // A module can have a hundred thousand names that are too long to be that of an import.
        let taken = taken.into_iter().filter(|name| name.len() < 24 || name.starts_with('_')).collect();
        let helper_names = HELPERS.map(|import| free_name(import.local_name, &taken));
        let (used_helpers, module_names, statements) = Default::default();
        Self { depth, taken, helper_names, used_helpers, module_names, statements }
    }

    /// `name`, or a name like it that nothing in the file hides.
    pub fn free_name(&self, name: &str) -> String {
        free_name(name, &self.taken)
    }

    /// Imports a helper, and returns its name in this file.
    pub fn helper(&self, helper: Helper) -> &str {
        debug_assert!(HELPERS[helper as usize].helper == helper);
        self.used_helpers[helper as usize].set(true);
        &self.helper_names[helper as usize]
    }

    /// Imports a module, and prints its name in this file. Modules load lazily, so these imports never run in circles.
    pub fn print_module(&self, out: &mut String, module: ImportedModule) {
        let mut module_names = self.module_names.borrow_mut();
        if let Some(name) = module_names.get(&module) {
            return out.push_str(name);
        }
        let mut name = self.free_name(&format!("_{}_{}", module.id.label, module.id.version));
        while module_names.values().any(|other| *other == name) {
            name = self.free_name(&format!("{name}_"));
        }
        out.push_str(&name);
        module_names.insert(module, name);
    }

    pub fn add(&self, statement: String) {
        self.statements.borrow_mut().insert(statement);
    }

    /// The whole text of the file: its header, its imports in isort's three blocks, and `body`.
    pub fn file_text(&self, summary: &str, mut body: String) -> String {
        let [mut standard, mut third_party, mut own] = <[String; 3]>::default();
        let root = self.depth.to_root();
        let used: Vec<&HelperImport> =
            HELPERS.iter().filter(|import| self.used_helpers[import.helper as usize].get()).collect();
        for imports in used.chunk_by(|left, right| left.source == right.source) {
            let names = imports.iter().map(|import| self.spelling(import)).collect::<Vec<_>>().join(", ");
            match imports[0].source {
                HelperSource::Itself => put!(standard, "import {names}"),
                HelperSource::Standard(module) => put!(standard, "from {module} import {names}"),
                HelperSource::Pulumi => put!(third_party, "from pulumi import {names}"),
                HelperSource::Runtime => put!(own, "from {root}_runtime import {names}"),
            }
        }
        for (module, name) in self.module_names.borrow().iter() {
            let (group, version) = (names::module(&module.id.label), names::module(&module.id.version));
            if module.is_upstream {
                put!(third_party, "from pulumi_kubernetes.{group} import {version} as {name}");
            } else {
                put!(own, "from {root}{group} import {version} as {name}");
            }
        }
        for statement in self.statements.borrow().iter() {
            put!(own, "{statement}");
        }

        let mut head = header(summary);
        for block in [standard, third_party, own].iter().filter(|block| !block.is_empty()) {
            head.extend(["\n", block]);
        }
        body.insert_str(0, &head);
        body
    }

    fn spelling(&self, import: &HelperImport) -> String {
        let local_name = &self.helper_names[import.helper as usize];
        if import.name == local_name { local_name.clone() } else { format!("{} as {local_name}", import.name) }
    }
}

fn free_name(name: &str, taken: &FxHashSet<&str>) -> String {
    let mut name = name.to_owned();
    while taken.contains(&*name) {
        if name.starts_with('_') { name.push('_') } else { name.insert(0, '_') }
    }
    name
}
