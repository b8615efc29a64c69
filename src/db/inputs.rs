//! Keeps Salsa's inputs in step with the plan. Salsa's setters do not compare, so only what differs is set.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;

use super::queries::{DefinitionInput, Handle, ModuleInput};
use crate::digest::Digest;
use crate::model::{ModuleId, Package, Text};
use crate::plan::{Member, ModulePlan, Plan};

#[derive(Default)]
pub struct SalsaInputs {
    definitions: FxHashMap<Text, DefinitionInput>,
    /// Each with the key of the plan that it was last set from.
    modules: FxHashMap<ModuleId, (ModuleInput, Digest)>,
    /// Salsa never frees an input, so those of removed kinds are used again.
    spare_definitions: Vec<DefinitionInput>,
    spare_modules: Vec<ModuleInput>,
    /// The structure of the last plan.
    structure: Digest,
}

impl SalsaInputs {
    /// The input of a module that has been set.
    pub fn module(&self, id: &ModuleId) -> ModuleInput {
        self.modules[id].0
    }

    pub fn module_with_key(&self, id: &ModuleId, key: Digest) -> Option<ModuleInput> {
        self.modules.get(id).filter(|&&(_, known)| known == key).map(|&(input, _)| input)
    }

    /// Returns the definitions that are new or have changed.
    pub fn set_module(&mut self, db: &mut Handle, package: &Arc<Package>, plan: &ModulePlan) -> Vec<DefinitionInput> {
        let mut changed = Vec::new();
        let definitions: Vec<_> =
            plan.members.iter().map(|member| self.set_definition(db, member, &mut changed)).collect();

        let id = &plan.summary.id;
        let input = match self.modules.get(id).map(|&(input, _)| input).or_else(|| self.spare_modules.pop()) {
            None => ModuleInput::new(db, id.clone(), package.clone(), definitions),
            Some(input) => {
                if input.id(db) != id {
                    input.set_id(db).to(id.clone());
                }
                if input.package(db) != package {
                    input.set_package(db).to(package.clone());
                }
                if *input.definitions(db) != definitions {
                    input.set_definitions(db).to(definitions);
                }
                input
            }
        };
        self.modules.insert(id.clone(), (input, plan.key));
        changed
    }

    fn set_definition(
        &mut self,
        db: &mut Handle,
        member: &Member,
        changed: &mut Vec<DefinitionInput>,
    ) -> DefinitionInput {
        let Member { name, schemas, declaration, .. } = member;
        let input = match self.definitions.get(name).copied().or_else(|| self.spare_definitions.pop()) {
            None => {
                let input = DefinitionInput::new(db, schemas.clone(), declaration.clone());
                changed.push(input);
                input
            }
            Some(input) => {
                if input.schemas(db) != schemas || input.declaration(db) != declaration {
                    input.set_schemas(db).to(schemas.clone());
                    input.set_declaration(db).to(declaration.clone());
                    changed.push(input);
                }
                input
            }
        };
        self.definitions.insert(name.clone(), input);
        input
    }

    /// Sets aside the inputs of the definitions and modules that the plan no longer has.
    pub fn retain(&mut self, plan: &Plan) {
        if std::mem::replace(&mut self.structure, plan.structure) == plan.structure || self.modules.is_empty() {
            return;
        }
        let members = plan.modules.iter().flat_map(|module| &module.members);
        let names: FxHashSet<&Text> = members.map(|member| &member.name).collect();
        let removed = self.definitions.extract_if(|name, _| !names.contains(name));
        self.spare_definitions.extend(removed.map(|(_, input)| input));

        let ids: FxHashSet<&ModuleId> = plan.modules.iter().map(|module| &module.summary.id).collect();
        let removed = self.modules.extract_if(|id, _| !ids.contains(id));
        self.spare_modules.extend(removed.map(|(_, (input, _))| input));
    }
}
