//! Keeps apart the names that Go derives from a module's types and resources.
//!
//! The model's names are distinct, but `XConfig` brings `XConfigOutput` and `XConfigMap`, which may be types too.
//! As in Pulumi's generator, the longer name then takes `Type` or `Resource`. A form that finds its name taken, which
//! Pulumi leaves out, has an underscore instead: `XConfig_Map`.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::forms::{Form, FormSet};
use crate::model::{Module, ObjectType, Text, Type};

/// The words that derived names end with. `Resource` is last, since no name is derived with it unless it is free.
const ENDINGS: [&str; 10] = ["Input", "Output", "Args", "Ptr", "Array", "Map", "State", "Type", "_", "Resource"];
const OPENINGS: [&str; 2] = ["New", "Get"];

/// Tells apart a type and a resource, which may have the same name in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectCategory {
    Resource,
    Type,
}

/// The names of one module's types and resources.
#[derive(Debug, PartialEq)]
pub struct TypeNames {
    /// The forms of each type, sorted by its own name. Its aliases have the same forms.
    forms: Vec<(Text, FormSet)>,
    /// Sorted by the model's name.
    changed: Vec<ChangedName>,
}

/// A form whose name does not start with the model's name and go on with the form's suffix.
#[derive(Clone, Debug, PartialEq)]
struct ChangedName {
    name: Text,
    category: ObjectCategory,
    form: Form,
    /// What stands before the suffix.
    base: Text,
}

/// Whether a definition of this name keeps it, and its Ptr and Array forms, whatever else its module holds.
pub fn is_never_renamed(name: &str) -> bool {
    !ENDINGS[..ENDINGS.len() - 1].iter().any(|word| name.ends_with(word))
        && !OPENINGS.iter().any(|word| name.starts_with(word))
}

/// The name without the words that derived names add. Two names can clash only if they have the same stem.
pub fn stem(mut name: &str) -> &str {
    while let Some(rest) = OPENINGS.iter().find_map(|word| name.strip_prefix(word)) {
        name = rest;
    }
    while let Some(rest) = ENDINGS.iter().find_map(|word| name.strip_suffix(word)) {
        name = rest;
    }
    name
}

/// A resource, or one name of a type.
struct NamedObject<'a> {
    category: ObjectCategory,
    name: &'a Text,
    forms: FormSet,
    is_nested: bool,
    /// Whether this is the type of a resource, which always takes `Type`.
    is_resource_type: bool,
}

impl TypeNames {
    pub fn of(module: &Module) -> Self {
        let mut names = Self { forms: used_forms(module), changed: Vec::new() };
        let mut objects = names.objects(module);
        // Few names can clash, and only those have their derived names spelt out.
        let may_clash = |object: &&NamedObject| object.is_resource_type || stem(object.name).len() != object.name.len();
        let contested: FxHashSet<&str> = objects.iter().filter(may_clash).map(|object| stem(object.name)).collect();
        objects.retain(|object| contested.contains(stem(object.name)));
        objects.sort_by_key(|object| (object.is_nested, object.name.len(), object.name, object.category));
        names.resolve_clashes(&objects);
        names.changed.sort_by(|left, right| left.name.cmp(&right.name));
        names
    }

    /// What is known of some of the names. Only the types `with_forms` have their forms.
    pub fn only(&self, with_forms: &[&Text], others: &[&Text]) -> Self {
        let mut changed: Vec<&Text> = with_forms.iter().chain(others).copied().collect();
        changed.retain(|name| !self.changes_of(name).is_empty());
        changed.sort_unstable();
        changed.dedup();
        let mut forms: Vec<(Text, FormSet)> =
            with_forms.iter().map(|&name| (name.clone(), self.forms(ObjectCategory::Type, name))).collect();
        forms.sort_by(|left, right| left.0.cmp(&right.0));
        Self { forms, changed: changed.into_iter().flat_map(|name| self.changes_of(name)).cloned().collect() }
    }

    fn changes_of(&self, name: &str) -> &[ChangedName] {
        let rest = &self.changed[self.changed.partition_point(|each| each.name.as_str() < name)..];
        &rest[..rest.iter().take_while(|each| each.name == name).count()]
    }

