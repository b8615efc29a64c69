//! Matches the resources of two SDKs, and compares what is true of a kind as a whole.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Change;
use super::renames::Renames;
use super::rule::Rule;
use super::text::{code, on_one_line};
use crate::model::{Category, Gvk, Identity, Module, Resource, Variant, says_deprecated};

/// The resources of one SDK.
pub struct Kinds<'a> {
    /// Kinds come first, then lists, and then Patch variants, so that what those would repeat is known by then.
    resources: Vec<&'a Resource>,
    /// The positions of all versions of each group, kind and variant.
    versions: FxHashMap<(&'a str, &'a str, Variant), Vec<usize>>,
    /// The position of each resource that is no Patch variant, by its token.
    by_token: FxHashMap<&'a str, usize>,
}

impl<'a> Kinds<'a> {
    pub fn of(modules: impl Iterator<Item = &'a Arc<Module>>) -> Self {
        let mut resources: Vec<&Resource> = modules.flat_map(|module| &module.resources).map(|each| &**each).collect();
        resources.retain(|resource| resource.category == Category::Object);
        resources.sort_by_key(|resource| match resource.identity.variant {
            Variant::Plain => 0,
            Variant::List => 1,
            Variant::Patch => 2,
        });
        let mut versions: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut by_token = FxHashMap::default();
        for (position, Resource { identity, .. }) in resources.iter().copied().enumerate() {
            versions.entry((&*identity.gvk.group, &*identity.gvk.kind, identity.variant)).or_default().push(position);
            if identity.variant != Variant::Patch {
                by_token.entry(&*identity.token).or_insert(position);
            }
        }
        Self { resources, versions, by_token }
    }

    fn versions_of(&self, identity: &'a Identity) -> &[usize] {
        self.versions.get(&(&*identity.gvk.group, &*identity.gvk.kind, identity.variant)).map_or(&[], Vec::as_slice)
    }

    /// The resource of this SDK that has the same kind, version and variant as one of the other SDK.
    fn counterpart(&self, resource: &'a Resource) -> Option<&'a Resource> {
        let mut versions = self.versions_of(&resource.identity).iter().map(|&position| self.resources[position]);
        versions.find(|other| other.identity.gvk.version == resource.identity.gvk.version)
    }

    /// The resources that `other` lacks, but for the lists and Patch variants that come and go with their kind.
    fn not_in(&self, other: &Self) -> Vec<&'a Resource> {
        let mut lacking = self.resources.clone();
        lacking.retain(|resource| other.counterpart(resource).is_none());
        let names: FxHashSet<_> = lacking.iter().map(|&each| (&each.module, &each.identity.name)).collect();
        lacking.retain(|resource| match resource.identity.variant {
            Variant::Plain => true,
            Variant::Patch => false,
            Variant::List => {
                let mut goes_with_items = false;
                for field in &resource.outputs {
                    field.ty.objects(|item| goes_with_items |= names.contains(&(&item.module, &item.name)));
                }
                !goes_with_items
            }
        });
        lacking
    }

