//! The inputs and the queries, in the order in which data flows through them.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::config::Language;
use crate::digest::Digest;
use crate::lang::classes::{self, Classes, RenamedTypes};
use crate::lang::{self, Part, PartKey};
use crate::lower::{self, Lowered, Sharing};
use crate::model::{Gvk, Module, ModuleId, Package};
use crate::plan::Declaration;
use crate::schema::Schema;

/// Supplies schemas by their digests. A digest always stands for the same schema, so queries that ask stay pure.
pub trait SchemaStore: Send + Sync {
    /// Fails only if the schema is in no cache, and its input has changed since the build read it.
    fn schema(&self, digest: Digest) -> Result<Arc<Schema>, MissingSchema>;

    /// A hint that these schemas will be asked for, so that they can be loaded in parallel.
    fn prefetch(&self, _digests: &[Digest]) {}

    /// A hint that these schemas have been lowered, so that their memory can be freed.
    fn release(&self, _digests: &[Digest]) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MissingSchema;

#[salsa::input]
pub struct DefinitionInput {
    /// The digests of the schemas to merge, in order.
    pub schemas: Vec<Digest>,
    pub declaration: Arc<Declaration>,
}

#[salsa::input]
pub struct ModuleInput {
    pub id: ModuleId,
    pub package: Arc<Package>,
    pub definitions: Vec<DefinitionInput>,
    /// The other modules whose classes it names. There are none unless some language prints classes.
    #[default]
    pub referred: Vec<ModuleInput>,
}

/// Names one part of a module in one language, whatever the part holds at present.
#[salsa::tracked]
pub struct PartId<'db> {
    module: ModuleInput,
    language: Language,
    key: PartKey,
}

/// Schema to type, for one definition.
#[salsa::tracked]
pub fn lowered(db: &dyn Db, definition: DefinitionInput) -> Result<Lowered, MissingSchema> {
    let schemas = definition.schemas(db).iter().map(|&digest| db.handle().store.schema(digest));
    // The schema may be back in the next revision, so a failure must not be remembered.
    let schemas = schemas.collect::<Result<Vec<_>, _>>().inspect_err(|_| db.report_untracked_read())?;
    db.handle().counts.lowered.fetch_add(1, Relaxed);
    Ok(lower::lower(&Schema::merge(&schemas), definition.declaration(db)))
}

/// The types of a module, with their final names.
#[salsa::tracked]
pub fn module(db: &dyn Db, input: ModuleInput) -> Result<Arc<Module>, MissingSchema> {
    assemble(db, input, Sharing::Shared)
}

pub fn assemble(db: &dyn Db, input: ModuleInput, sharing: Sharing) -> Result<Arc<Module>, MissingSchema> {
    let definitions = input.definitions(db).iter().map(|&definition| lowered(db, definition).as_ref());
    let definitions: Vec<&Lowered> = definitions.collect::<Result<_, _>>().map_err(|&missing| missing)?;
    Ok(Arc::new(lower::assemble(input.package(db), input.id(db), &definitions, sharing)))
}

/// The classes of a module, for the languages that print them.
#[salsa::tracked]
fn module_classes(db: &dyn Db, input: ModuleInput) -> Classes {
    let Ok(module) = assemble(db, input, Sharing::Separate) else { return Classes::default() };
    let referred = input.referred(db).iter().map(|&other| (other.id(db), renamed_types(db, other)));
    classes::of_module(input.package(db), &module, referred.collect())
}

/// All that the classes of other modules must know of this one. It seldom changes, so Salsa stops here.
#[salsa::tracked]
fn renamed_types(db: &dyn Db, input: ModuleInput) -> RenamedTypes {
    module(db, input).as_deref().map(RenamedTypes::of).unwrap_or_default()
}

/// The parts of a module, in each language of the package.
#[salsa::tracked]
pub fn parts(db: &dyn Db, input: ModuleInput) -> Vec<PartId<'_>> {
    let Ok(module) = module(db, input) else { return Vec::new() };
    let mut parts = Vec::new();
    for &language in &input.package(db).settings.languages {
        let mut keys = lang::parts(input.package(db), language, module);
        if lang::backend(language).prints_classes() {
            keys.extend(module_classes(db, input).keys().cloned().map(PartKey::Class));
        }
        parts.extend(keys.into_iter().map(|key| PartId::new(db, input, language, key)));
    }
    parts
}

/// What a part holds. When a module changes, Salsa stops here for the parts that are as they were.
#[salsa::tracked]
fn part<'db>(db: &'db dyn Db, id: PartId<'db>) -> Option<Part> {
    match id.key(db) {
        PartKey::Class(key) => module_classes(db, *id.module(db)).get(key).cloned().map(Part::Class),
        key => key.select(module(db, *id.module(db)).as_ref().ok()?),
    }
}

/// Type to file, for one part.
#[salsa::tracked]
pub fn file_digests<'db>(db: &'db dyn Db, id: PartId<'db>) -> Vec<FileDigest> {
    let printed = print_part(db, id);
    let digests = printed.iter().map(|printed| printed.file.clone()).collect();
    db.handle().last_printed.replace(Some(printed));
    digests
}

pub fn print_part(db: &dyn Db, id: PartId) -> Vec<PrintedFile> {
    let Some(part) = part(db, id) else { return Vec::new() };
    print(db.handle(), id.module(db).package(db), *id.language(db), part)
}

pub fn print(db: &Handle, package: &Package, language: Language, part: &Part) -> Vec<PrintedFile> {
    let files = lang::files(package, language, part);
    db.counts.printed.fetch_add(files.len(), Relaxed);
    files.into_iter().map(PrintedFile::from).collect()
}

/// A [`lang::File`] with its digest in the place of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileDigest {
    pub path: String,
    pub digest: Digest,
    pub once: bool,
    pub kind: Option<Gvk>,
}

#[derive(Clone)]
pub struct PrintedFile {
    pub file: FileDigest,
    /// Absent if the memo answered, and the caller did not need the text.
    pub text: Option<String>,
}

impl From<lang::File> for PrintedFile {
    fn from(lang::File { path, text, once, kind }: lang::File) -> Self {
        let digest = Digest::of_bytes(text.as_bytes());
        Self { file: FileDigest { path, digest, once, kind }, text: Some(text) }
    }
}

/// The work that really ran, for the `queries` field of a build's report.
#[derive(Default)]
pub struct Counts {
    pub lowered: AtomicUsize,
    pub printed: AtomicUsize,
}

#[salsa::db]
pub trait Db: salsa::Database {
    fn handle(&self) -> &Handle;
}

/// One thread's access to the memos. Each parallel job has a clone.
#[salsa::db]
#[derive(Clone)]
pub struct Handle {
    storage: salsa::Storage<Self>,
    store: Arc<dyn SchemaStore>,
    counts: Arc<Counts>,
    /// The texts behind the digests that [`file_digests`] has just computed, which spares printing them twice.
    /// No query reads it.
    last_printed: RefCell<Option<Vec<PrintedFile>>>,
}

impl Handle {
    pub fn new(store: Arc<dyn SchemaStore>) -> Self {
        Self { storage: salsa::Storage::default(), store, counts: Arc::default(), last_printed: RefCell::default() }
    }

    pub fn store(&self) -> &Arc<dyn SchemaStore> {
        &self.store
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    pub fn take_last_printed(&self) -> Option<Vec<PrintedFile>> {
        self.last_printed.take()
    }
}

#[salsa::db]
impl salsa::Database for Handle {}

#[salsa::db]
impl Db for Handle {
    fn handle(&self) -> &Handle {
        self
    }
}
