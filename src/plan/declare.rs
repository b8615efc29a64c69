//! Sorts the definitions that the SDK uses into modules, and writes the declaration of each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::aliases::Aliases;
use super::declaration::{Declaration, Link, Typing};
use super::definitions::{Definition, DefinitionTable, is_upstream};
use super::labels::Labels;
use super::naming::{self, NamedDefinition, UsedDefinition};
use super::origin::EntryRef;
use super::usage::Usages;
use crate::digest::Digest;
use crate::model::{
    Identity, KindSummary, ModuleId, ModuleSummary, Package, Text, TypeRef, Variant, provider_resources,
};
use crate::names::{self, FileStems};

/// How many definitions without fields are followed from one reference. Past them a value may be anything.
const MOST_INLINED: usize = 64;

/// A module, before the schemas of its definitions are known.
pub struct DeclaredModule {
    pub summary: Arc<ModuleSummary>,
    /// The digest of the package and of the module's id.
    pub digest: Digest,
    pub members: Vec<DeclaredMember>,
    /// The positions of the origins that the members come from.
    pub origins: Vec<usize>,
}

pub struct DeclaredMember {
    pub name: Text,
    pub entries: Vec<EntryRef>,
    pub declaration: Arc<Declaration>,
    /// The digest of the declaration.
    pub digest: Digest,
}

pub fn modules<'a>(
    package: &Package,
    definitions: &'a DefinitionTable<'a>,
    usages: &Usages<'a>,
    labels: &Labels,
    aliases: &Aliases,
) -> Vec<DeclaredModule> {
    let modules = group_by_module(package, definitions, usages, labels);
    let mut named: Vec<Option<NamedDefinition>> = definitions.iter().map(|_| None).collect();
    for (id, members) in &modules {
        for member in naming::name_members(package, id, members) {
            let position = member.used.position;
            named[position] = Some(member);
        }
    }
    let declarer = Declarer { package, definitions, named, aliases };
    modules.into_par_iter().map(|(id, members)| declarer.module(id, &members)).collect()
}

fn group_by_module<'a>(
    package: &Package,
    definitions: &'a DefinitionTable<'a>,
    usages: &Usages<'a>,
    labels: &Labels,
) -> BTreeMap<ModuleId, Vec<UsedDefinition<'a>>> {
    let mut modules: BTreeMap<ModuleId, Vec<UsedDefinition>> = BTreeMap::new();
    for (position, definition) in definitions.iter().enumerate() {
        let Some(usage) = usages[position].filter(|_| definition.inline.is_none()) else { continue };
        let id =
            ModuleId { label: labels[usage.api.group].name.clone(), version: names::folder(usage.api.version).into() };
        modules.entry(id).or_default().push(UsedDefinition { position, definition, usage });
    }
    // crd2pulumi's packages offer `ObjectMeta` under their own name.
    if package.settings.mimics_crd2pulumi() {
        modules.entry(ModuleId::meta()).or_default();
    }
    for id in provider_resources::modules(package) {
        modules.entry(id).or_default();
    }
    for members in modules.values_mut() {
        members.sort_by_key(|member| !member.definition.builtin);
    }
    modules
}

struct Declarer<'a> {
    package: &'a Package,
    definitions: &'a DefinitionTable<'a>,
    /// The names of each definition that has any, by its position.
    named: Vec<Option<NamedDefinition<'a>>>,
    aliases: &'a Aliases<'a>,
}