    fn objects<'a>(&self, module: &'a Module) -> Vec<NamedObject<'a>> {
        let mut objects = Vec::new();
        for resource in &module.resources {
            let (category, name) = (ObjectCategory::Resource, &resource.identity.name);
            let forms = self.forms(category, name);
            objects.push(NamedObject { category, name, forms, is_nested: false, is_resource_type: false });
        }
        for ty in &module.types {
            let (category, is_resource_type) = (ObjectCategory::Type, ty.is_resource);
            let forms = self.forms(category, &ty.name);
            let is_nested = module.definitions.binary_search(&ty.name).is_err();
            objects.extend(ty.names().map(|name| NamedObject { category, name, forms, is_nested, is_resource_type }));
        }
        objects
    }

    /// The objects choose in their order. Each gets its base name before any gets the names of its other forms.
    fn resolve_clashes(&mut self, objects: &[NamedObject]) {
        let model_names: FxHashSet<&str> = objects.iter().map(|object| object.name.as_str()).collect();
        let mut taken = FxHashSet::default();
        let bases: Vec<String> = objects.iter().map(|object| object.take_base(&model_names, &mut taken)).collect();
        for (object, base) in objects.iter().zip(bases) {
            for form in object.forms.iter() {
                let mut form_base = base.clone();
                while !object.is_used_elsewhere(form) && !take_all(&mut taken, of_form(&form_base, form).collect()) {
                    form_base.push('_');
                }
                self.change(object, form, &form_base);
            }
            self.change(object, Form::BASE, &base);
        }
    }

    fn change(&mut self, &NamedObject { category, name, .. }: &NamedObject, form: Form, base: &str) {
        if *name != base {
            self.changed.push(ChangedName { name: name.clone(), category, form, base: base.into() });
        }
    }

    /// The forms that a resource or a type has beside the base.
    pub fn forms(&self, category: ObjectCategory, name: &str) -> FormSet {
        match category {
            ObjectCategory::Resource => FormSet::default().with(Form::ARRAY).with(Form::MAP),
            ObjectCategory::Type => {
                let position = self.forms.binary_search_by(|(each, _)| each.as_str().cmp(name));
                position.map_or_else(|_| FormSet::default(), |position| self.forms[position].1)
            }
        }
    }

    /// What stands before the form's suffix.
    pub fn base<'b>(&'b self, category: ObjectCategory, name: &'b str, form: Form) -> &'b str {
        let change = self.changes_of(name).iter().find(|each| each.category == category && each.form == form);
        change.map_or(name, |change| &change.base)
    }
}

impl NamedObject<'_> {
    /// Takes the first base name whose derived names are all free. A lengthened one is never a name of the model.
    fn take_base(&self, model_names: &FxHashSet<&str>, taken: &mut FxHashSet<String>) -> String {
        let wanted = format!("{}{}", self.name, if self.is_resource_type { "Type" } else { "" });
        let mut base = wanted.clone();
        while base != wanted && model_names.contains(&*base) || !take_all(taken, self.derived(&base)) {
            base.push_str(if self.category == ObjectCategory::Type { "Type" } else { "Resource" });
        }
        base
    }

    /// Whether other modules count on the name of this form.
    fn is_used_elsewhere(&self, form: Form) -> bool {
        self.category == ObjectCategory::Type && !self.is_nested && matches!(form, Form::PTR | Form::ARRAY)
    }

    /// The names that must all be free for the object to be called `base`.
    fn derived(&self, base: &str) -> Vec<String> {
        let forms = self.forms.iter().filter(|&form| self.is_used_elsewhere(form)).chain([Form::BASE]);
        let mut names: Vec<String> = forms.flat_map(|form| of_form(base, form)).collect();
        names.push(format!("{base}Args"));
        if self.category == ObjectCategory::Resource {
            names.extend([format!("{base}State"), format!("New{base}"), format!("Get{base}")]);
        }
        names
    }
}

/// Takes the names if they are all free, and says whether they were.
fn take_all(taken: &mut FxHashSet<String>, names: Vec<String>) -> bool {
    let are_free = names.iter().all(|name| !taken.contains(name));
    if are_free {
        taken.extend(names);
    }
    are_free
}

fn of_form(base: &str, form: Form) -> impl Iterator<Item = String> {
    ["", "Input", "Output"].into_iter().map(move |ending| format!("{base}{}{ending}", form.suffix()))
}

fn used_forms(module: &Module) -> Vec<(Text, FormSet)> {
    // Other modules may hold a definition, alone or in a list.
    let of_definition = FormSet::default().with(Form::PTR).with(Form::ARRAY);
    let mut forms: FxHashMap<&str, FormSet> = module.definitions.iter().map(|name| (&**name, of_definition)).collect();
    let of_resources = module.resources.iter().flat_map(|resource| &resource.outputs);
    for field in module.types.iter().flat_map(|ty| &ty.fields).chain(of_resources) {
        if let (form, Type::Object(reference)) = Form::split(&field.ty)
            && reference.module == module.id
        {
            let used = forms.entry(&reference.name).or_default();
            *used = used.with(form);
        }
    }
    let of_type = |ty: &Arc<ObjectType>| (ty.name.clone(), forms.get(&*ty.name).copied().unwrap_or_default());
    module.types.iter().map(of_type).collect()
}
