//! Reads `kubernetes:builtin`, the spec that `build/builtin.rs` makes from the `k8s-openapi` crate.

use super::{Document, Schema};
use crate::model::Gvk;

pub(super) const SPEC: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/builtin.json"));
const LIST_KINDS: &[ListKind] = &include!(concat!(env!("OUT_DIR"), "/list_kinds.rs"));

/// A kind such as `DeploymentList`. The spec lacks these, so they are defined as those of a CRD are.
struct ListKind {
    group: &'static str,
    version: &'static str,
    kind: &'static str,
    item_kind: &'static str,
    item_definition: &'static str,
}

pub fn document() -> Document {
    let mut document = Document::parse(SPEC);
    for list in LIST_KINDS {
        let name = format!("{}List", list.item_definition);
        let gvk = Gvk::new(list.group, list.version, list.kind);
        document.define(name.into(), 1, Some(gvk), None, Schema::list_of(list.item_definition, list.item_kind));
    }
    document
}
