//! From the model to classes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::ClassNames;
use super::{Base, ClassName, Classes, EnumClass, Member, ObjectClass, ResourceClass, Slot, ValueType, omitted};
use crate::lang::part::Side;
use crate::lang::provider::{self, SettingGroup};
use crate::lang::schema::{enum_value_names, taken_names, upstream_types, wanted_enum_name};
use crate::lang::{docs, large_enums};
use crate::model::{
    Constraints, Field, Limit, Literal, LiteralSet, Module, ModuleId, ObjectType, Package, Resource, Text, Type,
    TypeRef,
};
use crate::names::NameAllocator;

/// The class of each object type, by its module and its name in the model.
type ObjectNames = FxHashMap<(ModuleId, Text), ClassName>;

pub fn classes(package: &Package, modules: &[Arc<Module>]) -> Classes {
    let upstream = Module { types: upstream_types(), ..Module::empty(ModuleId::meta()) };
    let upstream = (!package.builtin).then_some(&upstream);
    let object_names = object_names(modules, upstream);

    let mut classes = Classes::default();
    for module in modules.iter().map(Arc::as_ref).chain(upstream) {
        Converter::new(package, module, &object_names, &mut classes).add_module();
    }
    // A spec may define a type of `meta/v1` that the upstream SDK has too.
    let mut seen = rustc_hash::FxHashSet::default();
    classes.objects.retain(|object| seen.insert((object.name.module.clone(), object.name.name.clone())));
    if package.builtin {
        Converter::new(package, &Module::empty(root()), &object_names, &mut classes).add_provider();
    }
    classes
}

/// Stands for the root of the package, in references to the provider's settings.
fn root() -> ModuleId {
    ModuleId::new("", "")
}

fn object_names(modules: &[Arc<Module>], upstream: Option<&Module>) -> ObjectNames {
    let mut all = ObjectNames::default();
    for module in upstream.into_iter().chain(modules.iter().map(Arc::as_ref)) {
        let is_upstream = upstream.is_some_and(|upstream| std::ptr::eq(upstream, module));
        let mut names = ClassNames::default();
        for ty in &module.types {
            let class = ClassName { module: Some(module.id.clone()), name: names.allocate(&ty.name), is_upstream };
            all.entry((module.id.clone(), ty.name.clone())).or_insert(class);
        }
    }
    for group in provider::GROUPS {
        all.insert(
            (root(), group.name.into()),
            ClassName { module: None, name: group.name.into(), is_upstream: false },
        );
    }
    all
}

/// The field whose type is being converted.
#[derive(Clone, Copy)]
struct Place<'a> {
    parent: &'a str,
    wire: &'a str,
    side: Side,
}

struct Converter<'a> {
    module: &'a Module,
    object_names: &'a ObjectNames,
    classes: &'a mut Classes,
    /// Enums of schemas have no name in the model, so they get one that nothing else there has.
    model_names: NameAllocator,
    /// The resources, their arguments and the enums, which share a namespace in C#.
    class_names: ClassNames,
    /// Each enum by the name that it wanted and its values.
    enums: FxHashMap<(String, Vec<Literal>), ClassName>,
}

impl<'a> Converter<'a> {
    fn new(package: &Package, module: &'a Module, object_names: &'a ObjectNames, classes: &'a mut Classes) -> Self {
        let (model_names, class_names) = (taken_names(package, module), ClassNames::default());
        Self { module, object_names, classes, model_names, class_names, enums: FxHashMap::default() }
    }

    fn add_module(mut self) {
        let module = self.module;
        // Kinds choose first, so that none loses its name to the arguments of another.
        let names: Vec<_> = module.resources.iter().map(|resource| self.class_name(&resource.identity.name)).collect();
        let args: Vec<_> = names.iter().map(|class| self.class_name(&format!("{}Args", class.name)).name).collect();
        for ty in &module.types {
            self.add_object(ty);
        }
        for ((resource, name), args) in module.resources.iter().zip(names).zip(args) {
            self.add_resource(resource, name, args);
        }
    }

    fn class_name(&mut self, wanted: &str) -> ClassName {
        ClassName { module: Some(self.module.id.clone()), name: self.class_names.allocate(wanted), is_upstream: false }
    }

    fn add_object(&mut self, ty: &ObjectType) {
        let fields = ty.fields.iter().filter(|field| omitted::reason(&field.wire, false).is_none());
        let members = fields.map(|field| self.member(&ty.name, Some(field), field)).collect();
        let name = self.object_names[&(self.module.id.clone(), ty.name.clone())].clone();
        self.classes.objects.push(ObjectClass { name, docs: ty.description.as_deref().unwrap_or("").into(), members });
    }

    fn add_resource(&mut self, resource: &Resource, name: ClassName, args: String) {
        let mut members = Vec::new();
        for output in resource.outputs.iter().filter(|field| omitted::reason(&field.wire, true).is_none()) {
            let input = resource.inputs.iter().find(|input| input.wire == output.wire);
            members.push(self.member(&resource.identity.name, input, output));
        }
        self.classes.resources.push(ResourceClass {
            name,
            args,
            base: resource.category.into(),
            token: resource.identity.token.clone(),
            aliases: resource.identity.aliases.clone(),
            docs: docs::of_resource(resource),
            deprecation: docs::deprecation(resource).map(String::from),
            members,
        });
    }

