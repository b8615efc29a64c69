//! From the model to classes.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{ClassNames, RenamedTypes};
use super::{Base, Class, ClassName, Classes, EnumClass, Member, ObjectClass, ResourceClass, Slot, ValueType, omitted};
use crate::lang::part::Side;
use crate::lang::provider::{self, SettingGroup};
use crate::lang::schema::{enum_value_names, taken_names, upstream_types, wanted_enum_name};
use crate::lang::{docs, large_enums};
use crate::model::{
    Constraints, Field, Limit, Literal, LiteralSet, Module, ModuleId, ModuleSummary, ObjectType, Package, Resource,
    Text, Type, TypeRef,
};
use crate::names::NameAllocator;

/// The types that a package without the built-in API has in common with the upstream SDK.
static UPSTREAM: LazyLock<Module> =
    LazyLock::new(|| Module { types: upstream_types(), ..Module::empty(ModuleId::meta()) });

/// `module` shares no shapes, and `referred` has each other module of the package whose types it uses.
pub fn of_module(package: &Package, module: &Module, referred: FxHashMap<&ModuleId, &RenamedTypes>) -> Classes {
    let own = RenamedTypes::of(module);
    let mut names = ObjectNames { package, renamed: referred };
    names.renamed.insert(&module.id, &own);
    let classes = Converter::new(module, &names).module_classes();
    if package.builtin || !module.id.is_meta() {
        return classes;
    }
    // A spec may define a type of `meta/v1` that the upstream SDK has too, and then the spec's stays.
    Converter::new(&UPSTREAM, &names).module_classes().into_iter().chain(classes).collect()
}

/// The classes that no module has: the provider's, or else the upstream types.
pub fn of_root(package: &Package, modules: &[ModuleSummary]) -> Classes {
    let names = ObjectNames { package, renamed: FxHashMap::default() };
    if package.builtin {
        Converter::new(&Module::empty(ROOT.clone()), &names).provider_classes()
    } else if modules.iter().any(|module| module.id.is_meta() && !module.is_chart) {
        Classes::default()
    } else {
        Converter::new(&UPSTREAM, &names).module_classes()
    }
}

/// Stands for the root of the package, in references to the provider's settings.
static ROOT: LazyLock<ModuleId> = LazyLock::new(|| ModuleId::new("", ""));

/// Gives the class of each object type that a module can use.
struct ObjectNames<'a> {
    package: &'a Package,
    renamed: FxHashMap<&'a ModuleId, &'a RenamedTypes>,
}

impl ObjectNames<'_> {
    fn class(&self, module: &ModuleId, name: &Text) -> ClassName {
        let is_upstream = !self.package.builtin && module.is_meta() && UPSTREAM.types.iter().any(|ty| ty.name == *name);
        let renamed = self.renamed.get(module).filter(|_| !is_upstream).and_then(|types| types.class(name));
        let module = (*module != *ROOT).then(|| module.clone());
        ClassName { module, name: renamed.unwrap_or(name).clone(), is_upstream }
    }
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
    object_names: &'a ObjectNames<'a>,
    classes: Classes,
    /// Most objects repeat another, so equal documentation is kept once.
    docs: FxHashSet<Text>,
    /// Enums of schemas have no name in the model, so they get one that nothing else there has.
    model_names: NameAllocator,
    /// The resources, their arguments and the enums, which share a namespace in C#.
    class_names: ClassNames,
    /// Each enum by the name that it wanted and its values.
    enums: FxHashMap<(String, Vec<Literal>), ClassName>,
}

impl<'a> Converter<'a> {
    fn new(module: &'a Module, object_names: &'a ObjectNames) -> Self {
        Self {
            module,
            object_names,
            classes: Classes::default(),
            docs: FxHashSet::default(),
            model_names: taken_names(object_names.package, module),
            class_names: ClassNames::default(),
            enums: FxHashMap::default(),
        }
    }

    fn module_classes(mut self) -> Classes {
        let module = self.module;
        let names = self.class_names.allocate_resources(module.resources.iter().map(|each| &*each.identity.name));
        for ty in &module.types {
            self.add_object(ty);
        }
        for (resource, [name, args]) in module.resources.iter().zip(names) {
            self.add_resource(resource, name, args);
        }
        self.classes
    }

