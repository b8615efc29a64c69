//! Object types, their fields, and the types that a field can have.

use std::sync::Arc;

use super::constraints::Constraints;
use super::literal::LiteralSet;
use super::{ModuleId, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectType {
    pub name: Text,
    /// The other names of this shape, sorted.
    pub aliases: Vec<Text>,
    /// The API group of the first definition that has it.
    pub group: Text,
    pub description: Option<Text>,
    /// The fields, sorted by wire name.
    pub fields: Vec<Field>,
    /// Whether it keeps fields that the schema does not list.
    pub open: bool,
    /// Whether the module also has a resource of this name.
    pub is_resource: bool,
}

impl ObjectType {
    /// Where the type of this name is among `types`, which are sorted by name.
    pub fn position(types: &[Arc<Self>], name: &str) -> Option<usize> {
        types.binary_search_by(|each| (*each.name).cmp(name)).ok()
    }

    /// Its own name, and then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        std::iter::once(&self.name).chain(&self.aliases)
    }

    pub fn has_name(&self, name: &Text) -> bool {
        self.name == *name || self.aliases.binary_search(name).is_ok()
    }
}

/// A named set of strings. Enums of schemas are [`Type::Literals`]; this is for the one that the official SDKs name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumType {
    pub name: Text,
    pub values: Vec<Text>,
}

/// A field of an object. `R` is how it refers to object types, which is by name once lowering has named them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field<R = TypeRef> {
    /// The key in a manifest, exactly.
    pub wire: Text,
    pub ty: Type<R>,
    pub required: bool,
    pub description: Option<Text>,
    pub constraints: Option<Arc<Constraints>>,
    /// The value that is sent whatever the user gives, for `apiVersion` and `kind`.
    pub constant: Option<Text>,
    pub secret: bool,
}

impl<R> Field<R> {
    /// An optional field without a description or constraints.
    pub fn new(wire: Text, ty: Type<R>) -> Self {
        Self { wire, ty, required: false, description: None, constraints: None, constant: None, secret: false }
    }

    pub fn is_nullable(&self) -> bool {
        self.constraints.as_ref().is_some_and(|constraints| constraints.nullable)
    }

    /// Whether the field may have no value, because it is absent or null.
    pub fn may_be_empty(&self) -> bool {
        !self.required || self.is_nullable()
    }

    /// The key under which the provider returns the field, if that is not its wire name.
    pub fn renamed_output(&self) -> Option<String> {
        const RENAMED: [&str; 7] = [
            "embedded-resource",
            "int-or-string",
            "list-map-keys",
            "list-type",
            "map-type",
            "preserve-unknown-fields",
            "validations",
        ];
        RENAMED.contains(&self.wire.strip_prefix("x-kubernetes-")?).then(|| self.wire.replace('-', "_"))
    }

    /// The same field with another type.
    pub fn with_type<S>(&self, ty: Type<S>) -> Field<S> {
        Field {
            wire: self.wire.clone(),
            ty,
            required: self.required,
            description: self.description.clone(),
            constraints: self.constraints.clone(),
            constant: self.constant.clone(),
            secret: self.secret,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type<R = TypeRef> {
    Any,
    /// An asset or an archive of Pulumi's. Only the provider's own resources have these.
    Asset,
    Bool,
    Int,
    Number,
    String,
    /// One of these values.
    Literals(LiteralSet),
    /// An [`EnumType`] of the same module.
    Enum(Text),
    List(Box<Type<R>>),
    Map(Box<Type<R>>),
    /// Two or more alternatives, none of them `Any` or a union.
    Union(Vec<Type<R>>),
    Object(R),
}

impl<R> Type<R> {
    /// A list of this type.
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// A map from strings to this type.
    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    /// The same type with each object replaced.
    pub fn resolve<'a, S>(&'a self, object: &mut impl FnMut(&'a R) -> Type<S>) -> Type<S> {
        match self {
            Self::Any => Type::Any,
            Self::Asset => Type::Asset,
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Number => Type::Number,
            Self::String => Type::String,
            Self::Literals(values) => Type::Literals(values.clone()),
            Self::Enum(name) => Type::Enum(name.clone()),
            Self::List(item) => item.resolve(object).list(),
            Self::Map(value) => value.resolve(object).map(),
            Self::Union(members) => Type::Union(members.iter().map(|member| member.resolve(object)).collect()),
            Self::Object(reference) => object(reference),
        }
    }

    /// Calls `visit` with this type and each type inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::List(inner) | Self::Map(inner) => inner.walk(visit),
            Self::Union(members) => members.iter().for_each(|member| member.walk(visit)),
            _ => {}
        }
    }

    /// Calls `visit` with each object that the type mentions.
    pub fn objects<'a>(&'a self, mut visit: impl FnMut(&'a R)) {
        self.walk(&mut |ty| {
            if let Self::Object(reference) = ty {
                visit(reference);
            }
        });
    }

    pub fn has_objects(&self) -> bool {
        let mut found = false;
        self.objects(|_| found = true);
        found
    }
}

/// Names an [`ObjectType`] by its own name, never by an alias.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeRef {
    pub module: ModuleId,
    pub name: Text,
    /// [`ObjectType::open`] and [`ObjectType::is_resource`], so that a file can be printed without looking them up.
    pub open: bool,
    pub is_resource: bool,
    /// Whether a language that would lose an open object's unlisted fields in reading it should give a map instead.
    pub reads_as_map: bool,
}

impl TypeRef {
    /// Names a type that is neither open nor a resource.
    pub fn closed(module: ModuleId, name: Text) -> Self {
        Self { module, name, open: false, is_resource: false, reads_as_map: false }
    }
}
