//! The functions that Kubernetes adds to lists.

use std::cmp::Ordering;

use cel::common::types::{CelBool, CelInt, CelOptional, DYN_TYPE, LIST_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError};

type Args<'b, 'v> = Vec<CowVal<'b, 'v>>;
type Output<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    let without_arguments: [(&str, cel::common::functions::Function); 6] = [
        ("isSorted", is_sorted),
        ("sum", sum),
        ("min", |args| extreme(args, "min", Ordering::Less)),
        ("max", |args| extreme(args, "max", Ordering::Greater)),
        ("first", |args| Ok(optional(items(args[0].as_ref()).first().copied()))),
        ("last", |args| Ok(optional(items(args[0].as_ref()).last().copied()))),
    ];
    for (name, function) in without_arguments {
        env.add_member_overload(name, &format!("list.{name}()"), LIST_TYPE, vec![], function)?;
    }
    env.add_member_overload("indexOf", "list.indexOf(dyn)", LIST_TYPE, vec![DYN_TYPE], |args| {
        Ok(index(items(args[0].as_ref()).iter().position(|item| item.equals(args[1].as_ref()))))
    })?;
    env.add_member_overload("lastIndexOf", "list.lastIndexOf(dyn)", LIST_TYPE, vec![DYN_TYPE], |args| {
        Ok(index(items(args[0].as_ref()).iter().rposition(|item| item.equals(args[1].as_ref()))))
    })
}

/// Empty for what is no list.
pub fn items<'b, 'v>(list: &'b (dyn Val + 'v)) -> Vec<&'b (dyn Val + 'v)> {
    let Some(mut items) = list.as_iterable().map(|list| list.iter()) else { return Vec::new() };
    std::iter::from_fn(|| items.next()).collect()
}

fn optional<'b, 'v>(item: Option<&(dyn Val + 'v)>) -> CowVal<'b, 'v> {
    CowVal::owned(CelOptional::from(item.map(|item| item.clone_as_boxed())))
}

fn index<'b, 'v>(position: Option<usize>) -> CowVal<'b, 'v> {
    CowVal::owned(CelInt::from(position.map_or(-1, |position| position as i64)))
}

fn compare(left: &dyn Val, right: &dyn Val) -> Result<Ordering, ExecutionError> {
    left.as_comparer().ok_or_else(|| mismatch("compare", left))?.compare(right)
}

fn mismatch(function: &str, value: &dyn Val) -> ExecutionError {
    ExecutionError::no_such_overload(function, vec![value.get_type().name().into()])
}

fn is_sorted<'b, 'v>(args: Args<'b, 'v>) -> Output<'b, 'v> {
    let mut is_sorted = true;
    for pair in items(args[0].as_ref()).windows(2) {
        is_sorted &= compare(pair[0], pair[1])?.is_le();
    }
    Ok(CowVal::owned(CelBool::from(is_sorted)))
}

fn sum<'b, 'v>(args: Args<'b, 'v>) -> Output<'b, 'v> {
    let items = items(args[0].as_ref());
    let Some((first, rest)) = items.split_first() else { return Ok(CowVal::owned(CelInt::from(0))) };
    let mut total: Box<dyn Val + 'v> = first.clone_as_boxed();
    for &item in rest {
        let next = total.as_adder().ok_or_else(|| mismatch("sum", total.as_ref()))?.add(item)?.into_owned();
        total = next;
    }
    Ok(CowVal::Owned(total))
}

fn extreme<'b, 'v>(args: Args<'b, 'v>, name: &str, wanted: Ordering) -> Output<'b, 'v> {
    let items = items(args[0].as_ref());
    let mut best = *items.first().ok_or_else(|| ExecutionError::function_error(name, "the list is empty"))?;
    for &item in &items[1..] {
        if compare(item, best)? == wanted {
            best = item;
        }
    }
    Ok(CowVal::Owned(best.clone_as_boxed()))
}
