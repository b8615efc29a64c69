//! Runs the `x-kubernetes-validations` of one value.

use super::cel::{self, Outcome, Subject};
use super::checker::Checker;
use super::finding::Finding;
use super::path::Path;
use crate::schema::data::Data;
use crate::schema::exact::{ExactSchema, ValidationRule};

/// The server falls back on `message` if the result of a `messageExpression` is longer.
const MOST_MESSAGE_BYTES: usize = 5 << 10;

impl Checker<'_> {
    /// `is_malformed` says that a value below this one is missing or cannot be read, which has been reported.
    pub fn check_rules(&mut self, data: &Data, schema: &ExactSchema, path: Path, is_malformed: bool) {
        let subject = Subject { data, schema: Some(schema), definitions: self.definitions() };
        let is_part = self.is_partial && (data.is_map() || data.is_list());
        for rule in &schema.rules {
            if self.budget.is_spent() {
                return;
            }
            // A patch changes an old object, so its rules never see `oldSelf` as absent.
            let runs_on_create = rule.has_optional_old_self && !self.is_partial;
            let outcome = if is_part {
                Outcome::NeedsOldObject
            } else {
                cel::evaluate(&rule.expression, subject, runs_on_create, &mut self.budget)
            };
            match outcome {
                Outcome::True => {}
                Outcome::False => self.report_broken(rule, subject, path),
                Outcome::NeedsOldObject => self.verdict.unchecked.old_object += 1,
                Outcome::TooCostly => {
                    let finding = self.report(data.line, path, "cel-cost", "is too large for the budget of its rule");
                    finding.help(format!("the rule is `{}`", one_line(&rule.expression)));
                }
                _ if is_malformed => {}
                Outcome::Error(cause) => {
                    let cause = if self.object.is_secret() { "an error".into() } else { cause };
                    let predicate = format!("cannot pass the rule `{}`: {cause}", one_line(&rule.expression));
                    self.report(data.line, path, "cel", predicate).help(rule.message.as_deref().map(one_line));
                }
                Outcome::NeedsUnknownValue => self.verdict.unchecked.unknown_value += 1,
                Outcome::Unevaluable(reason) => self.note_unevaluable(&rule.expression, reason),
                Outcome::Text(_) => self.note_unevaluable(&rule.expression, "its result is no boolean"),
            }
        }
    }

    fn report_broken(&mut self, rule: &ValidationRule, subject: Subject, path: Path) {
        let expression = rule.message_expression.as_ref().filter(|_| !self.object.is_secret());
        let computed = expression.and_then(|text| match cel::evaluate(text, subject, true, &mut Default::default()) {
            Outcome::Text(text) if text.len() <= MOST_MESSAGE_BYTES => Some(text.trim().to_owned()),
            _ => None,
        });
        let message = computed.filter(|text| !text.is_empty() && !text.contains('\n'));
        let message = message.or_else(|| rule.message.as_deref().map(one_line));
        let message = message.unwrap_or_else(|| format!("failed rule: {}", one_line(&rule.expression)));

        let keys = keys_of(rule.field_path.as_deref().unwrap_or_default());
        let finding = finding_at(&keys, subject.data, path, message);
        self.verdict.findings.push(finding);
    }
}

/// The finding about the field that `keys` lead to, on the line of the last of them that the object has.
fn finding_at(keys: &[&str], data: &Data, path: Path, message: String) -> Finding {
    if let Some((key, rest)) = keys.split_first() {
        return finding_at(rest, data.entry(key).unwrap_or(data), path.key(key), message);
    }
    let message = if path.is_root() { message } else { format!("{path}: {message}") };
    Finding { line: data.line, path: path.to_string(), rule: "cel", message, help: None }
}

/// The keys of a `fieldPath`, such as `.spec['a.b']`.
fn keys_of(mut field_path: &str) -> Vec<&str> {
    let mut keys = Vec::new();
    loop {
        let quoted = field_path.strip_prefix("['").and_then(|rest| rest.split_once("']"));
        let plain = field_path.strip_prefix('.').map(|rest| rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())));
        let Some((key, rest)) = quoted.or(plain) else { return keys };
        keys.push(key);
        field_path = rest;
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
