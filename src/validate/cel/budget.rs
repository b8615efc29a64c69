//! What an evaluation may cost, and what it has met on its way.
//!
//! The interpreter hands no state to values and functions, so the usage of the running evaluation is kept by thread.

use std::cell::Cell;

use cel::common::types::{CelBytes, CelList, CelMap, CelString, DYN_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, Interrupt};

/// The server allows a cost of this much for one rule and for one object. Each round of a loop costs it more than 1.
const RULE_ROUNDS: u64 = 1_000_000;
const OBJECT_ROUNDS: u64 = 10_000_000;

/// How many items and bytes one rule, and all rules of one object, may read and make.
const RULE_WORK: u64 = 20_000_000;
const OBJECT_WORK: u64 = 100_000_000;

/// Reading this many bytes of a string counts as reading one item.
pub const BYTES_PER_ITEM: usize = 16;

/// How many members of `oneOf` and its kin are tried for one object.
const OBJECT_TRIALS: u64 = 10_000_000;

/// The functions that give their argument back, and charge for making it, for reading it, or for pairing its items.
pub const CHARGE: &str = "@charge";
pub const CHARGE_READING: &str = "@chargeReading";
pub const CHARGE_PAIRS: &str = "@chargePairs";

thread_local! {
    static USAGE: Cell<Usage> = Cell::default();
}

/// What one object has used so far.
#[derive(Default)]
pub struct Budget {
    rounds: u64,
    work: u64,
    trials: u64,
    is_spent: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    rounds: u64,
    most_rounds: u64,
    work: u64,
    most_work: u64,
    /// Whether the rule has come upon an unknown or secret value, which may have caused an error.
    pub has_met_hidden: bool,
    /// Whether such a value has gone into the result.
    pub has_read_hidden: bool,
    /// Whether the rule has come upon null, or a value whose schema allows several types.
    pub has_met_dynamic: bool,
}

/// The interpreter asks this before each round of a loop.
pub struct Meter;

impl Budget {
    /// Whether a rule was too costly, after which the server runs no other.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub fn allows_trial(&mut self) -> bool {
        self.trials += 1;
        self.trials <= OBJECT_TRIALS
    }

    pub(super) fn measure<T>(&mut self, evaluate: impl FnOnce() -> T) -> (T, Usage) {
        let most_rounds = RULE_ROUNDS.min(OBJECT_ROUNDS.saturating_sub(self.rounds));
        let most_work = RULE_WORK.min(OBJECT_WORK.saturating_sub(self.work));
        USAGE.set(Usage { most_rounds, most_work, ..Usage::default() });
        let (result, usage) = (evaluate(), USAGE.get());
        self.rounds += usage.rounds;
        self.work += usage.work.min(most_work);
        self.is_spent |= usage.is_over_servers_budget();
        (result, usage)
    }
}

impl Usage {
    pub fn is_over_servers_budget(self) -> bool {
        self.rounds > self.most_rounds
    }

    pub fn is_over_own_budget(self) -> bool {
        self.work > self.most_work
    }
}

impl Interrupt for Meter {
    fn is_interrupted(&self) -> bool {
        let usage = note(|usage| usage.rounds += 1);
        usage.is_over_servers_budget() || usage.is_over_own_budget()
    }
}

pub fn note(change: impl FnOnce(&mut Usage)) -> Usage {
    let mut usage = USAGE.get();
    change(&mut usage);
    USAGE.set(usage);
    usage
}

pub fn charge(work: usize) -> Result<(), ExecutionError> {
    let usage = note(|usage| usage.work = usage.work.saturating_add(work as u64));
    if usage.is_over_own_budget() { Err(ExecutionError::Interrupted) } else { Ok(()) }
}

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    env.add_overload(CHARGE, CHARGE, vec![DYN_TYPE], |mut args| {
        charge_deeply(args[0].as_ref())?;
        Ok(args.swap_remove(0))
    })?;
    env.add_overload(CHARGE_READING, CHARGE_READING, vec![DYN_TYPE], |mut args: Vec<CowVal>| {
        let is_text = args[0].downcast_ref::<CelString>().is_some();
        charge(size(args[0].as_ref()) / if is_text { BYTES_PER_ITEM } else { 1 })?;
        Ok(args.swap_remove(0))
    })?;
    env.add_overload(CHARGE_PAIRS, CHARGE_PAIRS, vec![DYN_TYPE], |mut args: Vec<CowVal>| {
        charge(size(args[0].as_ref()).saturating_pow(2))?;
        Ok(args.swap_remove(0))
    })
}

/// An item costs more than a byte, since it is a value of its own.
fn charge_deeply(value: &dyn Val) -> Result<(), ExecutionError> {
    if let Some(list) = value.downcast_ref::<CelList>() {
        return list.inner().iter().try_for_each(|item| charge(4).and_then(|()| charge_deeply(item.as_ref())));
    }
    if let Some(map) = value.downcast_ref::<CelMap>() {
        return map.inner().values().try_for_each(|item| charge(8).and_then(|()| charge_deeply(item.as_ref())));
    }
    charge(size(value))
}

fn size(value: &dyn Val) -> usize {
    let text = value.downcast_ref::<CelString>().map(|text| text.inner().len());
    let bytes = || value.downcast_ref::<CelBytes>().map(|bytes| bytes.inner().len());
    text.or_else(bytes).or_else(|| value.as_sizer().map(|sizer| *sizer.size().inner() as usize)).unwrap_or(1)
}
