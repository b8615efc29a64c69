//! The API server's verdict on a strict create, from the schema alone.
//!
//! [`object`] and [`pulumi`] find the objects of a file. [`validate`] takes one through the server's steps: [`decode`]
//! finds unknown fields and applies defaults, [`keywords`] checks each value, and [`rules`] runs its CEL rules.

mod cel;
mod checker;
mod choices;
mod decode;
mod finding;
mod formats;
mod impact;
mod keywords;
mod lists;
mod memo;
mod metadata;
mod names;
mod object;
mod path;
mod pattern;
mod pulumi;
mod release;
mod rules;
mod time;
mod uri;

use self::checker::{Checker, Dialect};
pub use self::finding::{Finding, Unchecked, Verdict};
pub use self::impact::Impact;
pub use self::object::{Contents, Object};
use self::path::Path;
pub use self::pulumi::Gap;
pub use self::release::{Release, release_with_defaults, validate_release};
use crate::model::Number;
use crate::schema::data::{Data, Value};
use crate::schema::exact::{CrdSettings, Definitions, ExactKind};

/// Checks an object against its kind. `definitions` are those of the kind's file.
pub fn validate(object: &Object, kind: &ExactKind, definitions: &Definitions) -> Verdict {
    let dialect = if kind.crd.is_some() { Dialect::Crd } else { Dialect::Spec };
    let mut checker = Checker::new(object, dialect, definitions);
    let mut data = object.data.clone();
    match &kind.crd {
        Some(crd) => check_custom_resource(&mut checker, &mut data, kind, crd),
        None => {
            checker.remove_unknown_fields(&mut data, &kind.schema, Path::ROOT, false);
            checker.apply_defaults(&mut data, &kind.schema);
            checker.check(&data, &kind.schema, Path::ROOT);
        }
    }
    checker.finish()
}

/// The object as the server stores it, but for its unknown fields.
pub fn with_defaults(object: &Object, kind: &ExactKind, definitions: &Definitions) -> Data {
    let mut data = object.data.clone();
    Checker::new(object, Dialect::Crd, definitions).apply_defaults(&mut data, &kind.schema);
    data
}

fn check_custom_resource(checker: &mut Checker, data: &mut Data, kind: &ExactKind, crd: &CrdSettings) {
    if !crd.keeps_unknown_fields {
        checker.remove_unknown_fields(data, &kind.schema, Path::ROOT, false);
    }
    checker.check_own_metadata(data, crd.is_namespaced);
    checker.apply_defaults(data, &kind.schema);
    if crd.has_status_subresource {
        data.remove("status");
    }
    checker.check(data, &kind.schema, Path::ROOT);
    for path in &crd.replica_paths {
        check_replicas(checker, data, path.trim_start_matches('.'));
    }
}

/// The `scale` subresource limits the number of replicas, whatever the schema allows.
fn check_replicas(checker: &mut Checker, object: &Data, path: &str) {
    let Some(replicas) = path.split('.').try_fold(object, Data::entry).filter(|data| !data.is_hidden()) else { return };
    let fits = matches!(replicas.value, Value::Number(Number::Int(count)) if (0..=i32::MAX.into()).contains(&count));
    if !fits && !checker.verdict.findings.iter().any(|finding| finding.path == path) {
        checker.report_value(replicas, Path::ROOT.written(path), "scale", format_args!("be from 0 to {}", i32::MAX));
    }
}
