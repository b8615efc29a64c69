//! An object's values as a rule sees them, typed by their schemas. A field is converted only when the rule reads it.

use std::borrow::Cow;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use cel::common::traits::{self, Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelList, CelMap, CelNull, CelString, CelTimestamp, DYN_TYPE,
    Kind, Type,
};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError};

use super::budget::{BYTES_PER_ITEM, charge, note};
use crate::model::{Number, Text};
use crate::schema::data::{Data, Value};
use crate::schema::exact::{Definitions, ExactSchema, Keyword, Types};
use crate::validate::checker::resolve;
use crate::validate::keywords::is_of;
use crate::validate::time;

/// Stands for `==`. A list or a map of the interpreter's own does not know that it may equal one of ours.
pub const EQUALS: &str = "@equals";

const ESCAPES: [(&str, &str); 4] = [("__dot__", "."), ("__dash__", "-"), ("__slash__", "/"), ("__underscores__", "__")];

static MAP: Type = cel::common::types::MAP_TYPE;
static LIST: Type = cel::common::types::LIST_TYPE;
static HIDDEN: Type = Type::simple_type(Kind::Opaque, "hidden");

type Fallible<T> = Result<T, ExecutionError>;

#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub data: &'a Data,
    pub schema: Option<&'a ExactSchema>,
    pub definitions: &'a Definitions,
}

/// An object or a map.
#[derive(Debug)]
struct Fields<'a> {
    subject: Subject<'a>,
    keys: OnceLock<Vec<CelString<'static>>>,
}

/// A list of the type `set` or `map`, in which the order makes no difference.
#[derive(Clone, Debug)]
struct Unordered<'a> {
    items: CelList<'a>,
    /// The fields that identify an item. In a set there are none, and an item identifies itself.
    keys: &'a [Text],
}

/// A value that is there, but cannot be looked at.
#[derive(Debug)]
struct Hidden;

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    env.add_overload(EQUALS, EQUALS, vec![DYN_TYPE, DYN_TYPE], |args| {
        Ok(CowVal::owned(CelBool::from(are_equal(args[0].as_ref(), args[1].as_ref()))))
    })
}

fn are_equal(left: &dyn Val, right: &dyn Val) -> bool {
    let is_interpreters = left.downcast_ref::<CelList>().is_some() || left.downcast_ref::<CelMap>().is_some();
    left.equals(right) || is_interpreters && right.equals(left)
}

impl<'a> Subject<'a> {
    pub(super) fn to_val(self) -> Fallible<Box<dyn Val + 'a>> {
        let types = self.schema.map_or(Types::ANY, |schema| schema.types);
        if !types.is_single() || self.data.is_null() {
            note(|usage| usage.has_met_dynamic = true);
        }
        Ok(match &self.data.value {
            Value::Null => Box::new(CelNull),
            Value::Unknown | Value::Secret => hidden(),
            _ if !is_of(self.data, types) => hidden(),
            &Value::Bool(boolean) => Box::new(CelBool::from(boolean)),
            &Value::Number(Number::Int(integer)) if types != Types::NUMBER => Box::new(CelInt::from(integer)),
            Value::Number(number) => Box::new(CelDouble::from(number.as_f64())),
            Value::String(text) => {
                charge(text.len() / BYTES_PER_ITEM)?;
                formatted(text, self.schema.filter(|_| types == Types::STRING).and_then(|own| own.format.as_deref()))?
            }
            Value::List(items) => self.list(items)?,
            Value::Map(_) => Box::new(Fields { subject: self, keys: OnceLock::new() }),
        })
    }

    fn child(self, data: &'a Data, schema: Option<&'a ExactSchema>) -> Self {
        Self { data, schema: schema.and_then(|schema| resolve(schema, self.definitions)), ..self }
    }

    fn list(self, items: &'a [Data]) -> Fallible<Box<dyn Val + 'a>> {
        charge(items.len())?;
        let schema = self.schema.and_then(|schema| schema.items.as_deref());
        let items: Vec<_> = items.iter().map(|item| self.child(item, schema).to_val()).collect::<Fallible<_>>()?;
        let keys = self.schema.into_iter().flat_map(|schema| &schema.keywords).find_map(|keyword| match keyword {
            Keyword::Set => Some(&[][..]),
            Keyword::KeyedList(keys) => Some(keys),
            _ => None,
        });
        Ok(match keys {
            Some(keys) => Box::new(Unordered { items: items.into(), keys }),
            None => Box::new(CelList::from(items)),
        })
    }
}

fn hidden<'a>() -> Box<dyn Val + 'a> {
    note(|usage| usage.has_met_hidden = true);
    Box::new(Hidden)
}

