//! Which modules name the classes of another. A class is numbered if a neighbour differs from it only in case, so its
//! name depends on its whole module, which the key of a module that uses the class does not cover.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::digest::Digest;
use crate::model::ModuleId;
use crate::plan::{Link, ModulePlan, Plan};

/// The other modules of the plan whose types this one uses.
pub fn referred_modules<'a>(plan: &'a Plan, module: &ModulePlan) -> Vec<&'a ModulePlan> {
    let position = |id| plan.modules.binary_search_by_key(&id, |each| &each.summary.id).ok();
    let positions: BTreeSet<usize> = referred_ids(module).filter_map(position).collect();
    positions.into_iter().map(|position| &*plan.modules[position]).collect()
}

/// The keys of the modules whose classes must be printed again, because they refer to a module whose key is not `known`.
pub fn keys_of_modules_referring_to_new(plan: &Plan, known: impl Iterator<Item = Digest>) -> FxHashSet<Digest> {
    if !super::are_printed(&plan.package) {
        return FxHashSet::default();
    }
    let known: FxHashSet<Digest> = known.collect();
    let new = plan.modules.iter().filter(|module| !known.contains(&module.key));
    let new: FxHashSet<&ModuleId> = new.map(|module| &module.summary.id).collect();
    let referring = plan.modules.iter().filter(|module| referred_ids(module).any(|id| new.contains(id)));
    referring.map(|module| module.key).collect()
}

fn referred_ids(module: &ModulePlan) -> impl Iterator<Item = &ModuleId> {
    let links = module.members.iter().flat_map(|member| &member.declaration.links);
    links.filter_map(|(_, link)| match link {
        Link::Object { plain, .. } if plain.module != module.summary.id => Some(&plain.module),
        Link::Object { .. } | Link::Inline(_) => None,
    })
}
