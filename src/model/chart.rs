//! A Helm chart as an SDK offers it: where it comes from, and the types of its values.

use super::{Json, ModuleId, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    pub identity: ChartIdentity,
    /// Each object comes after those that it uses, so the last is [`Self::VALUES`].
    pub objects: Vec<ValuesObject>,
}

/// All of a chart but its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChartIdentity {
    /// Its label is [`Chart::LABEL`], and the chart's name stands in the place of a version.
    pub module: ModuleId,
    pub name: Text,
    pub version: Text,
    pub description: Option<Text>,
    /// A local chart has none.
    pub address: Option<ChartAddress>,
}

/// How the provider finds a chart. No part of it holds a user, a password or a query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChartAddress {
    /// A name within `repository`, or else a reference that is complete, such as `oci://example.com/charts/web`.
    pub chart: String,
    pub repository: Option<String>,
}

/// An object among the values. Each of its keys is optional, and may be null.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValuesObject {
    pub name: Text,
    /// In the order of `values.yaml`.
    pub keys: Vec<ValuesKey>,
    /// Whether it takes other keys too.
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValuesKey {
    pub name: Text,
    pub ty: ValueType,
    pub description: Option<Text>,
    /// An object with keys has no default of its own, since each key has one.
    pub default: Option<Json>,
}

/// The forms that a value may take. Without any, it may be anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueType(pub Vec<ValueForm>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueForm {
    Boolean,
    Integer,
    Number,
    String,
    /// One of these strings.
    Choice(Vec<Text>),
    List(ValueType),
    /// An object whose keys the user chooses.
    Map(ValueType),
    /// A position in [`Chart::objects`].
    Object(usize),
}

impl Chart {
    /// The folder of the SDK that has a module for each chart.
    pub const LABEL: &str = "charts";
    /// The name of the type of a chart's whole values.
    pub const VALUES: &str = "Values";
    /// The names that some language has in a chart's module beside its objects.
    #[rustfmt::skip]
    pub const OTHER_NAMES: [&str; 17] = [
        "Any", "Array", "Chart", "ChartArgs", "Dict", "Input", "List", "Map", "Name", "Nested", "Object",
        "Release", "ReleaseArgs", "Repository", "Untyped", "Value", "Version",
    ];

    pub fn values(&self) -> &ValuesObject {
        self.objects.last().expect("a chart has at least its `Values`")
    }
}

impl ChartAddress {
    /// The repository or the registry, for people to read.
    pub fn place(&self) -> Option<&str> {
        let registry = || Some(self.chart.rsplit_once('/')?.0).filter(|_| self.chart.starts_with("oci://"));
        self.repository.as_deref().or_else(registry)
    }
}

impl ValueType {
    pub const ANY: Self = Self(Vec::new());

    pub fn is_any(&self) -> bool {
        self.0.is_empty()
    }
}
