//! The names that `diff` compares in Go.

use rustc_hash::FxHashMap;

use super::names::{self, Form, ObjectCategory, TypeNames};
use crate::diff::{ObjectPair, PairedObjects, Rename};
use crate::model::{Field, ModuleId};

pub fn field_names(pair: &ObjectPair) -> [Vec<String>; 2] {
    let names_of = |fields: &[Field], open: bool| -> Vec<String> {
        names::field_names(fields, open, &[]).iter().map(|name| name.parts().concat()).collect()
    };
    match pair.objects {
        PairedObjects::Resources(resources) => resources.map(|resource| names_of(&resource.outputs, resource.open)),
        PairedObjects::Types(types) => types.map(|ty| names_of(&ty.fields, ty.open)),
    }
}

/// For each name that the model has kept, the first of its forms that Go spells otherwise than before.
pub fn of_types(pairs: &[ObjectPair]) -> Vec<Rename> {
    let mut old_modules: FxHashMap<&ModuleId, TypeNames> = FxHashMap::default();
    let mut new_modules: FxHashMap<&ModuleId, TypeNames> = FxHashMap::default();
    let mut renames = Vec::new();
    for (position, pair) in pairs.iter().enumerate() {
        let [old_module, new_module] = pair.modules;
        let old = &*old_modules.entry(&old_module.id).or_insert_with(|| TypeNames::of(old_module));
        let new = &*new_modules.entry(&new_module.id).or_insert_with(|| TypeNames::of(new_module));
        let (category, [old_name, new_name]) = match pair.objects {
            PairedObjects::Resources(resources) => {
                (ObjectCategory::Resource, resources.map(|resource| &resource.identity.name))
            }
            PairedObjects::Types(types) => (ObjectCategory::Type, types.map(|ty| &ty.name)),
        };
        let new_forms = new.forms(category, new_name);
        let common_forms = old.forms(category, old_name).iter().filter(|&form| new_forms.has(form));
        let forms: Vec<Form> = [Form::BASE].into_iter().chain(common_forms).collect();
        for name in kept_names(pair.objects) {
            if let Some(&form) =
                forms.iter().find(|&&form| old.base(category, name, form) != new.base(category, name, form))
            {
                let [old, new] = [old, new].map(|names| [names.base(category, name, form), form.suffix()].concat());
                renames.push(Rename { pair: position, old, new });
            }
        }
    }
    renames
}

/// The names that both objects have in the model.
fn kept_names(objects: PairedObjects<'_>) -> Vec<&str> {
    match objects {
        PairedObjects::Resources([old, new]) if old.identity.name == new.identity.name => vec![&old.identity.name],
        PairedObjects::Resources(_) => Vec::new(),
        PairedObjects::Types([old, new]) => {
            let kept = old.names().filter(|&name| new.name == *name || new.aliases.binary_search(name).is_ok());
            kept.map(|name| name.as_str()).collect()
        }
    }
}
