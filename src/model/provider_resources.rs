//! The resources that the provider has beside the Kubernetes API, and that no spec describes. A package of the built-in
//! API has them as members of its modules, so each language prints them as it prints any other.

mod table;

use self::table::{MODULES, ModuleRow, Row, RowType, Use};
use super::{Field, Gvk, Identity, ModuleId, ObjectType, Package, Resource, Type, TypeRef, Variant};

pub fn modules(package: &Package) -> impl Iterator<Item = ModuleId> {
    MODULES.iter().filter(|_| package.builtin).map(|module| ModuleId::new(module.label, module.version))
}

fn row(package: &Package, id: &ModuleId) -> Option<&'static ModuleRow> {
    MODULES.iter().find(|module| package.builtin && id.label == module.label && id.version == module.version)
}

pub fn kinds(package: &Package, id: &ModuleId) -> Vec<Gvk> {
    resources(package, id).map(|resource| resource.identity.gvk).collect()
}

/// Whether a definition of this name, or a type nested in it, could take a name that the provider's resources need in
/// the module. The definition then keeps its names, and the module does without those resources.
pub fn is_displaced_by(package: &Package, id: &ModuleId, definition: &str) -> bool {
    row(package, id).is_some_and(|module| {
        let resources = module.resources.iter().map(|resource| resource.name);
        let mut names =
            resources.chain(module.types.iter().map(|ty| ty.name)).chain(module.other_names.iter().copied());
        names.any(|name| format!("{name}Args").to_ascii_lowercase().starts_with(&definition.to_ascii_lowercase()))
    })
}

pub fn resources(package: &Package, id: &ModuleId) -> impl Iterator<Item = Resource> {
    row(package, id).into_iter().flat_map(move |module| {
        module.resources.iter().map(move |resource| {
            let gvk = Gvk::new(module.group, module.version, resource.name);
            let fields = |left_out: Use| {
                resource.fields.iter().filter(|row| row.usage != left_out).map(|row| field(row, id)).collect::<Vec<_>>()
            };
            Resource {
                category: resource.category,
                module: id.clone(),
                identity: Identity {
                    name: resource.name.into(),
                    file: resource.name.into(),
                    is_type: false,
                    builtin: true,
                    variant: Variant::Plain,
                    token: gvk.token(),
                    gvk,
                    aliases: Vec::new(),
                    served: true,
                    deprecation: None,
                },
                description: Some(resource.description.into()),
                inputs: fields(Use::Output),
                outputs: fields(Use::Input),
                open: false,
                has_loose_objects: false,
            }
        })
    })
}

pub fn types(package: &Package, id: &ModuleId) -> impl Iterator<Item = ObjectType> {
    row(package, id).into_iter().flat_map(move |module| {
        module.types.iter().map(move |ty| ObjectType {
            name: ty.name.into(),
            aliases: Vec::new(),
            group: module.group.into(),
            description: Some(ty.description.into()),
            fields: ty.fields.iter().map(|row| field(row, id)).collect(),
            open: false,
            is_resource: false,
        })
    })
}

fn field(row: &Row, module: &ModuleId) -> Field {
    Field {
        required: row.required,
        description: Some(row.description.into()),
        constant: if let RowType::Constant(value) = row.ty { Some(value.into()) } else { None },
        secret: matches!(row.ty, RowType::Secret),
        ..Field::new(row.wire.into(), ty(row.ty, module))
    }
}

fn ty(row: RowType, module: &ModuleId) -> Type {
    match row {
        RowType::Any => Type::Any,
        RowType::Asset => Type::Asset,
        RowType::Bool => Type::Bool,
        RowType::Int => Type::Int,
        RowType::String | RowType::Secret | RowType::Constant(_) => Type::String,
        RowType::List(item) => ty(*item, module).list(),
        RowType::Map(value) => ty(*value, module).map(),
        RowType::Object(name) => Type::Object(TypeRef::closed(module.clone(), name.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::table::MODULES;

    #[test]
    fn fields_are_sorted_as_the_model_demands() {
        for module in &MODULES {
            let of_resources = module.resources.iter().map(|resource| resource.fields);
            for fields in of_resources.chain(module.types.iter().map(|ty| ty.fields)) {
                assert!(fields.is_sorted_by(|left, right| left.wire < right.wire), "{}", fields[0].wire);
            }
        }
    }
}
