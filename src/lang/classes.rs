//! The SDK as Java and C# see it: a class for each resource and each object, and an enum for each set of values.
//!
//! Neither language has aliases, so no shapes are shared. Names are those that Pulumi's generators make of the Pulumi
//! schema, wherever those compile.

mod convert;
mod names;
mod omitted;

pub use self::convert::classes;
pub use self::names::{MemberStyle, member_names, renamed_members};
pub use self::omitted::warnings;
use crate::model::{Category, Literal, ModuleId, Text};

#[derive(Default)]
pub struct Classes {
    pub resources: Vec<ResourceClass>,
    pub objects: Vec<ObjectClass>,
    pub enums: Vec<EnumClass>,
}

#[derive(Clone, PartialEq)]
pub struct ClassName {
    /// The provider and its settings are in no module.
    pub module: Option<ModuleId>,
    /// It differs in more than case from its neighbours, and can name a file.
    pub name: String,
    /// Whether the upstream SDK has this class too.
    pub is_upstream: bool,
}

pub struct ResourceClass {
    pub name: ClassName,
    /// The name of the class of its arguments.
    pub args: String,
    pub base: Base,
    pub token: String,
    pub aliases: Vec<String>,
    pub docs: String,
    pub deprecation: Option<String>,
    pub members: Vec<Member>,
}

/// The class of Pulumi's that a resource derives from.
#[derive(Clone, Copy, PartialEq)]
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
pub struct ObjectClass {
    pub name: ClassName,
    pub docs: String,
    pub members: Vec<Member>,
}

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

pub struct Member {
    pub wire: Text,
    /// The key under which the provider returns it.
    pub output_key: String,
    pub docs: String,
    pub input: Option<Slot>,
    pub output: Option<Slot>,
    pub constant: Option<Text>,
    pub secret: bool,
    pub deprecated: bool,
    /// The environment variable that gives its default.
    pub variable: Option<&'static str>,
}

/// What a member holds on one side.
pub struct Slot {
    pub ty: ValueType,
    pub required: bool,
}

#[derive(Clone, PartialEq)]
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