    fn add(&mut self, class: Class) {
        self.classes.insert(class.key(), Arc::new(class));
    }

    fn own_class(&self, name: Text) -> ClassName {
        ClassName { module: Some(self.module.id.clone()), name, is_upstream: false }
    }

    fn add_object(&mut self, ty: &ObjectType) {
        let fields = ty.fields.iter().filter(|field| omitted::reason(&field.wire, false).is_none());
        let members = fields.map(|field| self.member(&ty.name, Some(field), field)).collect();
        let name = self.object_names.class(&self.module.id, &ty.name);
        self.add(Class::Object(ObjectClass { name, docs: ty.description.clone().unwrap_or_default(), members }));
    }

    fn add_resource(&mut self, resource: &Resource, name: Text, args: Text) {
        let mut members = Vec::new();
        for output in resource.outputs.iter().filter(|field| omitted::reason(&field.wire, true).is_none()) {
            let input = resource.inputs.iter().find(|input| input.wire == output.wire);
            members.push(self.member(&resource.identity.name, input, output));
        }
        self.add(Class::Resource(Box::new(ResourceClass {
            name: self.own_class(name),
            args,
            kind: Some(resource.identity.gvk.clone()),
            base: resource.category.into(),
            token: resource.identity.token.clone(),
            aliases: resource.identity.aliases.clone(),
            docs: docs::of_resource(resource),
            deprecation: docs::deprecation(resource).map(String::from),
            members,
        })));
    }

    fn provider_classes(mut self) -> Classes {
        for group in provider::GROUPS {
            let name = self.object_names.class(&ROOT, &group.name.into());
            let members = self.settings(group);
            self.add(Class::Object(ObjectClass { name, docs: group.description.into(), members }));
        }
        let members = self.settings(&provider::PROVIDER);
        self.add(Class::Resource(Box::new(ResourceClass {
            name: ClassName { module: None, name: "Provider".into(), is_upstream: false },
            args: "ProviderArgs".into(),
            kind: None,
            base: Base::Provider,
            token: "pulumi:providers:kubernetes".into(),
            aliases: Vec::new(),
            docs: provider::PROVIDER.description.into(),
            deprecation: None,
            members,
        })));
        self.classes
    }

    fn settings(&mut self, group: &SettingGroup) -> Vec<Member> {
        let fields = provider::object_type(group, &ROOT).fields;
        let member = |(field, setting): (&Field, &provider::Setting)| Member {
            output: None,
            variable: setting.variable,
            ..self.member(group.name, Some(field), field)
        };
        fields.iter().zip(group.settings).map(member).collect()
    }

    fn member(&mut self, parent: &str, input: Option<&Field>, output: &Field) -> Member {
        let field = input.unwrap_or(output);
        let docs = self.docs_of(field);
        let mut slot = |field: &Field, side| Slot {
            ty: self.ty(&field.ty, field.constraints.as_deref(), Place { parent, wire: &field.wire, side }),
            // Neither runtime sends a null, so a field that may be one must be free to be absent.
            required: !field.may_be_empty(),
        };
        Member {
            wire: field.wire.clone(),
            output_key: output.renamed_output().map_or_else(|| output.wire.clone(), Text::from),
            docs,
            input: input.map(|input| slot(input, Side::Input)),
            output: Some(slot(output, Side::Output)),
            constant: field.constant.clone(),
            secret: field.secret,
            deprecated: field.is_deprecated(),
            variable: None,
        }
    }

    fn docs_of(&mut self, field: &Field) -> Text {
        let docs = docs::of_field(field);
        let description = field.description.as_ref().filter(|description| **description == *docs);
        description.or_else(|| self.docs.get(&*docs)).cloned().unwrap_or_else(|| {
            let docs = Text::from(&*docs);
            self.docs.insert(docs.clone());
            docs
        })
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
        let class = ValueType::Object(self.object_names.class(&reference.module, &reference.name));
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
        let name = self.class_names.allocate(&in_model);
        let name = self.own_class(name);
        let values = enum_value_names(&name.name, &key.1).zip(key.1.iter().cloned()).collect();
        self.add(Class::Enum(EnumClass { name: name.clone(), values }));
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
