//! Checks a value and all below it against the keywords of its schema.

use std::cmp::Ordering;

use super::checker::{Checker, Dialect, shortened, show};
use super::decode::suggestion;
use super::formats::{self, Format};
use super::path::Path;
use super::{pattern, time};
use crate::diagnostic::{closest, counted, listed};
use crate::model::{Number, Text};
use crate::schema::data::{Data, Value};
use crate::schema::exact::{ExactSchema, Keyword, OtherProperties, Types};
use crate::schema::limits;

/// How many values of an enum a message lists.
const MOST_VALUES: usize = 12;

const TYPE_NAMES: [(Types, &str); 7] = [
    (Types::ARRAY, "a list"),
    (Types::BOOLEAN, "a boolean"),
    (Types::INTEGER, "an integer"),
    (Types::NUMBER, "a number"),
    (Types::OBJECT, "an object"),
    (Types::STRING, "a string"),
    (Types::NULL, "null"),
];

/// Whether a value has one of these types. An unknown one may have any.
pub fn is_of(data: &Data, types: Types) -> bool {
    let own = match data.value {
        Value::Unknown | Value::Secret => return true,
        Value::Null => Types::NULL,
        Value::Bool(_) => Types::BOOLEAN,
        Value::Number(Number::Int(_)) => Types::INTEGER.or(Types::NUMBER),
        Value::Number(Number::Float(_)) => Types::NUMBER,
        Value::String(_) => Types::STRING,
        Value::List(_) => Types::ARRAY,
        Value::Map(_) => Types::OBJECT,
    };
    types == Types::ANY || types.meets(own)
}

