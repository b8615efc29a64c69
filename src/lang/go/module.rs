//! Divides a module into parts. Each holds only what its files show, so that an edit prints few of them again.

use std::any::Any;
use std::sync::Arc;

use super::aliases::{self, AliasedType};
use super::constants::{self, EnumConstants};
use super::decoded::LossyTypes;
use super::file_groups::{FileGroups, GroupFile};
use super::names::{self, TypeNames};
use super::package::GoPackage;
use super::resource::{self, GoResource};
use super::settings::GoSdk;
use super::support::Support;
use super::types::{self, DeclaredType};
use crate::lang::file::{File, in_folder};
use crate::lang::part::{Excerpt, ExcerptContent};
use crate::model::{Category, Field, Module, ModuleId, ObjectType, Package, Resource, Text};

#[derive(Debug, PartialEq)]
struct GoPart {
    module: ModuleId,
    package_name: Text,
    /// The names of only those types and resources that the content mentions.
    names: TypeNames,
    content: Content,
}

#[derive(Debug, PartialEq)]
enum Content {
    Types(GroupFile<DeclaredType>),
    Aliases(GroupFile<AliasedType>),
    Constants(GroupFile<EnumConstants>),
    Resource(GoResource),
    Support(Support),
}

pub fn excerpts(sdk: &GoSdk, module: &Module) -> Vec<Excerpt> {
    let module = if sdk.has_resource_types { &with_resource_types(module) } else { module };
    let groups = FileGroups::of(module);
    let resources = GoResource::all(module, &LossyTypes::of(module));
    let support = Support::of(sdk, module, &resources);

    let mut contents = Vec::new();
    contents.extend(types::divide(sdk, module, &groups).into_iter().map(Content::Types));
    contents.extend(aliases::divide(module, &groups).into_iter().map(Content::Aliases));
    contents.extend(constants::divide(module, &groups).into_iter().map(Content::Constants));
    contents.extend(resources.into_iter().map(Content::Resource));
    contents.push(Content::Support(support));

    let (names, package_name) = (TypeNames::of(module), Text::from(GoPackage::name_of(module)));
    let excerpt = |content: Content| {
        let names = content.names(&names);
        Excerpt(Arc::new(GoPart { module: module.id.clone(), package_name: package_name.clone(), names, content }))
    };
    contents.into_iter().map(excerpt).collect()
}

impl Content {
    /// Those of a module's names that the files need.
    fn names(&self, all: &TypeNames) -> TypeNames {
        let (mut with_forms, mut mentioned) = (Vec::new(), Vec::new());
        match self {
            Self::Types(file) => {
                for declared in &file.items {
                    with_forms.push(&declared.ty.name);
                    mentioned.extend(declared.converts_to());
                    add_held_types(&mut mentioned, &declared.ty.fields);
                }
            }
            Self::Aliases(file) => {
                with_forms.extend(file.items.iter().map(|aliased| &aliased.name));
                mentioned.extend(file.items.iter().flat_map(|aliased| &aliased.aliases));
            }
            Self::Resource(GoResource { resource, .. }) => {
                mentioned.push(&resource.identity.name);
                add_held_types(&mut mentioned, &resource.inputs);
                add_held_types(&mut mentioned, &resource.outputs);
            }
            Self::Constants(_) | Self::Support(_) => {}
        }
        all.only(&with_forms, &mentioned)
    }
}

fn add_held_types<'a>(names: &mut Vec<&'a Text>, fields: &'a [Field]) {
    fields.iter().for_each(|field| field.ty.objects(|held| names.push(&held.name)));
}

impl ExcerptContent for GoPart {
    fn name(&self) -> &str {
        match &self.content {
            Content::Types(file) => &file.name,
            Content::Aliases(file) => &file.name,
            Content::Constants(file) => &file.name,
            Content::Resource(each) => &each.resource.identity.name,
            Content::Support(_) => "",
        }
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn files(&self, package: &Package) -> Vec<File> {
        let sdk = &GoSdk::new(package);
        let package = &GoPackage { sdk, module: &self.module, name: &self.package_name, names: &self.names };
        let files = match &self.content {
            Content::Types(file) => vec![file.with_text(types::text(package, &file.items))],
            Content::Aliases(file) => vec![file.with_text(aliases::text(package, &file.items))],
            Content::Constants(file) => vec![file.with_text(constants::text(package, &file.items))],
            Content::Resource(resource) => vec![resource::file(package, resource)],
            Content::Support(support) => support.files(package),
        };
        in_folder(&format!("{}/{}", sdk.root_folder, names::folder(&self.module)), files)
    }
}

fn with_resource_types(module: &Module) -> Module {
    let mut module = module.clone();
    for resource in module.resources.iter().filter(|each| each.category == Category::Object && !each.identity.is_type) {
        module.types.push(Arc::new(resource_type(resource)));
    }
    module.types.sort_unstable_by(|left, right| left.name.cmp(&right.name));
    module
}

/// A type with the outputs of a resource, which requires what the resource's arguments require.
fn resource_type(resource: &Resource) -> ObjectType {
    let field = |output: &Field| {
        let input = resource.inputs.binary_search_by_key(&&output.wire, |input| &input.wire);
        Field { required: input.is_ok_and(|input| resource.inputs[input].required), ..output.clone() }
    };
    ObjectType {
        name: resource.identity.name.clone(),
        aliases: Vec::new(),
        group: resource.identity.gvk.group.clone(),
        description: resource.description.clone(),
        fields: resource.outputs.iter().map(field).collect(),
        open: false,
        is_resource: true,
    }
}
