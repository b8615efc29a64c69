//! Decides, from outlines alone, which definitions the SDK has, in which modules and under which names.
//!
//! This is the only stage that sees the whole package. It gives each definition a [`Declaration`] with all that the
//! definition needs to know of the others. Later stages therefore run for one definition or one module, and only if its
//! key has changed.

mod aliases;
mod charts;
mod declaration;
mod declare;
mod definitions;
mod duplicates;
mod labels;
mod naming;
mod origin;
mod select;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use self::aliases::Aliases;
pub use self::charts::{ChartOutline, ChartPlan, name_objects};
pub use self::declaration::{Declaration, Link, Typing};
use self::declare::{DeclaredMember, DeclaredModule};
use self::definitions::DefinitionTable;
pub use self::duplicates::Disagreements;
use self::duplicates::{ChosenCrds, Twins};
pub use self::origin::Origin;
pub use self::select::KindFilter;
use crate::config::PackageConfig;
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::model::{ModuleSummary, Package, Text, provider_resources};

pub struct Plan {
    pub package: Arc<Package>,
    /// The modules, sorted by id.
    pub modules: Vec<Arc<ModulePlan>>,
    /// The planner leaves these to [`Self::add_chart`].
    pub charts: Vec<ChartPlan>,
    /// The module of each API group that is not built in.
    pub labels: Arc<BTreeMap<String, String>>,
    /// Plans in which this is equal have the same modules and definitions, and differ only in schemas.
    pub structure: Digest,
    /// The digest of the package and of the summaries of the modules.
    summaries_digest: Digest,
    pub disagreements: Disagreements,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct ModulePlan {
    pub summary: Arc<ModuleSummary>,
    /// The built-in definitions and then the others, each sorted by name.
    pub members: Vec<Member>,
    /// The digest of the package and of the members' keys. Modules with equal keys have equal files.
    pub key: Digest,
}

/// A definition of a module.
pub struct Member {
    /// The name of the definition in its document.
    pub name: Text,
    /// The digests of the schemas to merge, in order.
    pub schemas: Vec<Digest>,
    pub declaration: Arc<Declaration>,
    /// The digest of the declaration and the schemas.
    pub key: Digest,
}

/// Makes plans. While the structure of the outlines stays the same, it reuses the declarations of the last plan, and
/// those of its modules whose inputs have not changed.
#[derive(Default)]
pub struct Planner {
    last: Option<DeclaredPackage>,
    last_modules: Vec<Arc<ModulePlan>>,
    /// For each origin of the last plan, the digest of its schemas.
    last_contents: Vec<Digest>,
}

/// All of a plan that does not depend on the digests of schemas.
struct DeclaredPackage {
    /// The digest of the configuration and of the outlines' structures.
    key: Digest,
    package: Arc<Package>,
    modules: Vec<DeclaredModule>,
    labels: Arc<BTreeMap<String, String>>,
    summaries_digest: Digest,
    /// Whether some kind has two CRDs. Whether those conflict depends on their schemas, so each plan looks again.
    has_duplicates: bool,
}

impl Plan {
    pub fn all_modules(&self) -> Vec<&ModulePlan> {
        self.modules.iter().map(Arc::as_ref).collect()
    }
}

impl Planner {
    /// Always gives a plan. With errors among its diagnostics, the plan is of all that is valid.
    pub fn plan(&mut self, origins: &[Origin], config: &PackageConfig) -> Plan {
        let key = Digest::of(&(config, origins.iter().map(Origin::structure).collect::<Vec<_>>()));
        let mut diagnostics = Vec::new();
        let (declared, disagreements, twins) = match self.last.take().filter(|last| last.key == key) {
            Some(last) if last.has_duplicates => {
                let crds = duplicates::choose(origins, config);
                (last, crds.disagreements, crds.twins)
            }
            Some(last) => (last, Disagreements::default(), Twins::default()),
            None => {
                self.last_modules.clear();
                let crds = duplicates::choose(origins, config);
                (declare_package(key, origins, &crds, config, &mut diagnostics), crds.disagreements, crds.twins)
            }
        };
        let plan = Plan {
            package: declared.package.clone(),
            modules: self.plan_modules(&declared, &twins, origins),
            charts: Vec::new(),
            labels: declared.labels.clone(),
            structure: key,
            summaries_digest: declared.summaries_digest,
            disagreements,
            diagnostics,
        };
        // Diagnostics name files and lines, which the key does not cover, so a plan that has any is made afresh.
        self.last = plan.diagnostics.is_empty().then_some(declared);
        plan
    }