    /// The version to use in place of a removed one: the most mature of those that are served and that it aliased.
    fn successor(&self, removed: &'a Identity) -> Option<&'a Identity> {
        let mut positions = self.versions_of(removed).to_vec();
        positions.extend(removed.aliases.iter().filter_map(|alias| self.by_token.get(&**alias)));
        positions.sort_unstable();
        let others = positions.into_iter().map(|position| &self.resources[position].identity);
        others
            .filter(|other| other.served && other.gvk.kind == removed.gvk.kind && other.variant == removed.variant)
            .max_by_key(|other| {
                (other.deprecation.is_none(), other.gvk.group == removed.gvk.group, maturity(&other.gvk.version))
            })
    }
}

/// Orders versions as Kubernetes does: `v2`, `v1`, `v2beta1`, `v1beta2`, `v1beta1`, `v1alpha1`, from the greatest.
fn maturity(version: &str) -> (bool, bool, Vec<u32>) {
    let numbers = version.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (!version.contains("alpha"), !version.contains("beta"), numbers.collect())
}

#[derive(Default)]
pub struct KindChanges<'a> {
    pub changes: Vec<Change>,
    /// How often only the documentation differs.
    pub descriptions: usize,
    /// The resources that both SDKs have, with the Patch variants last.
    pub pairs: Vec<[&'a Resource; 2]>,
}

pub fn compare<'a>(old: &Kinds<'a>, new: &Kinds<'a>, renames: &mut Renames<'a>) -> KindChanges<'a> {
    let mut found = KindChanges::default();
    let (removed, added) = (old.not_in(new), new.not_in(old));
    for resource in &removed {
        let message = match new.successor(&resource.identity) {
            Some(successor) => format!("removed; use {}", code(&successor.gvk.api_version())),
            None => "removed".into(),
        };
        found.report(resource, Rule::KindRemoved, message);
    }
    for resource in &added {
        found.report(resource, Rule::KindAdded, "added");
    }

    let (removed, added) = (VersionsAndKinds::of(&removed), VersionsAndKinds::of(&added));
    for &before in &old.resources {
        let Some(after) = new.counterpart(before) else { continue };
        found.pairs.push([before, after]);
        if let Some(message) = renames.compare_resources(before, after) {
            found.report(after, Rule::NameChanged, message);
        }
        if after.identity.variant != Variant::Patch {
            for alias in aliases_only_in(before, after).filter(|alias| !removed.has_token(alias)) {
                found.report(after, Rule::AliasRemoved, format!("no longer aliases {}", code(alias)));
            }
            for alias in aliases_only_in(after, before).filter(|alias| !added.has_token(alias)) {
                found.report(after, Rule::AliasAdded, format!("now aliases {}", code(alias)));
            }
            found.descriptions += usize::from(before.description != after.description);
        }
        if after.identity.variant == Variant::Plain {
            found.compare_serving(before, after);
            found.compare_deprecation(before, after);
        }
    }
    found
}

impl KindChanges<'_> {
    fn report(&mut self, resource: &Resource, rule: Rule, message: impl Into<String>) {
        self.changes.push(Change::of_kind(&resource.identity.gvk, rule, message.into()));
    }

    fn compare_serving(&mut self, old: &Resource, new: &Resource) {
        match (old.identity.served, new.identity.served) {
            (true, false) => self.report(new, Rule::NoLongerServed, "no longer served"),
            (false, true) => self.report(new, Rule::NowServed, "now served"),
            _ => {}
        }
    }

    fn compare_deprecation(&mut self, old: &Resource, new: &Resource) {
        match (&old.identity.deprecation, &new.identity.deprecation) {
            (None, Some(warning)) => {
                self.report(new, Rule::Deprecated, format!("deprecated: {}", on_one_line(warning)))
            }
            (Some(_), None) => self.report(new, Rule::NoLongerDeprecated, "no longer deprecated"),
            (Some(before), Some(after)) => self.descriptions += usize::from(before != after),
            (None, None) => {
                if says_deprecated(new.description.as_ref()) && !says_deprecated(old.description.as_ref()) {
                    self.report(new, Rule::Deprecated, "deprecated");
                }
            }
        }
    }
}

fn aliases_only_in<'a>(one: &'a Resource, other: &Resource) -> impl Iterator<Item = &'a String> {
    one.identity.aliases.iter().filter(|alias| other.identity.aliases.binary_search(alias).is_err())
}

/// The kinds that were reported as removed or as added, whose aliases need no report of their own.
///
/// The group is left out, since some kinds also have tokens with an older spelling of theirs.
struct VersionsAndKinds(FxHashSet<String>);

impl VersionsAndKinds {
    fn of(resources: &[&Resource]) -> Self {
        let gvks = resources.iter().map(|resource| &resource.identity.gvk);
        Self(gvks.map(|Gvk { version, kind, .. }| format!("{version}:{kind}")).collect())
    }

    fn has_token(&self, token: &str) -> bool {
        token.rsplit_once('/').is_some_and(|(_, version_and_kind)| self.0.contains(version_and_kind))
    }
}
