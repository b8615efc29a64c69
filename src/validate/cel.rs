//! Evaluates CEL as the API server does. The `cel` crate interprets; the libraries of Kubernetes are added here.

mod budget;
mod formats;
mod lists;
mod program;
mod quantity;
mod semver;
mod strings;
#[cfg(test)]
mod tests;
mod urls;
mod values;

use std::sync::{Arc, LazyLock};

use cel::common::types::CelOptional;
use cel::{Context, DeclarationError, Env, ExecutionError, Value, extensions};

pub use self::budget::Budget;
use self::budget::{Meter, Usage};
use self::program::Program;
pub use self::values::Subject;
use super::checker::shortened;
use super::keywords::is_of;
use super::memo::Memo;

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(environment().expect("no two overloads clash")));
static PROGRAMS: Memo<Result<Program, String>> = Memo::new(|source| Program::compile(source, &ENV));

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    True,
    False,
    Text(String),
    /// The server meets this error too, and refuses the object.
    Error(String),
    /// The server gives up too, and refuses the object.
    TooCostly,
    NeedsOldObject,
    NeedsUnknownValue,
    /// The server may well have a result, but for this reason k8sgen has none.
    Unevaluable(String),
}

fn environment() -> Result<Env, DeclarationError> {
    let mut env = Env::stdlib();
    let libraries = [
        extensions::bindings,
        extensions::encoders,
        extensions::lists,
        extensions::math,
        extensions::network,
        extensions::sets,
        extensions::strings,
        extensions::two_var_comprehensions,
        budget::declare,
        formats::declare,
        lists::declare,
        quantity::declare,
        semver::declare,
        strings::declare,
        urls::declare,
        values::declare,
    ];
    libraries.into_iter().try_for_each(|declare| declare(&mut env))?;
    Ok(env)
}

/// Evaluates an expression with `subject` as `self`. If it `runs_on_create`, `oldSelf` is an empty optional.
pub fn evaluate(source: &str, subject: Subject, runs_on_create: bool, budget: &mut Budget) -> Outcome {
    PROGRAMS.with(source, |program| match program {
        Ok(program) if program.uses_old_self && !runs_on_create => Outcome::NeedsOldObject,
        Ok(_) if subject.schema.is_some_and(|schema| !is_of(subject.data, schema.types)) => {
            Outcome::Error("the value has the wrong type".into())
        }
        Ok(program) => {
            let (result, usage) = budget.measure(|| run(program, subject));
            outcome(result, usage)
        }
        Err(reason) => Outcome::Unevaluable(reason.clone()),
    })
}

fn run(program: &Program, subject: Subject) -> Result<Value, ExecutionError> {
    let mut context = Context::with_env(ENV.clone());
    context.set_interrupt(&Meter);
    context.add_variable_as_val("self", subject.to_val()?);
    if program.uses_old_self {
        context.add_variable_as_val("oldSelf", Box::new(CelOptional::none()));
    }
    Value::resolve(&program.expression, &context)
}

fn outcome(result: Result<Value, ExecutionError>, usage: Usage) -> Outcome {
    if usage.is_over_servers_budget() {
        return Outcome::TooCostly;
    }
    // `||` and `&&` drop an error if their other side decides, so a result stands even if a part of the rule has none.
    let error = match result {
        _ if usage.has_read_hidden => return Outcome::NeedsUnknownValue,
        Ok(Value::Bool(true)) => return Outcome::True,
        Ok(Value::Bool(false)) => return Outcome::False,
        Ok(Value::String(text)) => return Outcome::Text(text.to_string()),
        Ok(_) => return Outcome::Unevaluable("its result is no boolean".into()),
        Err(_) if usage.has_met_hidden => return Outcome::NeedsUnknownValue,
        Err(_) if usage.is_over_own_budget() => return Outcome::Unevaluable("it is over the budget for a rule".into()),
        Err(error) => error,
    };
    let is_mismatch = matches!(
        error,
        ExecutionError::NoSuchOverload(_)
            | ExecutionError::UnsupportedBinaryOperator(..)
            | ExecutionError::ValuesNotComparable(..)
    );
    match error {
        ExecutionError::NoSuchKey(key) => Outcome::Error(format!("there is no `{}`", shortened(&key))),
        ExecutionError::IndexOutOfBounds(_) => Outcome::Error("an index is out of bounds".into()),
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
            Outcome::Error("it divides by 0".into())
        }
        ExecutionError::Overflow(..) => Outcome::Error("a number overflows".into()),
        ExecutionError::FunctionError { function, message } => {
            Outcome::Error(format!("{function}: {}", shortened(&message)))
        }
        // The server has checked the rule's types, so only a value that can have several leads to a mismatch there.
        _ if is_mismatch && usage.has_met_dynamic => Outcome::Error("a value has the wrong type for it".into()),
        ExecutionError::UndeclaredReference(name) => Outcome::Unevaluable(format!("`{name}` is not known")),
        ExecutionError::NoSuchOverload(overload) => Outcome::Unevaluable(overload.to_string()),
        _ => Outcome::Unevaluable("its types do not fit".into()),
    }
}

/// Makes a Rust type a value of CEL, which only functions can look into.
macro_rules! opaque_value {
    ($rust_type:ty, $name:literal) => {
        impl cel::common::value::Val for $rust_type {
            fn get_type(&self) -> &cel::common::types::Type {
                Self::cel_type()
            }

            fn cel_type() -> &'static cel::common::types::Type {
                use cel::common::types::{Kind, Type};
                static TYPE: Type = Type::simple_type(Kind::Opaque, $name);
                &TYPE
            }

            fn equals(&self, other: &dyn cel::common::value::Val) -> bool {
                other.downcast_ref::<Self>() == Some(self)
            }

            fn clone_as_boxed<'v>(&self) -> Box<dyn cel::common::value::Val + 'v> {
                Box::new(self.clone())
            }

            fn as_any(&self) -> Option<&dyn std::any::Any> {
                Some(self)
            }
        }

        impl cel::common::value::StaticVal for $rust_type {}
    };
}
use opaque_value;