    fn add_provider(mut self) {
        for group in provider::GROUPS {
            let name = self.object_names[&(root(), group.name.into())].clone();
            let members = self.settings(group);
            self.classes.objects.push(ObjectClass { name, docs: group.description.into(), members });
        }
        let members = self.settings(&provider::PROVIDER);
        self.classes.resources.push(ResourceClass {
            name: ClassName { module: None, name: "Provider".into(), is_upstream: false },
            args: "ProviderArgs".into(),
            base: Base::Provider,
            token: "pulumi:providers:kubernetes".into(),
            aliases: Vec::new(),
            docs: provider::PROVIDER.description.into(),
            deprecation: None,
            members,
        });
    }

    fn settings(&mut self, group: &SettingGroup) -> Vec<Member> {
        let fields = provider::object_type(group, &root()).fields;
        let member = |(field, setting): (&Field, &provider::Setting)| Member {
            output: None,
            variable: setting.variable,
            ..self.member(group.name, Some(field), field)
        };
        fields.iter().zip(group.settings).map(member).collect()
    }

    fn member(&mut self, parent: &str, input: Option<&Field>, output: &Field) -> Member {
        let mut slot = |field: &Field, side| Slot {
            ty: self.ty(&field.ty, field.constraints.as_deref(), Place { parent, wire: &field.wire, side }),
            // Neither runtime sends a null, so a field that may be one must be free to be absent.
            required: !field.may_be_empty(),
        };
        let field = input.unwrap_or(output);
        Member {
            wire: field.wire.clone(),
            output_key: output.renamed_output().unwrap_or_else(|| output.wire.to_string()),
            docs: docs::of_field(field).into(),
            input: input.map(|input| slot(input, Side::Input)),
            output: Some(slot(output, Side::Output)),
            constant: field.constant.clone(),
            secret: field.secret,
            deprecated: field.is_deprecated(),
            variable: None,
        }
    }

    fn ty(&mut self, ty: &Type, constraints: Option<&Constraints>, place: Place) -> ValueType {
        let of_element = constraints.and_then(|constraints| constraints.element.as_deref());
        match ty {
            Type::Any => ValueType::Any,
            Type::Asset => ValueType::Asset,
            Type::Bool => ValueType::Bool,
            Type::Int if constraints.is_some_and(exceeds_32_bits) => ValueType::Long,
            Type::Int => ValueType::Int,
            Type::Number => ValueType::Number,
            Type::String => ValueType::String,
            Type::Literals(values) => self.literals(values, place),
            Type::Enum(name) => {
                let named = self.module.enums.iter().filter(|each| each.name == *name);
                let values = named.flat_map(|each| &each.values).cloned().map(Literal::String).collect();
                self.enum_type(name.to_string(), values, |_, name| name.into())
            }
            Type::List(item) => ValueType::List(self.ty(item, of_element, place).on_the_wire().clone().into()),
            Type::Map(value) => ValueType::Map(self.ty(value, of_element, place).on_the_wire().clone().into()),
            Type::Union(members) => {
                let member = |member| self.ty(member, constraints, place).on_the_wire().clone();
                match <[ValueType; 2]>::try_from(members.iter().map(member).collect::<Vec<_>>()) {
                    Ok([left, right]) if left == right => left,
                    // A union inside a union cannot be given without naming both.
                    Ok(pair) if !pair.iter().any(|ty| matches!(ty, ValueType::Either(_))) => {
                        ValueType::Either(pair.into())
                    }
                    _ => ValueType::Any,
                }
            }
            Type::Object(reference) => self.object(reference, place.side),
        }
    }

    /// A class is closed, so a map carries the fields that the schema does not list.
    fn object(&self, reference: &TypeRef, side: Side) -> ValueType {
        let class = ValueType::Object(self.object_names[&(reference.module.clone(), reference.name.clone())].clone());
        let map = || ValueType::Map(ValueType::Any.into());
        match side {
            Side::Input if reference.open => ValueType::Either([class, map()].into()),
            Side::Output if reference.reads_as_map => map(),
            _ => class,
        }
    }

    fn literals(&mut self, values: &LiteralSet, place: Place) -> ValueType {
        // The JVM limits the code that makes an enum's constants.
        if large_enums::is_large(values) {
            return if values.holds_integers() { ValueType::Long } else { ValueType::String };
        }
        let free_name = |names: &mut NameAllocator, wanted: &str| names.numbered(wanted, NameAllocator::try_type);
        self.enum_type(wanted_enum_name(place.parent, place.wire), values.to_vec(), free_name)
    }

    /// An enum is defined when it is first used.
    fn enum_type(
        &mut self,
        wanted: String,
        values: Vec<Literal>,
        free_name: fn(&mut NameAllocator, &str) -> Text,
    ) -> ValueType {
        let key = (wanted, values);
        if let Some(name) = self.enums.get(&key) {
            return ValueType::Enum(name.clone());
        }
        let in_model = free_name(&mut self.model_names, &key.0);
        let name = self.class_name(&in_model);
        let values = enum_value_names(&name.name, &key.1).zip(key.1.iter().cloned()).collect();
        self.classes.enums.push(EnumClass { name: name.clone(), values });
        self.enums.insert(key, name.clone());
        ValueType::Enum(name)
    }
}

/// Whether the schema says, by a format or by a bound, that an integer may not fit in 32 bits.
fn exceeds_32_bits(constraints: &Constraints) -> bool {
    constraints.is_int64
        || constraints.limits.iter().any(|limit| match limit {
            Limit::Format(format) => matches!(&**format, "uint64" | "uint32" | "uint"),
            Limit::Minimum(bound)
            | Limit::ExclusiveMinimum(bound)
            | Limit::Maximum(bound)
            | Limit::ExclusiveMaximum(bound) => !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&bound.as_f64()),
            _ => false,
        })
}