impl Declarer<'_> {
    fn module(&self, id: ModuleId, used: &[UsedDefinition]) -> DeclaredModule {
        let mut stems = FileStems::default();
        let mut members = Vec::with_capacity(used.len());
        for named in used.iter().filter_map(|used| self.named[used.position].as_ref()) {
            let declaration = Arc::new(self.declaration(named, &mut stems));
            let Definition { name, entries, .. } = named.used.definition;
            let digest = Digest::of(&declaration);
            members.push(DeclaredMember { name: Text::clone(name), entries: entries.clone(), declaration, digest });
        }

        let resources = members.iter().flat_map(|member| &member.declaration.resources);
        let kinds = resources.clone().map(|identity| &identity.gvk);
        let of_provider = provider_resources::kinds(self.package, &id);
        let api_versions: BTreeSet<_> = kinds.chain(&of_provider).map(|gvk| (&gvk.group, &gvk.version)).collect();
        let api_versions = api_versions.iter().map(|(group, version)| format!("{group}/{version}")).collect();
        let origins: BTreeSet<_> =
            members.iter().flat_map(|member| &member.entries).map(|entry| entry.origin).collect();
        DeclaredModule {
            digest: Digest::of(&(self.package, &id)),
            summary: Arc::new(ModuleSummary {
                kinds: KindSummary::all(&id, resources),
                id,
                api_versions,
                is_chart: false,
            }),
            members,
            origins: origins.into_iter().collect(),
        }
    }

    fn declaration(&self, named: &NamedDefinition, stems: &mut FileStems) -> Declaration {
        let UsedDefinition { definition, usage, .. } = named.used;
        let mimics_crd2pulumi = self.package.settings.mimics_crd2pulumi() && !definition.builtin;
        Declaration {
            module: named.module.clone(),
            group: usage.api.group.into(),
            builtin: definition.builtin,
            typing: if mimics_crd2pulumi { Typing::Crd2pulumi } else { Typing::Exact },
            name: named.name.clone(),
            is_type: usage.as_type,
            patch_variant: named.patch_variant.clone(),
            patch_variant_is_type: usage.as_patch_type,
            kind: definition.resource().map(|(gvk, _)| gvk.clone()),
            resources: self.identities(named, stems),
            links: self.links(definition),
        }
    }

    fn identities(&self, named: &NamedDefinition, stems: &mut FileStems) -> Vec<Identity> {
        let UsedDefinition { definition, usage, .. } = named.used;
        let Some((gvk, variant)) = definition.resource().filter(|_| usage.as_resource) else { return Vec::new() };
        let own = Identity {
            name: named.name.clone(),
            file: stems.allocate(&named.name).into(),
            is_type: usage.as_type,
            builtin: definition.builtin,
            variant,
            gvk: gvk.clone(),
            token: gvk.token(),
            aliases: self.aliases.of(definition, gvk),
            served: definition.crd().is_none_or(|crd| crd.served),
            deprecation: definition.crd().and_then(|crd| crd.deprecation.clone()),
        };
        let Some(name) = named.patch_variant.clone().filter(|_| variant == Variant::Plain) else { return vec![own] };
        let patch = Identity {
            file: stems.allocate(&name).into(),
            name,
            is_type: usage.as_patch_type,
            variant: Variant::Patch,
            token: format!("{}Patch", own.token),
            aliases: own.aliases.iter().map(|alias| format!("{alias}Patch")).collect(),
            ..own.clone()
        };
        vec![own, patch]
    }

    /// The links of a definition's own references, and of those in the definitions that it inlines.
    fn links(&self, definition: &Definition) -> Vec<(Text, Link)> {
        let mut links = BTreeMap::new();
        for edge in &definition.edges {
            let mut pending = vec![&edge.target];
            for _ in 0..MOST_INLINED {
                let Some(name) = pending.pop() else { break };
                if links.contains_key(name) {
                    continue;
                }
                let Some(link) = self.link(name) else { continue };
                if let Link::Inline(_) = link
                    && let Some(position) = self.definitions.position(name)
                {
                    pending.extend(self.definitions[position].edges.iter().take(MOST_INLINED).map(|edge| &edge.target));
                }
                links.insert(name.clone(), link);
            }
        }
        links.into_iter().collect()
    }

    fn link(&self, name: &str) -> Option<Link> {
        if is_upstream(name, self.package) {
            return Some(upstream_link(name.rsplit('.').next()?));
        }
        let position = self.definitions.position(name)?;
        match &self.definitions[position].inline {
            Some(inline) => Some(Link::Inline(inline.clone())),
            None => self.named[position].as_ref().map(object_link),
        }
    }
}

fn upstream_link(name: &str) -> Link {
    let reference = |name: Text| TypeRef::closed(ModuleId::meta(), name);
    Link::Object { plain: reference(name.into()), patch_variant: Some(reference(format!("{name}Patch").into())) }
}

fn object_link(target: &NamedDefinition) -> Link {
    let UsedDefinition { definition, usage, .. } = target.used;
    // A kind is never open as a type, so that the items of a list keep their typed outputs as the resource does.
    let open = definition.variant.is_none() && definition.preserves_unknown_fields;
    let reference = |name: &Text, is_resource| TypeRef {
        module: target.module.clone(),
        name: name.clone(),
        open,
        is_resource,
        reads_as_map: open,
    };
    let has_patch_resource = target.used.resource_variant() == Some(Variant::Plain);
    let patch_type = target.patch_variant.as_ref().filter(|_| usage.as_patch_type);
    Link::Object {
        plain: reference(&target.name, usage.as_resource),
        patch_variant: patch_type.map(|name| reference(name, has_patch_resource)),
    }
}
