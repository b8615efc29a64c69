//! From documents to files as one pure function, for the tests, the benchmarks and the fuzzer.
//!
//! It runs the queries of a real build, without a cache, a disk or an earlier result. It is public only because
//! benchmarks and the fuzzer are crates of their own, and is no part of k8sgen's interface.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::config::{Compat, PackageConfig};
use crate::db::{Database, MissingSchema, PrintedFile, SchemaStore};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::lang;
use crate::lower::Sharing;
use crate::model::Module;
use crate::plan::{ModulePlan, Origin, Plan, Planner};
use crate::progress::Progress;
#[cfg(fuzzing)]
pub use crate::schema::assert_paths_agree;
use crate::schema::{Document, Schema, builtin};

const HAS_ALL_SCHEMAS: &str = "the documents hold every schema that their plan names";

/// The SDK of all that is valid in the documents.
pub fn generate(documents: &Documents, options: &Options) -> Generated {
    documents.plan(options).lower().print()
}

/// The name of each language, as `--lang` takes it.
pub fn languages() -> Vec<&'static str> {
    lang::all().iter().map(|language| language.name()).collect()
}

pub struct Options<'a> {
    /// Each must be one of [`languages`].
    pub languages: &'a [&'a str],
    pub mimics_crd2pulumi: bool,
}

pub struct Generated {
    pub files: Vec<GeneratedFile>,
    /// The message of each error and warning.
    pub messages: Vec<String>,
}

pub struct GeneratedFile {
    pub path: String,
    pub text: String,
}

/// Parsed inputs, each a source of its own.
pub struct Documents(Vec<Document>);

impl Documents {
    pub fn parse(inputs: &[impl AsRef<[u8]>]) -> Self {
        Self(inputs.iter().map(|input| Document::parse(input.as_ref())).collect())
    }

    /// The documents of `kubernetes:builtin`.
    pub fn builtin() -> Self {
        Self(vec![builtin::document()])
    }

    pub fn plan(&self, options: &Options) -> Planned<'_> {
        let named = |name: &&str| lang::named(name).unwrap_or_else(|| panic!("there is no language `{name}`"));
        let mut config = PackageConfig::new(Vec::new());
        config.settings.set_languages(&options.languages.iter().map(named).collect::<Vec<_>>());
        config.settings.compat = options.mimics_crd2pulumi.then_some(Compat::Crd2pulumi);
        Planned::new(&self.0, &config)
    }
}

pub struct Planned<'a> {
    documents: &'a [Document],
    pub(crate) plan: Plan,
}

impl<'a> Planned<'a> {
    pub(crate) fn new(documents: &'a [Document], config: &PackageConfig) -> Self {
        let origin = |(source, document): (usize, &'a Document)| Origin {
            file: "input",
            source,
            outline: &document.outline,
            fallback: false,
        };
        let origins: Vec<Origin> = documents.iter().enumerate().map(origin).collect();
        Self { documents, plan: Planner::default().plan(&origins, config) }
    }

    /// Makes the model of every module.
    pub fn lower(&self) -> LoweredPackage<'_> {
        let mut db = Database::new(Arc::new(SchemasInMemory::of(self.documents)));
        db.load(&self.plan, &self.modules()).expect(HAS_ALL_SCHEMAS);
        let lowered = LoweredPackage { planned: self, db };
        lowered.modules(Sharing::Shared);
        lowered
    }

    fn modules(&self) -> Vec<&ModulePlan> {
        self.plan.all_modules()
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.documents.iter().flat_map(|document| &document.outline.diagnostics).chain(&self.plan.diagnostics)
    }
}

pub struct LoweredPackage<'a> {
    planned: &'a Planned<'a>,
    db: Database,
}

impl LoweredPackage<'_> {
    pub(crate) fn modules(&self, sharing: Sharing) -> Vec<Arc<Module>> {
        self.db.modules(&self.planned.modules(), sharing).expect(HAS_ALL_SCHEMAS)
    }

    pub fn print(&self) -> Generated {
        let Self { planned, db } = self;
        let of_modules = db.files(&planned.modules(), &|_| true, &|file| file, &Progress::default());
        let root = db.root(&planned.plan).expect(HAS_ALL_SCHEMAS);
        let mut printed = db.root_files(&planned.plan.package, &root);
        printed.extend(of_modules.expect(HAS_ALL_SCHEMAS).into_iter().flatten());

        let file = |PrintedFile { file, text }| GeneratedFile { path: file.path, text: text.unwrap_or_default() };
        let mut warnings = db.class_warnings(&planned.plan, &planned.modules()).expect(HAS_ALL_SCHEMAS);
        warnings.extend(root.warnings());
        Generated {
            files: printed.into_iter().map(file).collect(),
            messages: planned.diagnostics().chain(&warnings).map(|diagnostic| diagnostic.message.clone()).collect(),
        }
    }
}

struct SchemasInMemory(FxHashMap<Digest, Arc<Schema>>);

impl SchemasInMemory {
    fn of(documents: &[Document]) -> Self {
        let mut schemas = FxHashMap::default();
        for document in documents {
            let digests = document.outline.entries.iter().map(|entry| entry.digest);
            schemas.extend(digests.zip(document.schemas.iter().cloned()));
        }
        Self(schemas)
    }
}

impl SchemaStore for SchemasInMemory {
    fn schema(&self, digest: Digest) -> Result<Arc<Schema>, MissingSchema> {
        self.0.get(&digest).cloned().ok_or(MissingSchema)
    }
}