/// A string with a format has the type of that format.
fn formatted<'a>(text: &'a str, format: Option<&str>) -> Fallible<Box<dyn Val + 'a>> {
    let value: Option<Box<dyn Val>> = match format {
        Some("duration") => time::duration(text).map(|duration| Box::new(CelDuration::from(duration)) as _),
        Some("date" | "date-time") => time::timestamp(text).map(|time| Box::new(CelTimestamp::from(time)) as _),
        Some("byte") => {
            charge(text.len())?;
            STANDARD
                .decode(text)
                .or_else(|_| URL_SAFE.decode(text))
                .ok()
                .map(|bytes| Box::new(CelBytes::from(bytes)) as _)
        }
        _ => return Ok(Box::new(CelString::from(text))),
    };
    value.map(|value| value as _).ok_or_else(|| ExecutionError::function_error("format", "a string does not fit it"))
}

/// The name of the property that a rule writes as `x__dash__y` or `__namespace__`.
fn unescaped(mut name: &str) -> Cow<'_, str> {
    let word = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = word.filter(|word| !word.contains('_') && ESCAPES.iter().all(|(escape, _)| *escape != name)) {
        return word.into();
    }
    let mut plain = String::new();
    while let Some(start) = name.find("__") {
        let found = ESCAPES.iter().find(|(escape, _)| name[start..].starts_with(escape));
        let (escape, sign) = found.copied().unwrap_or(("_", "_"));
        plain.extend([&name[..start], sign]);
        name = &name[start + escape.len()..];
    }
    if plain.is_empty() { name.into() } else { (plain + name).into() }
}

impl<'a> Fields<'a> {
    fn has_properties(&self) -> bool {
        self.subject.schema.is_some_and(|schema| !schema.properties.is_empty())
    }

    /// In an object, though not in a map, a null field is absent. An unknown one may be either.
    fn find(&self, key: &dyn Val) -> Fallible<Option<Subject<'a>>> {
        let Some(key) = key.downcast_ref::<CelString>().map(CelString::inner) else {
            key.get_type();
            return Ok(None);
        };
        let Subject { data, schema, .. } = self.subject;
        let is_escaped = self.has_properties() && key.contains("__") && data.entry(key).is_none();
        let key = if is_escaped { unescaped(key) } else { key.into() };
        match data.entry(&key) {
            Some(Data { value: Value::Unknown, .. }) => {
                note(|usage| usage.has_met_hidden = true);
                Err(ExecutionError::InternalError("an unknown value".into()))
            }
            Some(field) if field.is_null() && self.has_properties() => Ok(None),
            field => Ok(field.map(|field| self.subject.child(field, schema.and_then(|schema| schema.of_key(&key))))),
        }
    }

    /// The entries, for a use that depends on which keys there are.
    fn entries(&self) -> &'a [(Text, Data)] {
        let entries = self.subject.data.entries();
        let _ = charge(entries.len());
        if entries.iter().any(|(_, field)| field.value == Value::Unknown) {
            note(|usage| usage.has_read_hidden = true);
        }
        entries
    }
}

/// Implements the methods of [`Val`] by which a value offers itself as one of the interpreter's traits.
macro_rules! offers {
    ($($method:ident: $capability:ident),*; $($borrowing_method:ident: $borrowing_capability:ident),*) => {
        $(fn $method(&self) -> Option<&dyn $capability> {
            Some(self)
        })*

        $(fn $borrowing_method<'b, 'v>(&'b self) -> Option<&'b (dyn $borrowing_capability + 'v)>
        where
            Self: 'v,
        {
            Some(self)
        })*
    };
}

impl Val for Fields<'_> {
    offers!(as_container: Container, as_sizer: Sizer, as_zeroer: Zeroer; as_indexer: Indexer, as_iterable: Iterable);

    fn get_type(&self) -> &Type {
        &MAP
    }

    fn cel_type() -> &'static Type {
        &MAP
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let Some((fields, size)) =
            other.as_indexer().zip(other.as_sizer()).filter(|_| other.get_type().kind() == Kind::Map)
        else {
            other.get_type();
            return false;
        };
        let is_equal = |(key, _): &(Text, Data)| {
            let key = CelString::from(key.as_str());
            match (self.get(&key), fields.get(&key)) {
                (Ok(ours), Ok(theirs)) => are_equal(ours.as_ref(), theirs.as_ref()),
                (ours, theirs) => ours.is_err() && theirs.is_err(),
            }
        };
        size.size() == self.size() && self.entries().iter().all(is_equal)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(Fields { subject: self.subject, keys: OnceLock::new() })
    }
}

impl Container for Fields<'_> {
    fn contains(&self, key: &dyn Val) -> Fallible<bool> {
        Ok(self.find(key)?.is_some())
    }
}

impl Sizer for Fields<'_> {
    fn size(&self) -> CelInt {
        (self.entries().len() as i64).into()
    }
}

impl Zeroer for Fields<'_> {
    fn is_zero_value(&self) -> bool {
        self.entries().is_empty()
    }
}