impl Checker<'_> {
    pub fn check(&mut self, data: &Data, schema: &ExactSchema, path: Path) {
        let Some(schema) = self.resolve(schema) else { return };
        if data.is_hidden() {
            let asks_something = schema.types != Types::ANY || !schema.keywords.is_empty() || !schema.rules.is_empty();
            let may_ask = !schema.required.is_empty() || !schema.properties.is_empty() || schema.format.is_some();
            self.verdict.unchecked.unknown_value += usize::from(asks_something || may_ask || schema.items.is_some());
            return;
        }
        if !self.has_type(data, schema) {
            return self.report_type(data, schema.types, path);
        }
        if data.is_null() && self.dialect != Dialect::JsonSchema {
            // Of all keywords only `enum` is asked about null, and it never allows it.
            let is_enum = |keyword: &&Keyword| matches!(keyword, Keyword::Enum(_)) && self.dialect == Dialect::Crd;
            if schema.keywords.iter().any(|keyword| is_enum(&keyword)) {
                self.report_value(data, path, "enum", "be one of its enum's values, or be left out");
            }
            return;
        }

        let malformed = self.malformed;
        if let Some(format) = &schema.format {
            self.check_format(data, format, path);
        }
        if data.is_map() {
            self.check_fields(data, schema, path);
        } else if let Some(items) = &schema.items {
            data.items().iter().enumerate().for_each(|(index, item)| self.check(item, items, path.index(index)));
        }
        for keyword in &schema.keywords {
            self.check_keyword(data, keyword, path);
        }
        if !schema.rules.is_empty() {
            self.check_rules(data, schema, path, self.malformed > malformed);
        }
    }

    pub fn has_type(&self, data: &Data, schema: &ExactSchema) -> bool {
        // Where a CRD names a format, the server takes a string and a list alike for any type but a number.
        let has_format = || self.dialect == Dialect::Crd && schema.format.as_deref().and_then(Format::named).is_some();
        match data.value {
            _ if is_of(data, schema.types) => true,
            Value::Null => schema.nullable || self.dialect == Dialect::Spec,
            Value::String(_) | Value::List(_) => !schema.types.meets(Types::INTEGER.or(Types::NUMBER)) && has_format(),
            _ => false,
        }
    }

    fn report_type(&mut self, data: &Data, types: Types, path: Path) {
        let names: Vec<_> = TYPE_NAMES.iter().filter(|(each, _)| types.meets(*each)).map(|(_, name)| *name).collect();
        let is_unquoted = types.meets(Types::STRING) && matches!(data.value, Value::Bool(_) | Value::Number(_));
        let help = (is_unquoted && self.object.declaration.is_none()).then(|| "put it in quotes".into());
        self.malformed += 1;
        self.report_value(data, path, "type", format_args!("be {}", names.join(" or "))).help(help);
    }

    fn check_fields(&mut self, data: &Data, schema: &ExactSchema, path: Path) {
        // A manifest may have an empty `status`, which the server clears in a built-in kind.
        let is_cleared = || self.dialect == Dialect::Spec && path.passes("status");
        if !schema.required.is_empty() && !self.is_partial && !is_cleared() {
            for name in &schema.required {
                match data.entry(name).map(|field| &field.value) {
                    None => _ = self.report_missing(data, path.key(name)),
                    Some(Value::Unknown) if self.trials > 0 => self.verdict.unchecked.unknown_value += 1,
                    Some(_) => {}
                }
            }
        }
        if schema.is_embedded_resource && self.trials == 0 {
            self.check_embedded_resource(data, path);
        }
        let is_resource = self.dialect == Dialect::Crd && (schema.is_embedded_resource || path.is_root());
        for (key, value) in data.entries() {
            let fits_pattern = self.check_by_patterns(key, value, schema, path);
            match (schema.property(key), &schema.other_properties) {
                // The checks of metadata have counted this one.
                (Some(_), _) if is_resource && key == "metadata" && value.is_hidden() => {}
                (Some(field), _) => self.check(value, field, path.key(key)),
                (None, _) if fits_pattern => {}
                (None, OtherProperties::Allowed(values)) => self.check(value, values, path.key(key)),
                (None, OtherProperties::Forbidden) => {
                    let is_shown = self.verdict.findings.len() < limits::ERRORS;
                    let help = is_shown.then(|| suggestion(key, schema, false, |_| true)).flatten();
                    self.report(value.line, path.key(key), "unknown-field", "is not a known field").help(help);
                }
                (None, OtherProperties::Unspecified) => {}
            }
        }
    }

    /// Checks a value against each of the `patternProperties` that its key matches, and returns whether any may.
    fn check_by_patterns(&mut self, key: &str, value: &Data, schema: &ExactSchema, path: Path) -> bool {
        let mut may_match = false;
        for keyword in &schema.keywords {
            let Keyword::PatternProperties(patterns) = keyword else { continue };
            for (pattern, field) in patterns {
                match pattern::is_match(pattern, key) {
                    Ok(false) => continue,
                    Ok(true) => self.check(value, field, path.key(key)),
                    Err(error) => self.note_unevaluable(pattern, error),
                }
                may_match = true;
            }
        }
        may_match
    }

    fn check_format(&mut self, data: &Data, name: &str, path: Path) {
        let demand = match (&data.value, name, self.dialect) {
            (&Value::Number(Number::Int(integer)), "int32", Dialect::Spec) => {
                i32::try_from(integer).is_err().then_some("an integer of 32 bits")
            }
            (Value::String(text), "byte", Dialect::Spec) => {
                let text = text.replace(['\r', '\n'], "");
                (!text.is_empty() && !formats::is_base64(&text)).then_some("base64")
            }
            (Value::String(text), "date-time", Dialect::Spec) => {
                time::rfc3339(text).is_none().then_some("a time such as 2030-01-31T12:00:00Z")
            }
            (Value::String(text), ..) => {
                Format::named(name).filter(|format| !(format.accepts)(text)).map(|format| format.demand)
            }
            _ => None,
        };
        if let Some(demand) = demand {
            self.malformed += 1;
            self.report_value(data, path, "format", format_args!("be {demand}"));
        }
    }

    fn check_keyword(&mut self, data: &Data, keyword: &Keyword, path: Path) {
        let is_whole = !self.is_partial;
        match (keyword, &data.value) {
            (Keyword::Enum(values), _) => self.check_enum(data, values, path),
            (Keyword::AllOf(members), _) => members.iter().for_each(|member| self.check_member(data, member, path)),
            (Keyword::AnyOf(members), _) => self.check_any_of(data, members, path),
            (Keyword::OneOf(members), _) => self.check_one_of(data, members, path),
            (Keyword::Not(member), _) => self.check_not(data, member, path),
            (Keyword::Conditional(parts), _) => self.check_conditional(data, parts, path),
            (Keyword::Unsupported(what), _) => self.note_unevaluable(what, "k8sgen does not follow it"),
            (Keyword::PropertyNames(names), Value::Map(entries)) => {
                for (key, value) in entries {
                    self.check_member(
                        &Data { line: value.line, value: Value::String(key.clone()) },
                        names,
                        path.key(key),
                    );
                }
            }
            (_, &Value::Number(number)) => self.check_number(data, number, keyword, path),
            (Keyword::Pattern(pattern), Value::String(text)) => self.check_pattern(data, text, pattern, path),
            (&Keyword::MinLength(least), Value::String(text)) if (text.chars().count() as u64) < least => {
                self.report_count(data, path, "minLength", counted(text.chars().count(), "character"), "least", least);
            }
            (&Keyword::MaxLength(most), Value::String(text)) if text.chars().count() as u64 > most => {
                self.report_count(data, path, "maxLength", counted(text.chars().count(), "character"), "most", most);
            }
            (&Keyword::MinItems(least), Value::List(items)) if (items.len() as u64) < least && is_whole => {
                self.report_count(data, path, "minItems", counted(items.len(), "item"), "least", least);
            }
            (&Keyword::MaxItems(most), Value::List(items)) if items.len() as u64 > most => {
                self.report_count(data, path, "maxItems", counted(items.len(), "item"), "most", most);
            }
            (&Keyword::MinProperties(least), Value::Map(entries)) if (entries.len() as u64) < least && is_whole => {
                self.report_count(data, path, "minProperties", counted(entries.len(), "key"), "least", least);
            }
            (&Keyword::MaxProperties(most), Value::Map(entries)) if entries.len() as u64 > most => {
                let certain = entries.iter().filter(|(_, value)| value.value != Value::Unknown).count();
                if certain as u64 > most {
                    self.report_count(data, path, "maxProperties", counted(entries.len(), "key"), "most", most);
                }
            }
            (Keyword::Set, Value::List(items)) => self.check_set(items, path),
            (Keyword::KeyedList(keys), Value::List(items)) => self.check_keyed_list(items, keys, path),
            _ => {}
        }
    }

    fn report_count(&mut self, data: &Data, path: Path, rule: &'static str, count: String, end: &str, limit: u64) {
        self.report(data.line, path, rule, format_args!("has {count}, and must have at {end} {limit}"));
    }

    fn check_enum(&mut self, data: &Data, values: &[Data], path: Path) {
        // The server turns a number into the type of the enum's value before it compares them.
        let equals = |value: &Data| match (&data.value, &value.value) {
            (Value::Number(own), &Value::Number(Number::Int(integer))) => own.as_f64() as i64 == integer,
            _ => false,
        };
        if values.contains(data) || self.dialect == Dialect::Crd && values.iter().any(equals) || data.holds_hidden() {
            return;
        }
        let shown: Vec<String> = values.iter().map(show).collect();
        let texts = || values.iter().filter_map(Data::text).map(Text::as_str);
        let meant = data
            .text()
            .filter(|text| text.len() < 100 && !self.object.is_secret())
            .and_then(|text| texts().find(|value| value.eq_ignore_ascii_case(text)).or_else(|| closest(text, texts())));
        let choice = if shown.len() > 1 { "one of " } else { "" };
        let finding = self.report_value(data, path, "enum", format_args!("be {choice}{}", listed(&shown, MOST_VALUES)));
        finding.help(meant.map(|value| format!("did you mean `{value}`?")));
    }

    fn check_number(&mut self, data: &Data, number: Number, keyword: &Keyword, path: Path) {
        let compare = |number, bound: Number| match (number, bound) {
            (Number::Int(number), Number::Int(bound)) => number.cmp(&bound),
            // For an integer, the server cuts the fraction off the bound.
            (Number::Int(number), _) if self.dialect == Dialect::Crd => number.cmp(&(bound.as_f64() as i64)),
            _ => number.as_f64().total_cmp(&bound.as_f64()),
        };
        let (rule, demand, operand) = match *keyword {
            Keyword::Minimum { bound, is_exclusive } => match (compare(number, bound), is_exclusive) {
                (Ordering::Less, false) => ("minimum", "at least", bound),
                (Ordering::Less | Ordering::Equal, true) => ("minimum", "more than", bound),
                _ => return,
            },
            Keyword::Maximum { bound, is_exclusive } => match (compare(number, bound), is_exclusive) {
                (Ordering::Greater, false) => ("maximum", "at most", bound),
                (Ordering::Greater | Ordering::Equal, true) => ("maximum", "less than", bound),
                _ => return,
            },
            Keyword::MultipleOf(factor) if !is_multiple(number, factor) => ("multipleOf", "a multiple of", factor),
            _ => return,
        };
        self.report_value(data, path, rule, format_args!("be {demand} {operand}"));
    }

    fn check_pattern(&mut self, data: &Data, text: &str, pattern: &Text, path: Path) {
        match pattern::is_match(pattern, text) {
            Ok(true) => {}
            Ok(false) => _ = self.report_value(data, path, "pattern", format_args!("match `{}`", shortened(pattern))),
            Err(error) => self.note_unevaluable(pattern, error),
        }
    }
}

fn is_multiple(number: Number, factor: Number) -> bool {
    if let (Number::Int(number), whole @ 1..) = (number, factor.as_f64() as i64) {
        return number % whole == 0;
    }
    let quotient = number.as_f64() / factor.as_f64();
    // The server allows for rounding, and takes no quotient that a float cannot hold exactly.
    (quotient - quotient.round()).abs() <= quotient.abs() * 2e-9 && quotient.abs() < 2_f64.powi(53)
}
