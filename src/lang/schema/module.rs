//! The resources, types and enums of one module.

use rustc_hash::FxHashMap;

use super::format::{
    AliasSpec, ComplexTypeSpec, EnumValueSpec, ObjectTypeSpec, PackageSpec, PropertySpec, ResourceSpec, TypeSpec,
};
use super::names::{name_properties, of_values};
use super::omitted;
use super::tokens::{TypeTokens, token};
use crate::lang::{docs, large_enums};
use crate::model::{Category, Field, Literal, LiteralSet, Module, Package, Resource, Text, Type};
use crate::names::{self, NameAllocator};

pub fn add(package: &Package, tokens: &TypeTokens, module: &Module, spec: &mut PackageSpec) {
    let names = taken_names(package, module);
    let mut converter = ModuleConverter { tokens, module, spec, names, enum_tokens: FxHashMap::default() };
    for ty in &module.types {
        let mut object = converter.object(&ty.fields, Parent { name: &ty.name, group: &ty.group, is_resource: false });
        object.description = ty.description.as_deref().unwrap_or_default().into();
        converter.spec.types.insert(tokens.of(&module.id, &ty.name), ComplexTypeSpec::Object(object));
    }
    for each in &module.enums {
        let values: Vec<Literal> = each.values.iter().cloned().map(Literal::String).collect();
        converter.spec.types.insert(tokens.of(&module.id, &each.name), enum_spec(&each.name, &values));
    }
    for (resource, reason_to_omit) in omitted::resources(module) {
        if reason_to_omit.is_none() {
            let converted = converter.resource(resource);
            converter.spec.resources.insert(resource.identity.token.clone(), converted);
        }
    }
}

/// The name of a field's enum, if it is free. A patch variant shares its plain type's.
pub fn wanted_enum_name(parent: &str, wire: &str) -> String {
    let stem = parent.strip_suffix("Patch").filter(|stem| !stem.is_empty()).unwrap_or(parent);
    names::shortened(format!("{stem}{}", names::nested(wire)))
}

/// The names that a module has before its enums get theirs.
pub fn taken_names(package: &Package, module: &Module) -> NameAllocator {
    let mut names = NameAllocator::in_module(package, &module.id);
    for resource in &module.resources {
        names.try_resource(&resource.identity.name);
    }
    for name in module.types.iter().map(|ty| &ty.name).chain(module.enums.iter().map(|each| &each.name)) {
        names.try_type(name);
    }
    names
}

/// The type or resource whose fields are being converted.
#[derive(Clone, Copy)]
struct Parent<'a> {
    name: &'a str,
    group: &'a str,
    is_resource: bool,
}

/// Fields with the same key share one enum.
#[derive(PartialEq, Eq, Hash)]
struct EnumKey {
    values: LiteralSet,
    /// The name that the field wants for it. A large enum has none here, and so is shared by all fields of a module.
    wanted_name: Option<String>,
}

struct ModuleConverter<'a> {
    tokens: &'a TypeTokens<'a>,
    module: &'a Module,
    spec: &'a mut PackageSpec,
    /// The format has no unnamed enums, so they get names that nothing else in the module has.
    names: NameAllocator,
    enum_tokens: FxHashMap<EnumKey, String>,
}

impl ModuleConverter<'_> {
    fn resource(&mut self, resource: &Resource) -> ResourceSpec {
        let identity = &resource.identity;
        let class = identity.token.rsplit(':').next().unwrap_or_default();
        let parent = Parent { name: class, group: &identity.gvk.group, is_resource: true };
        let inputs = self.object(&resource.inputs, parent);
        let outputs = self.object(&resource.outputs, parent);
        ResourceSpec {
            outputs: ObjectTypeSpec { description: docs::of_resource(resource), ..outputs },
            input_properties: inputs.properties,
            required_inputs: inputs.required,
            aliases: identity.aliases.iter().map(|token| AliasSpec { r#type: token.clone() }).collect(),
            deprecation_message: docs::deprecation(resource).map(Text::from),
            is_component: resource.category == Category::Component,
        }
    }

    fn object(&mut self, fields: &[Field], parent: Parent) -> ObjectTypeSpec {
        let mut object = ObjectTypeSpec::default();
        for field in fields.iter().filter(|field| omitted::of_property(&field.wire, parent.is_resource).is_none()) {
            let property = PropertySpec::new(self.ty(&field.ty, parent, &field.wire), docs::of_field(field));
            let property = PropertySpec {
                r#const: field.constant.clone(),
                secret: field.secret,
                deprecation_message: field.is_deprecated().then_some(docs::SEE_DESCRIPTION),
                ..property
            };
            object.properties.insert(field.wire.clone(), property);
            // The format has no nulls, so a field that may be one must be free to be absent.
            if !field.may_be_empty() {
                object.required.push(field.wire.clone());
            }
        }
        name_properties(&mut object.properties, parent.name);
        object
    }

    fn ty(&mut self, ty: &Type, parent: Parent, wire: &str) -> TypeSpec {
        match ty {
            Type::Any => TypeSpec::any(),
            Type::Asset => TypeSpec::asset(),
            Type::Bool => TypeSpec::Boolean,
            Type::Int => TypeSpec::Integer,
            Type::Number => TypeSpec::Number,
            Type::String => TypeSpec::String,
            Type::Literals(values) => TypeSpec::named(&self.enum_token(values, parent, wire)),
            Type::Enum(name) => TypeSpec::named(&self.tokens.of(&self.module.id, name)),
            Type::List(item) => self.ty(item, parent, wire).list(),
            Type::Map(value) => self.ty(value, parent, wire).map(),
            Type::Union(members) => {
                TypeSpec::Union { one_of: members.iter().map(|member| self.ty(member, parent, wire)).collect() }
            }
            Type::Object(reference) => {
                let object = TypeSpec::named(&self.tokens.of(&reference.module, &reference.name));
                // The format's objects are closed, so a map carries the fields that the schema does not list.
                if reference.open { TypeSpec::Union { one_of: vec![object, TypeSpec::any().map()] } } else { object }
            }
        }
    }

    /// The token of a field's enum, which is defined when it is first used.
    fn enum_token(&mut self, values: &LiteralSet, parent: Parent, wire: &str) -> String {
        let wanted = wanted_enum_name(parent.name, wire);
        let key =
            EnumKey { values: values.clone(), wanted_name: (!large_enums::is_large(values)).then(|| wanted.clone()) };
        if let Some(token) = self.enum_tokens.get(&key) {
            return token.clone();
        }
        let name = self.names.numbered(&wanted, NameAllocator::try_type);
        let token = token(self.module, parent.group, &name);
        self.spec.types.insert(token.clone(), enum_spec(&name, values));
        self.enum_tokens.insert(key, token.clone());
        token
    }
}

fn enum_spec(name: &str, values: &[Literal]) -> ComplexTypeSpec {
    let value_spec = |(name, value): (String, &Literal)| match value {
        Literal::String(text) => EnumValueSpec { name, value: text.as_str().into() },
        Literal::Int(number) => EnumValueSpec { name, value: (*number).into() },
    };
    ComplexTypeSpec::Enum {
        r#type: if matches!(values, [Literal::Int(_), ..]) { "integer" } else { "string" },
        r#enum: of_values(name, values).zip(values).map(value_spec).collect(),
    }
}