    fn plan_modules(&mut self, declared: &DeclaredPackage, twins: &Twins, origins: &[Origin]) -> Vec<Arc<ModulePlan>> {
        let contents: Vec<Digest> = origins.iter().map(|origin| origin.outline.content).collect();
        let is_unchanged = |&origin: &usize| self.last_contents.get(origin) == Some(&contents[origin]);
        // A module's origins do not name the other copies of its CRDs.
        let last = if declared.has_duplicates { &[][..] } else { &self.last_modules };
        let plan = |(position, module): (usize, &DeclaredModule)| match last.get(position) {
            Some(last) if module.origins.iter().all(is_unchanged) => Arc::clone(last),
            _ => Arc::new(plan_module(module, twins, origins)),
        };
        self.last_modules = declared.modules.par_iter().enumerate().map(plan).collect();
        self.last_contents = contents;
        self.last_modules.clone()
    }
}

fn declare_package(
    key: Digest,
    origins: &[Origin],
    crds: &ChosenCrds,
    config: &PackageConfig,
    diagnostics: &mut Vec<Diagnostic>,
) -> DeclaredPackage {
    let definitions = DefinitionTable::new(origins, &crds.entries);
    let package = describe_package(&definitions, config, diagnostics);
    let mut roots = select::roots(&definitions, origins, &package, &config.selection, diagnostics);
    let aliases = Aliases::new(&definitions, &config.selection.aliases, diagnostics);
    roots.resources.retain(|&position| !aliases.has_too_many_versions(&definitions[position]));
    let usages = usage::follow_references(&definitions, &roots, &package, diagnostics);
    let labels = labels::assign(&definitions, &usages, &config.selection.modules, diagnostics);
    let modules = declare::modules(&package, &definitions, &usages, &labels, &aliases);

    diagnostics.extend(modules.iter().filter_map(|module| displaced_resources(&package, module)));

    let custom = labels.into_iter().filter(|(_, label)| !label.builtin);
    let labels = custom.map(|(group, label)| (group.to_string(), label.name.to_string())).collect();
    DeclaredPackage {
        key,
        summaries_digest: Digest::of(&(&package, modules.iter().map(|module| &module.summary).collect::<Vec<_>>())),
        package: Arc::new(package),
        modules,
        labels: Arc::new(labels),
        has_duplicates: crds.has_duplicates,
    }
}

/// A warning, if a kind of the module has a name that the provider's own resources there would need.
fn displaced_resources(package: &Package, module: &DeclaredModule) -> Option<Diagnostic> {
    let id = &module.summary.id;
    let mut declarations = module.members.iter().map(|member| &member.declaration);
    let rival = declarations.find(|each| provider_resources::is_displaced_by(package, id, &each.name))?;
    let message = format!(
        "{id} lacks the provider's own resources, since {} of {} has a name of theirs",
        rival.name, rival.group
    );
    let help = format!("to have both, move the group in k8sgen.toml: modules.\"{}\" = \"{}_2\"", rival.group, id.label);
    Some(Diagnostic::warning(Code::ModuleClash, message).help(help))
}

fn describe_package(
    definitions: &DefinitionTable,
    config: &PackageConfig,
    diagnostics: &mut Vec<Diagnostic>,
) -> Package {
    let builtin = definitions.iter().any(|definition| definition.is_builtin_kind());
    let name = config.name.clone().unwrap_or_else(|| if builtin { "kubernetes" } else { "crds" }.into());
    if !builtin && name == "kubernetes" && !(definitions.is_empty() && config.charts.is_empty()) {
        let message = "a package of CRDs needs the official `kubernetes` package, and cannot take its name";
        let help = "choose another name, or add `kubernetes:builtin` to the sources";
        diagnostics.push(Diagnostic::error(Code::InvalidConfig, message).help(help));
    }
    Package { name, builtin, settings: config.settings.clone() }
}

fn plan_module(module: &DeclaredModule, twins: &Twins, origins: &[Origin]) -> ModulePlan {
    let members: Vec<Member> = module.members.iter().map(|member| plan_member(member, twins, origins)).collect();
    let member_keys: Vec<Digest> = members.iter().map(|member| member.key).collect();
    ModulePlan { summary: module.summary.clone(), members, key: Digest::of(&(module.digest, member_keys)) }
}

fn plan_member(member: &DeclaredMember, twins: &Twins, origins: &[Origin]) -> Member {
    let of_twins = member.entries.iter().filter_map(|entry| twins.get(entry)).flatten().copied();
    let mut schemas: Vec<Digest> =
        of_twins.chain(member.entries.iter().map(|entry| entry.get(origins).digest)).collect();
    // Merging a schema with itself changes nothing.
    schemas.dedup();
    let key = schemas.iter().copied().fold(member.digest, Digest::followed_by);
    Member { name: member.name.clone(), schemas, declaration: member.declaration.clone(), key }
}
