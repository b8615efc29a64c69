//! Quantities, such as `500m` and `1.5Gi`.

use cel::common::types::{CelBool, CelDouble, CelInt, CelString};
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};

const ONE: i128 = 1_000_000_000;

/// The billionths, to which Kubernetes rounds up. An amount above 10^29 counts as that much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Quantity(i128);

super::opaque_value!(Quantity, "kubernetes.Quantity");

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    add_overload!(env, fn quantity: (CelString) -> Result<Quantity>)?;
    add_overload!(env, fn is_quantity: (CelString) -> CelBool)?;
    add_overload!(env, fn sign: (Quantity) -> CelInt, id = "sign(quantity)")?;
    add_member_overload!(env, fn sign: (Quantity) -> CelInt)?;
    add_member_overload!(env, fn is_integer: (Quantity) -> CelBool)?;
    add_member_overload!(env, fn as_integer: (Quantity) -> Result<CelInt>)?;
    add_member_overload!(env, fn as_approximate_float: (Quantity) -> CelDouble)?;
    add_member_overload!(env, fn compare_to: (Quantity, Quantity) -> CelInt)?;
    add_member_overload!(env, fn is_greater_than: (Quantity, Quantity) -> CelBool)?;
    add_member_overload!(env, fn is_less_than: (Quantity, Quantity) -> CelBool)?;
    add_member_overload!(env, fn add: (Quantity, Quantity) -> Quantity)?;
    add_member_overload!(env, fn add_integer: (Quantity, CelInt) -> Quantity, name = "add")?;
    add_member_overload!(env, fn sub: (Quantity, Quantity) -> Quantity)?;
    add_member_overload!(env, fn sub_integer: (Quantity, CelInt) -> Quantity, name = "sub")
}

fn parse(text: &str) -> Option<Quantity> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let end = unsigned.find(|sign: char| !sign.is_ascii_digit() && sign != '.').unwrap_or(unsigned.len());
    let (number, suffix) = unsigned.split_at(end);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if text.is_empty() || fraction.contains('.') {
        return None;
    }
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|&each| each == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|&each| each == suffix);
    let exponent: i64 = match (binary, decimal) {
        (Some(_), _) => 0,
        (_, Some(position)) => 3 * position as i64 - 9,
        _ => suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(),
    };
    let fraction = &fraction[..fraction.len().min(18)];
    let digits = whole.bytes().chain(fraction.bytes());
    let amount = digits.fold(0_u128, |amount, digit| amount.saturating_mul(10).saturating_add((digit - b'0').into()));
    let amount = amount.saturating_mul(binary.map_or(1, |position| 1 << (10 * (position + 1))));
    let shift = exponent + 9 - fraction.len() as i64;
    let scale = 10_u128.saturating_pow(shift.unsigned_abs().min(40) as u32);
    let billionths = if shift < 0 { amount.div_ceil(scale) } else { amount.saturating_mul(scale) };
    // With a binary suffix, Kubernetes caps the amount at 64 bits.
    let most = if binary.is_some() { i128::from(i64::MAX) * ONE } else { 10_i128.pow(38) };
    let billionths = billionths.min(most as u128) as i128;
    Some(Quantity(if text.starts_with('-') { -billionths } else { billionths }))
}

fn quantity(text: &CelString) -> Result<Quantity, ExecutionError> {
    parse(text.inner())
        .ok_or_else(|| ExecutionError::function_error("quantity", format!("{:?} is no quantity", text.inner())))
}

fn is_quantity(text: &CelString) -> CelBool {
    parse(text.inner()).is_some().into()
}

fn sign(quantity: &Quantity) -> CelInt {
    (quantity.0.signum() as i64).into()
}

fn is_integer(quantity: &Quantity) -> CelBool {
    as_integer(quantity).is_ok().into()
}

fn as_integer(quantity: &Quantity) -> Result<CelInt, ExecutionError> {
    let integer = i64::try_from(quantity.0 / ONE).ok().filter(|_| quantity.0 % ONE == 0);
    integer
        .map(CelInt::from)
        .ok_or_else(|| ExecutionError::function_error("asInteger", "this is no integer of 64 bits"))
}

fn as_approximate_float(quantity: &Quantity) -> CelDouble {
    (quantity.0 as f64 / ONE as f64).into()
}

fn compare_to(left: &Quantity, right: &Quantity) -> CelInt {
    (left.0.cmp(&right.0) as i64).into()
}

fn is_greater_than(left: &Quantity, right: &Quantity) -> CelBool {
    (left.0 > right.0).into()
}

fn is_less_than(left: &Quantity, right: &Quantity) -> CelBool {
    (left.0 < right.0).into()
}

fn add(left: &Quantity, right: &Quantity) -> Quantity {
    Quantity(left.0.saturating_add(right.0))
}

fn add_integer(left: &Quantity, right: &CelInt) -> Quantity {
    add(left, &Quantity(i128::from(*right.inner()) * ONE))
}

fn sub(left: &Quantity, right: &Quantity) -> Quantity {
    Quantity(left.0.saturating_sub(right.0))
}

fn sub_integer(left: &Quantity, right: &CelInt) -> Quantity {
    sub(left, &Quantity(i128::from(*right.inner()) * ONE))
}