impl Indexer for Fields<'_> {
    fn get<'b, 'v>(&'b self, key: &dyn Val) -> Fallible<CowVal<'b, 'v>>
    where
        Self: 'v,
    {
        let missing = || ExecutionError::no_such_key(key.downcast_ref::<CelString>().map_or("", CelString::inner));
        Ok(CowVal::Owned(self.find(key)?.ok_or_else(missing)?.to_val()?))
    }

    fn steal<'v>(self: Box<Self>, key: &dyn Val) -> Fallible<Box<dyn Val + 'v>>
    where
        Self: 'v,
    {
        self.get(key).map(CowVal::into_owned)
    }
}

impl Iterable for Fields<'_> {
    fn iter<'b, 'v>(&'b self) -> Box<dyn traits::Iterator<'b, 'v> + 'b>
    where
        Self: 'v,
    {
        let keys = || self.entries().iter().map(|(key, _)| CelString::from(key.to_string())).collect();
        Box::new(Keys(self.keys.get_or_init(keys).iter()))
    }
}

struct Keys<'b>(std::slice::Iter<'b, CelString<'static>>);

impl<'b, 'v> traits::Iterator<'b, 'v> for Keys<'b> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'v)> {
        self.0.next().map(|key| key as _)
    }
}

impl Unordered<'_> {
    fn is_same_item(&self, left: &dyn Val, right: &dyn Val) -> bool {
        let Some((ours, theirs)) = left.as_indexer().zip(right.as_indexer()).filter(|_| !self.keys.is_empty()) else {
            return left.equals(right);
        };
        let mut keys = self.keys.iter().map(|key| CelString::from(key.as_str()));
        keys.all(|key| ours.get(&key).ok() == theirs.get(&key).ok())
    }
}

impl Val for Unordered<'_> {
    offers!(as_container: Container, as_sizer: Sizer; as_adder: Adder, as_indexer: Indexer, as_iterable: Iterable);

    fn get_type(&self) -> &Type {
        &LIST
    }

    fn cel_type() -> &'static Type {
        &LIST
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        self.items.as_zeroer()
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let (ours, theirs) = (self.items.inner(), super::lists::items(other));
        let is_list = other.get_type().kind() == Kind::List;
        if charge(ours.len() * theirs.len()).is_err() {
            note(|usage| usage.has_read_hidden = true);
            return false;
        }
        is_list && ours.len() == theirs.len() && ours.iter().all(|item| theirs.iter().any(|other| item.equals(*other)))
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(self.clone())
    }
}

/// The union, in which an item of the other list replaces one of ours with the same identity.
impl Adder for Unordered<'_> {
    fn add<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> Fallible<CowVal<'b, 'v>>
    where
        Self: 'v,
    {
        let mut items: Vec<Box<dyn Val + 'v>> = self.items.inner().iter().map(|item| item.clone_as_boxed()).collect();
        for item in super::lists::items(other) {
            charge(items.len())?;
            match items.iter().position(|own| self.is_same_item(own.as_ref(), item)) {
                Some(position) => items[position] = item.clone_as_boxed(),
                None => items.push(item.clone_as_boxed()),
            }
        }
        Ok(CowVal::owned(Unordered { items: items.into(), keys: self.keys }))
    }
}

impl Container for Unordered<'_> {
    fn contains(&self, value: &dyn Val) -> Fallible<bool> {
        self.items.contains(value)
    }
}

impl Sizer for Unordered<'_> {
    fn size(&self) -> CelInt {
        self.items.size()
    }
}

impl Indexer for Unordered<'_> {
    fn get<'b, 'v>(&'b self, index: &dyn Val) -> Fallible<CowVal<'b, 'v>>
    where
        Self: 'v,
    {
        self.items.get(index)
    }

    fn steal<'v>(self: Box<Self>, index: &dyn Val) -> Fallible<Box<dyn Val + 'v>>
    where
        Self: 'v,
    {
        Box::new(self.items).steal(index)
    }
}

impl Iterable for Unordered<'_> {
    fn iter<'b, 'v>(&'b self) -> Box<dyn traits::Iterator<'b, 'v> + 'b>
    where
        Self: 'v,
    {
        self.items.iter()
    }
}

/// Whatever looks at a value asks for its type, compares it, or tries to cast it.
impl Val for Hidden {
    fn get_type(&self) -> &Type {
        note(|usage| usage.has_read_hidden = true);
        &HIDDEN
    }

    fn cel_type() -> &'static Type {
        &HIDDEN
    }

    fn equals(&self, _: &dyn Val) -> bool {
        self.get_type();
        false
    }

    fn as_any(&self) -> Option<&dyn std::any::Any> {
        self.get_type();
        None
    }

    fn as_builtin<'b, 'v>(&'b self) -> cel::common::value::BuiltinRef<'b, 'v> {
        self.get_type();
        cel::common::value::BuiltinRef::Other
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(Self)
    }
}
