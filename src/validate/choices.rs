//! `allOf`, `anyOf`, `oneOf`, `not` and `if`. A member that needs an unknown value neither fits nor fails.

use std::mem;

use super::checker::Checker;
use super::finding::{Finding, Unchecked, Verdict};
use super::path::Path;
use crate::diagnostic::listed;
use crate::schema::data::Data;
use crate::schema::exact::{ExactSchema, Keyword};

/// How deep members may lie in one another. Only a circle of references in a spec goes deeper.
const MOST_TRIALS: usize = 200;

/// How many members of a choice a message names.
const MOST_NAMED: usize = 8;

/// What the members of a choice say of a value.
#[derive(Default)]
struct Trials<'s> {
    fitting: Vec<&'s ExactSchema>,
    /// The first finding of each member that fails.
    failures: Vec<Finding>,
    /// What the other members could not check.
    undecided: Vec<Verdict>,
}

impl Checker<'_> {
    pub fn check_member(&mut self, data: &Data, member: &ExactSchema, path: Path) {
        if self.trials < MOST_TRIALS && self.budget.allows_trial() {
            self.trials += 1;
            self.check(data, member, path);
            self.trials -= 1;
        } else {
            self.note_unevaluable(&"allOf, anyOf, oneOf or not".into(), "its members are over the budget");
        }
    }

    pub fn check_any_of(&mut self, data: &Data, members: &[ExactSchema], path: Path) {
        let Some(trials) = self.try_members(data, members, path) else { return };
        if trials.fitting.is_empty() {
            self.report_none(data, members, trials, path, "anyOf");
        }
    }

    pub fn check_one_of(&mut self, data: &Data, members: &[ExactSchema], path: Path) {
        let Some(trials) = self.try_members(data, members, path) else { return };
        match trials.fitting.len() {
            0 => self.report_none(data, members, trials, path, "oneOf"),
            1 => self.note_undecided(trials.undecided),
            count => {
                let predicate = match required_fields(trials.fitting) {
                    Some(fields) => format!("has {}, and must have only one of them", listed(&fields, MOST_NAMED)),
                    None => format!("fits {count} of the forms in its schema, and must fit only one"),
                };
                self.report(data.line, path, "oneOf", predicate);
            }
        }
    }

    pub fn check_not(&mut self, data: &Data, member: &ExactSchema, path: Path) {
        let Some(trials) = self.try_members(data, std::slice::from_ref(member), path) else { return };
        if trials.fitting.is_empty() {
            return self.note_undecided(trials.undecided);
        }
        let members = match &member.keywords[..] {
            [Keyword::AnyOf(members) | Keyword::OneOf(members)] => &members[..],
            _ => std::slice::from_ref(member),
        };
        let present = members.iter().filter(|member| member.required.iter().all(|name| data.entry(name).is_some()));
        let predicate = match required_fields(present) {
            Some(fields) => format!("must not have {}", listed(&fields, MOST_NAMED)),
            None => format!("is {}, in a form that its schema forbids", self.show(data)),
        };
        self.report(data.line, path, "not", predicate);
    }

    pub fn check_conditional(&mut self, data: &Data, [condition, then, otherwise]: &[ExactSchema; 3], path: Path) {
        let Some(trials) = self.try_members(data, std::slice::from_ref(condition), path) else { return };
        if trials.undecided.is_empty() {
            self.check_member(data, if trials.fitting.is_empty() { otherwise } else { then }, path);
        } else {
            self.note_undecided(trials.undecided);
        }
    }

    /// Gives nothing for a part of a patch, since the object that it is applied to decides the choice too.
    fn try_members<'s>(&mut self, data: &Data, members: &'s [ExactSchema], path: Path) -> Option<Trials<'s>> {
        if self.is_partial && (data.is_map() || data.is_list()) {
            self.verdict.unchecked.old_object += 1;
            return None;
        }
        let (before, malformed) = (mem::take(&mut self.verdict), self.malformed);
        let mut trials = Trials::default();
        for member in members {
            self.check_member(data, member, path);
            match mem::take(&mut self.verdict) {
                Verdict { findings, .. } if !findings.is_empty() => trials.failures.extend(findings.into_iter().next()),
                verdict if verdict.unchecked != Unchecked::default() => trials.undecided.push(verdict),
                _ => trials.fitting.push(member),
            }
        }
        (self.verdict, self.malformed) = (before, malformed);
        Some(trials)
    }

    fn note_undecided(&mut self, undecided: Vec<Verdict>) {
        let Some(verdict) = undecided.into_iter().next() else { return };
        self.verdict.unchecked += verdict.unchecked;
        self.verdict.unevaluable.extend(verdict.unevaluable);
    }

    fn report_none(&mut self, data: &Data, members: &[ExactSchema], trials: Trials, path: Path, rule: &'static str) {
        if !trials.undecided.is_empty() {
            return self.note_undecided(trials.undecided);
        }
        let are_all_missing = trials.failures.iter().all(|failure| failure.rule == "required");
        if let Some(fields) = required_fields(members).filter(|_| are_all_missing) {
            self.report(data.line, path, rule, format_args!("must have one of {}", listed(&fields, MOST_NAMED)));
            return;
        }
        let reasons: Vec<_> = trials.failures.iter().take(MOST_NAMED).map(|failure| &*failure.message).collect();
        let help = format!("mend one of these:\n{}", reasons.join("\n"));
        self.report(data.line, path, rule, "fits none of the forms in its schema").help(help);
    }
}

/// The fields that each member requires, if every member is known by some.
fn required_fields<'s>(members: impl IntoIterator<Item = &'s ExactSchema>) -> Option<Vec<String>> {
    let fields =
        |member: &ExactSchema| (!member.required.is_empty()).then(|| format!("`{}`", member.required.join("` with `")));
    members.into_iter().map(fields).collect::<Option<Vec<_>>>().filter(|fields| !fields.is_empty())
}
