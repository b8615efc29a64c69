//! The SDK as Java and C# see it: a class for each resource and each object, and an enum for each set of values.
//!
//! Neither language has aliases, so no shapes are shared. Names are those that Pulumi's generators make of the Pulumi
//! schema, wherever those compile.

mod convert;
mod names;
mod omitted;
mod references;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::convert::{of_module, of_root};
pub use self::names::{MemberStyle, RenamedTypes, member_names, patch_class, renamed_members};
pub use self::omitted::{has_omitted_fields, warnings};
pub use self::references::{keys_of_modules_referring_to_new, referred_modules};
use crate::model::{Category, Gvk, Literal, ModuleId, Package, Text};

/// Whether some language of the package prints classes.
pub fn are_printed(package: &Package) -> bool {
    package.settings.languages.iter().any(|&language| super::backend(language).prints_classes())
}

/// The classes of one module, or of the package's root.
pub type Classes = BTreeMap<ClassKey, Arc<Class>>;

/// Names a class of a module, whatever its members are at present. An object may have the name of a resource.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClassKey {
    Resource(Text),
    Object(Text),
    Enum(Text),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Class {
    Resource(Box<ResourceClass>),
    Object(ObjectClass),
    Enum(EnumClass),
}

impl Class {
    fn key(&self) -> ClassKey {
        match self {
            Self::Resource(class) => ClassKey::Resource(class.name.name.clone()),
            Self::Object(class) => ClassKey::Object(class.name.name.clone()),
            Self::Enum(class) => ClassKey::Enum(class.name.name.clone()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassName {
    /// The provider and its settings are in no module.
    pub module: Option<ModuleId>,
    /// It differs in more than case from its neighbours, and can name a file.
    pub name: Text,
    /// Whether the upstream SDK has this class too.
    pub is_upstream: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct ResourceClass {
    pub name: ClassName,
    /// The name of the class of its arguments.
    pub args: Text,
    /// The provider has none.
    pub kind: Option<Gvk>,
    pub base: Base,
    pub token: String,
    pub aliases: Vec<String>,
    pub docs: String,
    pub deprecation: Option<String>,
    pub members: Vec<Member>,
}

/// The class of Pulumi's that a resource derives from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Custom,
    Component,
    Provider,
}

impl From<Category> for Base {
    fn from(category: Category) -> Self {
        if category == Category::Component { Self::Component } else { Self::Custom }
    }
}

/// An object type, which is printed once as an input and once as an output.
#[derive(Debug, PartialEq, Eq)]
pub struct ObjectClass {
    pub name: ClassName,
    pub docs: Text,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct EnumClass {
    pub name: ClassName,
    /// Each value with its name.
    pub values: Vec<(String, Literal)>,
}

impl EnumClass {
    pub fn holds_integers(&self) -> bool {
        matches!(self.values[..], [(_, Literal::Int(_)), ..])
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    pub wire: Text,
    /// The key under which the provider returns it.
    pub output_key: Text,
    pub docs: Text,
    pub input: Option<Slot>,
    pub output: Option<Slot>,
    pub constant: Option<Text>,
    pub secret: bool,
    pub deprecated: bool,
    /// The environment variable that gives its default.
    pub variable: Option<&'static str>,
}

/// What a member holds on one side.
#[derive(Debug, PartialEq, Eq)]
pub struct Slot {
    pub ty: ValueType,
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueType {
    Any,
    Asset,
    Bool,
    Int,
    /// An integer of more than 32 bits. Pulumi's runtimes carry it only as a double, so a member converts it. Inside a
    /// list, a map or a union, where nothing can, it is a `Number`.
    Long,
    Number,
    String,
    Enum(ClassName),
    Object(ClassName),
    List(Box<ValueType>),
    Map(Box<ValueType>),
    Either(Box<[ValueType; 2]>),
}

impl ValueType {
    /// The type in which Pulumi's runtime sends and reads the value.
    pub fn on_the_wire(&self) -> &Self {
        if *self == Self::Long { &Self::Number } else { self }
    }
}
