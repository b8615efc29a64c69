use std::sync::Mutex;

use super::*;
use crate::plan::Planner;
use crate::schema::Schema;
use crate::testing::{config, crd, origins, parse};

/// Holds the schemas that a test has put in, until the test takes them away.
#[derive(Default)]
struct Store {
    schemas: Mutex<FxHashMap<Digest, Arc<Schema>>>,
    released: Mutex<Vec<Digest>>,
}

impl SchemaStore for Store {
    fn schema(&self, digest: Digest) -> Result<Arc<Schema>, MissingSchema> {
        self.schemas.lock().unwrap().get(&digest).cloned().ok_or(MissingSchema)
    }

    fn release(&self, digests: &[Digest]) {
        self.released.lock().unwrap().extend(digests);
    }
}

struct Fixture {
    store: Arc<Store>,
    db: Database,
}

impl Fixture {
    fn new() -> Self {
        let store = Arc::new(Store::default());
        Self { db: Database::new(store.clone()), store }
    }

    /// Plans these kinds of one module, each with its one field, and puts their schemas in the store.
    fn plan(&self, kinds: &[(&str, &str)]) -> Plan {
        let text = |(kind, field): &(&str, &str)| {
            crd("example.com", kind, &format!("{{properties: {{{field}: {{type: string}}}}}}"))
        };
        let documents = parse(&kinds.iter().map(text).collect::<Vec<_>>());
        for document in &documents {
            let digests = document.outline.entries.iter().map(|entry| entry.digest);
            self.store.schemas.lock().unwrap().extend(digests.zip(document.schemas.iter().cloned()));
        }
        let mut config = config();
        config.settings.set_languages(&[lang::default()]);
        Planner::default().plan(&origins(&documents), &config)
    }

    /// The text of each file that was printed, or that `needs_text` asks for, by its name.
    fn print(&mut self, plan: &Plan, needs_text: bool) -> Result<Vec<(String, String)>, MissingSchema> {
        let modules = plan.all_modules();
        self.db.load(plan, &modules)?;
        let files = self.db.files(&modules, &|_| needs_text, &|file| file, &Progress::default())?;
        let named = |PrintedFile { file, text }| Some((file.path.rsplit('/').next()?.to_owned(), text?));
        let mut files: Vec<_> = files.into_iter().flatten().filter_map(named).collect();
        files.sort();
        Ok(files)
    }

    fn build(&mut self, kinds: &[(&str, &str)]) -> Vec<(String, String)> {
        self.print(&self.plan(kinds), true).unwrap()
    }
}

#[test]
fn the_same_plan_again_runs_no_query() {
    let mut fixture = Fixture::new();
    fixture.build(&[("Widget", "a"), ("Gadget", "b")]);
    assert_eq!(fixture.db.take_counts().0, 4, "each kind and its list");

    let plan = fixture.plan(&[("Widget", "a"), ("Gadget", "b")]);
    assert_eq!(fixture.print(&plan, false), Ok(Vec::new()));
    assert_eq!(fixture.db.take_counts(), (0, 0));
}

#[test]
fn an_edit_lowers_one_definition_and_prints_no_file_of_another_kind() {
    let mut fixture = Fixture::new();
    fixture.build(&[("Widget", "a"), ("Gadget", "b")]);
    fixture.db.take_counts();

    let plan = fixture.plan(&[("Widget", "colour"), ("Gadget", "b")]);
    let printed = fixture.print(&plan, false).unwrap();
    assert_eq!(fixture.db.take_counts().0, 1);
    assert!(printed.iter().any(|(_, text)| text.contains("colour")));
    assert!(!printed.iter().any(|(name, _)| name.starts_with("Gadget")));
}

#[test]
fn a_text_that_is_needed_again_is_printed_again() {
    let mut fixture = Fixture::new();
    let first = fixture.build(&[("Widget", "a")]);
    assert_eq!(fixture.build(&[("Widget", "a")]), first);
}

#[test]
fn a_definition_is_lowered_again_when_only_its_declaration_changes() {
    let mut fixture = Fixture::new();
    fixture.build(&[("Widget", "a")]);
    // The new kind takes the name `WidgetPatch`, which renames the patch of `Widget` and leaves its schema alone.
    let kinds = [("Widget", "a"), ("WidgetPatch", "b")];
    assert_eq!(fixture.build(&kinds), Fixture::new().build(&kinds));
}

#[test]
fn the_inputs_of_removed_kinds_serve_new_ones() {
    let mut fixture = Fixture::new();
    for kind in ["Widget", "Gadget", "Widget", "Knob"] {
        assert_eq!(fixture.build(&[(kind, "a")]), Fixture::new().build(&[(kind, "a")]));
    }
}

#[test]
fn a_missing_schema_fails_the_build_and_is_not_remembered() {
    let mut fixture = Fixture::new();
    let plan = fixture.plan(&[("Widget", "a")]);
    let schemas = std::mem::take(&mut *fixture.store.schemas.lock().unwrap());
    assert_eq!(fixture.print(&plan, true), Err(MissingSchema));
    assert_eq!(fixture.print(&plan, true), Err(MissingSchema));

    *fixture.store.schemas.lock().unwrap() = schemas;
    assert_eq!(fixture.print(&plan, true).unwrap(), Fixture::new().build(&[("Widget", "a")]));
}

#[test]
fn each_schema_is_released_once_it_is_lowered() {
    let mut fixture = Fixture::new();
    fixture.build(&[("Widget", "a"), ("Gadget", "b")]);
    let mut stored: Vec<Digest> = fixture.store.schemas.lock().unwrap().keys().copied().collect();
    let mut released = fixture.store.released.lock().unwrap().clone();
    stored.sort();
    released.sort();
    assert_eq!(released, stored);
}
