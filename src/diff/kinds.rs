//! Matches the resources of two SDKs, and compares what is true of a kind as a whole.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Renames;
use super::words::{code, on_one_line, says_deprecated};
use super::{Change, Diff, Rule};
use crate::model::{Gvk, Identity, Module, Resource, Variant};

/// The old one, then the new one.
pub type Pair<'a> = [&'a Resource; 2];

pub struct Kinds<'a> {
    /// Patch variants last and lists before them, so that what they would repeat is known by then.
    resources: Vec<&'a Resource>,
    by_name: FxHashMap<(&'a str, Variant), Vec<&'a Resource>>,
}

impl<'a> Kinds<'a> {
    pub fn of(modules: impl Iterator<Item = &'a Arc<Module>>) -> Self {
        let mut resources: Vec<&Resource> = modules.flat_map(|module| &module.resources).map(|each| &**each).collect();
        resources.sort_by_key(|each| (each.identity.variant == Variant::Patch, each.identity.variant == Variant::List));
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &resource in &resources {
            by_name.entry((&*resource.identity.gvk.kind, resource.identity.variant)).or_default().push(resource);
        }
        Self { resources, by_name }
    }

    /// In any group and version.
    fn named(&self, kind: &'a str, variant: Variant) -> impl Iterator<Item = &'a Resource> {
        self.by_name.get(&(kind, variant)).into_iter().flatten().copied()
    }

    fn counterpart(&self, Resource { identity, .. }: &'a Resource) -> Option<&'a Resource> {
        self.named(&identity.gvk.kind, identity.variant).find(|other| other.identity.gvk == identity.gvk)
    }

    /// The resources that `other` lacks, but for those that only come and go with their kind.
    fn not_in(&self, other: &Self) -> Vec<&'a Resource> {
        let lacking: Vec<&Resource> =
            self.resources.iter().copied().filter(|resource| other.counterpart(resource).is_none()).collect();
        let kinds: FxHashSet<_> = lacking.iter().map(|each| (&each.module, &each.identity.name)).collect();
        let stands_alone = |resource: &&Resource| match resource.identity.variant {
            Variant::Plain => true,
            Variant::Patch => false,
            Variant::List => {
                let mut goes_with_items = false;
                for field in &resource.outputs {
                    field.ty.objects(|item| goes_with_items |= kinds.contains(&(&item.module, &item.name)));
                }
                !goes_with_items
            }
        };
        lacking.iter().copied().filter(stands_alone).collect()
    }
}

/// Returns the resources that both sides have.
pub fn compare<'a>(old: &Kinds<'a>, new: &Kinds<'a>, renames: &mut Renames<'a>, diff: &mut Diff) -> Vec<Pair<'a>> {
    let (removed, added) = (old.not_in(new), new.not_in(old));
    for resource in &removed {
        diff.changes.push(Change::new(Rule::KindRemoved, removal(resource, new), Some(&resource.identity.gvk)));
    }
    diff.changes.extend(added.iter().map(|each| Change::new(Rule::KindAdded, "added", Some(&each.identity.gvk))));

    let pairs: Vec<Pair> = old.resources.iter().filter_map(|&each| Some([each, new.counterpart(each)?])).collect();
    for &[old, new] in &pairs {
        let mut found = renames.compare_resources(old, new);
        if new.identity.variant != Variant::Patch {
            found.extend(
                lost_aliases(old, new, &removed)
                    .map(|alias| (Rule::AliasRemoved, format!("no longer aliases {alias}"))),
            );
            found
                .extend(lost_aliases(new, old, &added).map(|alias| (Rule::AliasAdded, format!("now aliases {alias}"))));
            diff.descriptions += usize::from(old.description != new.description);
        }
        if new.identity.variant == Variant::Plain {
            found.extend(standing(old, new));
            let warnings = old.identity.deprecation.as_ref().zip(new.identity.deprecation.as_ref());
            diff.descriptions += usize::from(warnings.is_some_and(|(old, new)| old != new));
        }
        diff.changes.extend(found.into_iter().map(|(rule, text)| Change::new(rule, text, Some(&new.identity.gvk))));
    }
    pairs
}

fn removal<'a>(Resource { identity, .. }: &'a Resource, new: &Kinds<'a>) -> String {
    let is_of_its_group = |other: &Identity| other.gvk.group == identity.gvk.group;
    let others = new.named(&identity.gvk.kind, identity.variant).map(|other| &other.identity);
    let heirs =
        others.filter(|other| other.served && (is_of_its_group(other) || identity.aliases.contains(&other.token)));
    match heirs.max_by_key(|other| (other.deprecation.is_none(), is_of_its_group(other), maturity(&other.gvk.version)))
    {
        Some(heir) => format!("removed; use {}", code(&heir.gvk.api_version())),
        None => "removed".into(),
    }
}

/// Orders versions as Kubernetes does: `v2`, `v1`, `v2beta1`, `v1beta2`, `v1beta1`, `v1alpha1`, from the greatest.
fn maturity(version: &str) -> (bool, bool, Vec<u32>) {
    let numbers = version.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (!version.contains("alpha"), !version.contains("beta"), numbers.collect())
}

/// The aliases that only `one` has, but for those of the kinds in `reported`.
fn lost_aliases(one: &Resource, other: &Resource, reported: &[&Resource]) -> impl Iterator<Item = String> {
    // The group is left out, since some kinds also have tokens with an older spelling of theirs.
    let is_of = |alias: &str, Gvk { version, kind, .. }: &Gvk| {
        alias.strip_suffix(&**kind).is_some_and(|rest| rest.ends_with(&format!("/{version}:")))
    };
    let lost = one.identity.aliases.iter().filter(|alias| !other.identity.aliases.contains(alias));
    lost.filter(move |alias| !reported.iter().any(|each| is_of(alias, &each.identity.gvk))).map(|alias| code(alias))
}

/// Whether the version is served, and whether it is deprecated.
fn standing(old: &Resource, new: &Resource) -> impl Iterator<Item = (Rule, String)> + use<> {
    let served = match (old.identity.served, new.identity.served) {
        (true, false) => Some((Rule::NoLongerServed, "no longer served".into())),
        (false, true) => Some((Rule::NowServed, "now served".into())),
        _ => None,
    };
    let [was_in_words, is_in_words] = [old, new].map(|each| says_deprecated(each.description.as_ref()));
    let deprecated = match (&old.identity.deprecation, &new.identity.deprecation) {
        (None, Some(warning)) => Some((Rule::Deprecated, format!("deprecated: {}", on_one_line(warning)))),
        (None, None) if is_in_words && !was_in_words => Some((Rule::Deprecated, "deprecated".into())),
        (Some(_), None) => Some((Rule::NoLongerDeprecated, "no longer deprecated".into())),
        _ => None,
    };
    served.into_iter().chain(deprecated)
}
