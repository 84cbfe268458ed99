//! Stock Rhai's `sort` ignores a comparator's floats and errors, and cannot mix whole numbers with floats.

use rhai::{Array, Dynamic, Engine, FnPtr, FuncRegistration, NativeCallContext};

use crate::script::convert::{describe, number};
use crate::script::fault::RhaiResult;

pub fn replace(engine: &mut Engine) {
    let changing = |name| FuncRegistration::new(name).with_purity(false);
    for name in ["sort", "sort_by"] {
        changing(name).register_into_engine(engine, sort_by);
    }
    changing("sort").register_into_engine(engine, sort);
}

fn sort(array: &mut Array) -> RhaiResult<()> {
    if array.iter().all(|item| number(item).is_some_and(|x| !x.is_nan())) {
        array.sort_by(|a, b| number(a).partial_cmp(&number(b)).unwrap_or(std::cmp::Ordering::Equal));
    } else if array.iter().all(|item| item.is_string() || item.is_char() || item.is_bool()) {
        array.sort_by_cached_key(Dynamic::to_string);
    } else {
        return Err(
            "only numbers, or only texts, have an order of their own; pass a comparator such as |a, b| a.x - b.x"
                .into(),
        );
    }
    Ok(())
}

fn sort_by(context: NativeCallContext, array: &mut Array, comparator: FnPtr) -> RhaiResult<()> {
    let mut is_after = |a: usize, b: usize| {
        let answer = comparator.call_raw(&context, None, [array[a].clone(), array[b].clone()])?;
        match number(&answer).filter(|difference| !difference.is_nan()) {
            Some(difference) => Ok(difference > 0.0),
            None => Err(format!(
                "a comparator returns a number below, at or above zero, as `|a, b| a - b` does, not {}",
                describe(&answer)
            )
            .into()),
        }
    };
    let order = merge_sorted(&Vec::from_iter(0..array.len()), &mut is_after)?;
    *array = order.into_iter().map(|index| array[index].take()).collect();
    Ok(())
}

/// The standard sort cannot stop at an error, and may panic on a comparator that contradicts itself.
fn merge_sorted(
    indices: &[usize],
    is_after: &mut dyn FnMut(usize, usize) -> RhaiResult<bool>,
) -> RhaiResult<Vec<usize>> {
    if indices.len() < 2 {
        return Ok(indices.into());
    }
    let (left, right) = indices.split_at(indices.len() / 2);
    let mut left = merge_sorted(left, is_after)?.into_iter().peekable();
    let mut right = merge_sorted(right, is_after)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(indices.len());
    while let (Some(&a), Some(&b)) = (left.peek(), right.peek()) {
        merged.extend(if is_after(a, b)? { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
