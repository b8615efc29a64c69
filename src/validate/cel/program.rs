//! Parses a rule, and puts k8sgen's own functions and charges into its tree.

use std::mem;

use cel::common::ast::{CallExpr, EntryExpr, Expr, operators};
use cel::parser::PrattParser;
use cel::{Env, IdedExpr};

use super::budget::{CHARGE, CHARGE_PAIRS, CHARGE_READING};
use super::strings::REPLACED;
use super::values::EQUALS;

/// The server's limits on the characters of an expression and on its depth.
const MOST_CHARACTERS: usize = 100_000;
const MOST_DEPTH: usize = 250;

/// The macros that the quick parser leaves as calls. Those that it knows with two arguments are among them.
#[rustfmt::skip]
const MACROS: [&str; 13] = [
    "all", "bind", "exists", "existsOne", "exists_one", "greatest", "least", "optFlatMap", "optMap", "sortBy",
    "transformList", "transformMap", "transformMapEntry",
];

/// The functions whose result may be much larger than the rule.
const GROWING: [&str; 6] = [operators::ADD, "encode", "format", "quote", "range", "split"];

/// The functions that compare each item with each other.
const PAIRING: [&str; 4] = ["contains", "distinct", "equivalent", "intersects"];

/// The operators that may read all of a list or a string.
const COMPARING: [&str; 3] = [operators::EQUALS, operators::IN, operators::NOT_EQUALS];

/// What stands before the dot in the name of a function, and so is no variable.
const NAMESPACES: [&str; 9] = ["base64", "cel", "format", "ip", "lists", "math", "optional", "sets", "strings"];

pub struct Program {
    pub expression: IdedExpr,
    pub uses_old_self: bool,
}

impl Program {
    /// The error says why the rule cannot be evaluated.
    pub fn compile(source: &str, env: &Env) -> Result<Self, String> {
        if source.len() > MOST_CHARACTERS {
            return Err(format!("it has more than {MOST_CHARACTERS} characters"));
        }
        // The full parser takes milliseconds for one rule, which is as long as all the rest of a run.
        let quick = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true).parse(source);
        let mut expression = quick.map_err(|_| "its syntax is wrong")?;
        if !is_within(&mut expression, MOST_DEPTH) {
            return Err(format!("it is nested deeper than {MOST_DEPTH} levels"));
        }
        if MACROS.iter().any(|name| source.contains(name) && expression.references().has_function(name)) {
            expression =
                env.parser().enable_ident_escape_syntax(true).parse(source).map_err(|_| "its syntax is wrong")?;
        }
        let uses_old_self = source.contains("oldSelf") && expression.references().has_variable("oldSelf");
        rewrite(&mut expression, false);
        Ok(Self { expression, uses_old_self })
    }
}

fn is_within(expression: &mut IdedExpr, depth: usize) -> bool {
    depth > 0 && children(expression).into_iter().all(|child| is_within(child, depth - 1))
}

fn children(expression: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut expression.expr {
        Expr::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::Comprehension(fold) => {
            vec![&mut fold.iter_range, &mut fold.accu_init, &mut fold.loop_cond, &mut fold.loop_step, &mut fold.result]
        }
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let entries = map.entries.iter_mut().filter_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => Some([&mut entry.key, &mut entry.value]),
                EntryExpr::StructField(_) => None,
            });
            entries.flatten().collect()
        }
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Ident(_) | Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => Vec::new(),
    }
}

fn rewrite(expression: &mut IdedExpr, is_in_loop: bool) {
    let is_loop = matches!(expression.expr, Expr::Comprehension(_));
    children(expression).into_iter().for_each(|child| rewrite(child, is_in_loop || is_loop));
    let is_built = matches!(expression.expr, Expr::List(_) | Expr::Map(_));
    if is_built {
        // A literal copies the variables in it, and so may double them.
        let members = children(expression).into_iter().filter(|member| !matches!(member.expr, Expr::Literal(_)));
        return members.for_each(|member| wrap(member, CHARGE));
    }
    let Expr::Call(call) = &mut expression.expr else { return };
    let name = call.func_name.clone();
    let has_literal = call.args.iter().any(|arg| matches!(arg.expr, Expr::Literal(_)));
    // The interpreter appends to the result of a loop in place, but only if that step has its usual form.
    let is_append =
        call.args.first().is_some_and(|arg| matches!(&arg.expr, Expr::Ident(name) if name.starts_with('@')));
    let is_of_sets =
        call.target.as_ref().is_some_and(|target| matches!(&target.expr, Expr::Ident(name) if name == "sets"));
    let reads_all = name.starts_with(char::is_alphabetic) && name != "size"
        || COMPARING.contains(&&*name) && (!has_literal || name == operators::IN);
    if is_in_loop && reads_all {
        // A field is charged when it is selected, but a variable may be read again and again.
        let is_variable = |operand: &&mut IdedExpr| matches!(&operand.expr, Expr::Ident(name) if !name.starts_with('@') && !NAMESPACES.contains(&&**name));
        let operands = call.target.as_deref_mut().into_iter().chain(&mut call.args);
        operands.filter(is_variable).for_each(|operand| wrap(operand, CHARGE_READING));
    }
    match &*name {
        operators::EQUALS if !has_literal => call.func_name = EQUALS.into(),
        operators::NOT_EQUALS if !has_literal => {
            call.func_name = EQUALS.into();
            wrap(expression, operators::LOGICAL_NOT);
        }
        _ if REPLACED.contains(&&*name) => call.func_name = format!("@{name}"),
        _ if GROWING.contains(&&*name) && !is_append => wrap(expression, CHARGE),
        _ if PAIRING.contains(&&*name) && is_of_sets => call.args.iter_mut().for_each(|arg| wrap(arg, CHARGE_PAIRS)),
        "distinct" => call.target.iter_mut().for_each(|target| wrap(target, CHARGE_PAIRS)),
        _ => {}
    }
}

/// Makes an expression the argument of a function.
fn wrap(expression: &mut IdedExpr, function: &str) {
    let call = CallExpr { func_name: function.into(), target: None, args: vec![mem::take(expression)] };
    expression.expr = Expr::Call(call);
}
