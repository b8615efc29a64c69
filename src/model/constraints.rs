//! What a schema says of a value beyond its type.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Text;
use super::json::{Json, Number};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constraints {
    pub default: Option<Json>,
    /// The limits are sorted, and that is the order in which the documentation lists them.
    pub limits: Box<[Limit]>,
    pub deprecated: bool,
    /// Whether the format is `int64`. That limits nothing, but Java and C# choose a type by it.
    pub is_int64: bool,
    /// Whether the value may be null. Lowering fills this in, from [`crate::schema::Schema::nullable`].
    pub nullable: bool,
    /// The constraints on each item of a list or each value of a map, which may have elements in turn.
    ///
    /// Lowering fills this in for a field. In a schema they stand on the schema of the element.
    pub element: Option<Arc<Constraints>>,
}

impl Constraints {
    /// The form in which schemas and fields hold constraints: `None` if they say nothing.
    pub fn shared(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }

    pub fn element_limits(&self) -> &[Limit] {
        self.element.as_ref().map_or(&[], |element| &element.limits)
    }

    /// The part that an SDK shows: all that is said of the value, the limits of its elements, and where nulls may be.
    ///
    /// Objects that differ only in the rest share one type, which has the constraints of the first of them.
    pub fn documented(self: &Arc<Self>) -> Option<Arc<Self>> {
        if self.element.is_none() && !self.is_int64 {
            return Some(self.clone());
        }
        let element = self
            .element
            .as_ref()
            .and_then(|element| Self { limits: element.limits.clone(), ..element.nulls() }.shared());
        Self { element, is_int64: false, ..Self::clone(self) }.shared()
    }

    /// Those of `top`, or else those of `below`. The width of an integer comes from either, and hides nothing.
    pub fn overlaid(below: Option<&Arc<Self>>, top: Option<&Arc<Self>>) -> Option<Arc<Self>> {
        let only_width = Self { is_int64: true, ..Self::default() };
        let mut chosen = top.filter(|top| ***top != only_width).or(below).or(top)?.clone();
        if !chosen.is_int64 && below.into_iter().chain(top).any(|side| side.is_int64) {
            Arc::make_mut(&mut chosen).is_int64 = true;
        }
        Some(chosen)
    }

    /// Only which of the value and its elements may be null.
    fn nulls(&self) -> Self {
        let element = self.element.as_ref().and_then(|element| element.nulls().shared());
        Self { nullable: self.nullable, element, ..Self::default() }
    }
}

/// A validation keyword of a schema, with its value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Limit {
    Format(Text),
    /// The values of an `enum` that is no [`super::LiteralSet`].
    OneOf(Arc<[Json]>),
    Minimum(Number),
    ExclusiveMinimum(Number),
    Maximum(Number),
    ExclusiveMaximum(Number),
    MultipleOf(Number),
    MinLength(Number),
    MaxLength(Number),
    Pattern(Text),
    MinItems(Number),
    MaxItems(Number),
    MinProperties(Number),
    MaxProperties(Number),
    Rule(CelRule),
}

/// An item of `x-kubernetes-validations`.
///
/// Rules are compared and hashed by their expression alone, since the message changes neither which values pass nor
/// any file of the SDK.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CelRule {
    pub expression: Text,
    /// What the API server answers when the rule fails.
    pub message: Option<Text>,
}

impl CelRule {
    /// The part that is compared and hashed. It names every field, so that a new one cannot be forgotten.
    fn key(&self) -> &Text {
        let Self { expression, message: _ } = self;
        expression
    }
}

impl PartialEq for CelRule {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for CelRule {}

impl PartialOrd for CelRule {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for CelRule {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(other.key())
    }
}

impl Hash for CelRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}
