//! The functions on strings that Kubernetes adds, and those that must charge first or read as Go does.

use cel::common::types::{CelBool, CelDuration, CelInt, CelList, CelString, CelTimestamp, LIST_TYPE, STRING_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};
use regex_automata::meta::Regex;

use super::budget::charge;
use super::lists::items;
use crate::validate::pattern::{self, PatternError};
use crate::validate::time;

/// The interpreter's functions that one of the same name after `@` replaces.
pub const REPLACED: [&str; 4] = ["duration", "join", "replace", "timestamp"];

type Fallible<T> = Result<T, ExecutionError>;

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    add_overload!(env, fn matches: (CelString, CelString) -> Result<CelBool>, id = "matches")?;
    add_member_overload!(env, fn matches: (CelString, CelString) -> Result<CelBool>)?;
    add_member_overload!(env, fn find: (CelString, CelString) -> Result<CelString>)?;
    add_member_overload!(env, fn find_all: (CelString, CelString) -> Result<CelList>)?;
    add_member_overload!(env, fn find_some: (CelString, CelString, CelInt) -> Result<CelList>, name = "findAll")?;
    add_member_overload!(env, fn replace_all: (CelString, CelString, CelString) -> Result<CelString>, name = "@replace")?;
    add_member_overload!(env, fn replace: (CelString, CelString, CelString, CelInt) -> Result<CelString>, name = "@replace")?;
    add_overload!(env, fn parse_duration: (CelString) -> Result<CelDuration>, name = "@duration")?;
    add_overload!(env, fn same_duration: (CelDuration) -> CelDuration, name = "@duration")?;
    add_overload!(env, fn parse_timestamp: (CelString) -> Result<CelTimestamp>, name = "@timestamp")?;
    add_overload!(env, fn unix_timestamp: (CelInt) -> Result<CelTimestamp>, name = "@timestamp")?;
    add_overload!(env, fn same_timestamp: (CelTimestamp) -> CelTimestamp, name = "@timestamp")?;
    env.add_member_overload("@join", "list.@join()", LIST_TYPE, vec![], join)?;
    env.add_member_overload("@join", "list.@join(string)", LIST_TYPE, vec![STRING_TYPE], join)
}

pub fn list_of(texts: impl IntoIterator<Item = String>) -> CelList<'static> {
    texts.into_iter().map(|text| Box::new(CelString::from(text)) as Box<dyn Val>).collect::<Vec<_>>().into()
}

fn search<T>(text: &CelString, pattern: &CelString, search: impl FnOnce(&Regex) -> T) -> Fallible<T> {
    charge(text.inner().len())?;
    pattern::with_regex(pattern.inner(), text.inner(), search).or_else(|error| match error {
        PatternError::Syntax => Err(ExecutionError::function_error("matches", "this is no regular expression")),
        PatternError::TooCostly => charge(usize::MAX).and(Err(ExecutionError::Interrupted)),
    })
}

fn matches(text: &CelString, pattern: &CelString) -> Fallible<CelBool> {
    search(text, pattern, |regex| regex.is_match(text.inner()).into())
}

fn find(text: &CelString, pattern: &CelString) -> Fallible<CelString<'static>> {
    let first = |regex: &Regex| regex.find(text.inner()).map_or("", |found| &text.inner()[found.range()]);
    Ok(search(text, pattern, first)?.to_owned().into())
}

fn find_all(text: &CelString, pattern: &CelString) -> Fallible<CelList<'static>> {
    find_some(text, pattern, &(-1).into())
}

fn find_some(text: &CelString, pattern: &CelString, most: &CelInt) -> Fallible<CelList<'static>> {
    search(text, pattern, |regex| {
        list_of(regex.find_iter(text.inner()).take(limit(most)).map(|found| text.inner()[found.range()].to_owned()))
    })
}

/// A negative number means no limit.
fn limit(most: &CelInt) -> usize {
    usize::try_from(*most.inner()).unwrap_or(usize::MAX)
}

fn replace_all(text: &CelString, from: &CelString, to: &CelString) -> Fallible<CelString<'static>> {
    replace(text, from, to, &(-1).into())
}

fn replace(text: &CelString, from: &CelString, to: &CelString, most: &CelInt) -> Fallible<CelString<'static>> {
    let (text, from, to) = (text.inner(), from.inner(), to.inner());
    charge(text.matches(from).take(limit(most)).count().saturating_mul(to.len()).saturating_add(text.len()))?;
    Ok(text.replacen(from, to, limit(most)).into())
}

fn join<'b, 'v>(args: Vec<CowVal<'b, 'v>>) -> Fallible<CowVal<'b, 'v>> {
    let separator = args.get(1).and_then(|text| text.downcast_ref::<CelString>()).map_or("", CelString::inner);
    let mut texts = Vec::new();
    for item in items(args[0].as_ref()) {
        let mismatch = || ExecutionError::no_such_overload("join", vec![item.get_type().name().into()]);
        let text = item.downcast_ref::<CelString>().ok_or_else(mismatch)?.inner();
        charge(text.len() + separator.len())?;
        texts.push(text);
    }
    Ok(CowVal::owned(CelString::from(texts.join(separator))))
}

fn parse_duration(text: &CelString) -> Fallible<CelDuration> {
    let error = || ExecutionError::function_error("duration", format!("{:?} is no duration", text.inner()));
    time::go_duration(text.inner()).map(CelDuration::from).ok_or_else(error)
}

fn same_duration(duration: &CelDuration) -> CelDuration {
    (*duration.inner()).into()
}

fn parse_timestamp(text: &CelString) -> Fallible<CelTimestamp> {
    let error = || ExecutionError::function_error("timestamp", format!("{:?} is no time", text.inner()));
    time::rfc3339(text.inner()).map(CelTimestamp::from).ok_or_else(error)
}

fn unix_timestamp(seconds: &CelInt) -> Fallible<CelTimestamp> {
    let time = chrono::DateTime::from_timestamp_secs(*seconds.inner()).map(|time| time.fixed_offset().into());
    time.ok_or_else(|| ExecutionError::function_error("timestamp", "the time is out of range"))
}

fn same_timestamp(time: &CelTimestamp) -> CelTimestamp {
    (*time.inner()).into()
}
