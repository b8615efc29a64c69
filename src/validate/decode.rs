//! What the server does to an object before it validates it: it finds unknown fields, drops nulls and adds defaults.

use super::checker::{Checker, Dialect};
use super::path::Path;
use crate::diagnostic::closest;
use crate::schema::data::{Data, Value};
use crate::schema::exact::{ExactSchema, OtherProperties};
use crate::schema::limits;

/// The fields that every resource may have, whatever its schema says.
const HEADER: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl Checker<'_> {
    /// Reports and removes them. `keeps_unknown` says that a list around the value preserves unknown fields.
    pub fn remove_unknown_fields(&mut self, data: &mut Data, schema: &ExactSchema, path: Path, keeps_unknown: bool) {
        let Some(schema) = self.resolve(schema) else { return };
        let is_open = self.dialect == Dialect::Spec && schema.properties.is_empty() && schema.items.is_none();
        let keeps_unknown = keeps_unknown || schema.preserves_unknown_fields || is_open;
        // A value of the wrong type gets one finding, and not one for each of its fields. In `status` it may get none.
        if !(data.is_map() || data.is_list()) || !self.has_type(data, schema) && !path.passes("status") {
            return;
        }
        let any_item = ExactSchema::default();
        for (index, item) in data.items_mut().iter_mut().enumerate() {
            let items = schema.items.as_deref().unwrap_or(&any_item);
            self.remove_unknown_fields(item, items, path.index(index), keeps_unknown);
        }

        let Value::Map(entries) = &mut data.value else { return };
        let is_resource = self.dialect == Dialect::Crd && (schema.is_embedded_resource || path.is_root());
        let forbids_others = matches!(schema.other_properties, OtherProperties::Forbidden);
        let mut unknown = Vec::new();
        for (key, value) in entries.iter_mut().filter(|(key, _)| !(is_resource && HEADER.contains(&&**key))) {
            match schema.of_key(key) {
                Some(field) => self.remove_unknown_fields(value, field, path.key(key), false),
                None if keeps_unknown && !forbids_others => {}
                None if path.is_root() && HEADER.contains(&&**key) => {}
                None => unknown.push((key.clone(), value.line)),
            }
        }
        for (position, (key, line)) in unknown.iter().enumerate() {
            let help = (position < limits::ERRORS)
                .then(|| suggestion(key, schema, is_resource, |name| data.entry(name).is_none()))
                .flatten();
            self.report(*line, path.key(key), "unknown-field", "is not a known field").help(help);
        }
        if let Value::Map(entries) = &mut data.value {
            entries.retain(|(key, _)| unknown.binary_search_by(|(name, _)| name.cmp(key)).is_err());
        }
    }

    /// A null that the schema does not allow counts as absent. A patch gets no defaults, since it has only a part.
    pub fn apply_defaults(&self, data: &mut Data, schema: &ExactSchema) {
        if !(data.is_map() || data.is_list()) {
            return;
        }
        let Some(schema) = self.resolve(schema) else { return };
        if let Some(items) = &schema.items {
            data.items_mut().iter_mut().for_each(|item| self.default_in_place(item, items));
        }
        let Value::Map(entries) = &mut data.value else { return };
        entries.retain_mut(|(key, value)| {
            let Some(field) = schema.of_key(key) else { return true };
            self.default_in_place(value, field);
            field.nullable || !value.is_null()
        });
        for (name, field) in &schema.properties {
            if field.default.is_some()
                && data.entry(name).is_none()
                && let Some(mut default) = self.default_of(field, data.line)
            {
                // The default of a type that holds itself would never end.
                if field.reference.is_none() {
                    self.apply_defaults(&mut default, field);
                }
                data.set(name, default);
            }
        }
    }

    fn default_in_place(&self, data: &mut Data, schema: &ExactSchema) {
        if data.is_null()
            && !schema.nullable
            && let Some(default) = self.default_of(schema, data.line)
        {
            *data = default;
        }
        self.apply_defaults(data, schema);
    }

    fn default_of(&self, schema: &ExactSchema, line: u32) -> Option<Data> {
        schema.default.as_ref().filter(|_| !self.is_partial).map(|default| default.on_line(line))
    }
}

/// The field that an unknown key may have meant: one with a similar name, or one of that name a level further in.
pub fn suggestion(
    key: &str,
    schema: &ExactSchema,
    is_resource: bool,
    is_free: impl Fn(&str) -> bool,
) -> Option<String> {
    let header = HEADER.into_iter().filter(|_| is_resource);
    let names = schema.properties.iter().map(|(name, _)| name.as_str()).chain(header);
    let absent = names.filter(|name| is_free(name));
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let key = &key[..key.floor_char_boundary(100)];
    let meant = |name| format!("did you mean `{name}`?");
    let holder = || schema.properties.iter().find(|(_, field)| field.property(key).is_some());
    let nested = || holder().map(|(name, _)| format!("`{name}` has such a field: check the indentation"));
    let is_near = |name: &&str| plain(name) == plain(key) || strsim::osa_distance(name, key) == 1;
    absent.clone().find(is_near).map(meant).or_else(nested).or_else(|| closest(key, absent).map(meant))
}
