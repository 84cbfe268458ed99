//! Stock Rhai aborts the process when a text, a blob or an array outgrows memory. Its own limits would measure every
//! array on every call, so the functions that can grow a value fast are replaced here instead.

use rhai::{Array, Blob, Dynamic, Engine, FuncRegistration, INT, ImmutableString, NativeCallContext};

use crate::data::check_size;
use crate::script::convert::MOST_ITEMS;
use crate::script::fault::{Fault, RhaiResult};

const MOST_BYTES: usize = 1_000_000_000;

fn check(context: &NativeCallContext, size: f64, limit: usize, things: &str) -> RhaiResult<()> {
    check_size(size, limit, things).map_err(|fault| Fault::Native(fault).into_rhai(context.call_position()))
}

fn check_bytes(context: &NativeCallContext, size: f64) -> RhaiResult<()> {
    check(context, size, MOST_BYTES, "bytes")
}

pub fn replace(engine: &mut Engine) {
    let changing = |name| FuncRegistration::new(name).with_purity(false);
    changing("pad").register_into_engine(engine, pad_array);
    changing("pad").register_into_engine(engine, pad_blob);
    changing("pad").register_into_engine(engine, pad_text);
    changing("pad").register_into_engine(
        engine,
        |context: NativeCallContext, text: &mut ImmutableString, length: INT, character: char| {
            pad_text(context, text, length, &character.to_string())
        },
    );
    changing("replace").register_into_engine(engine, replace_text);
    for name in ["+=", "append"] {
        changing(name).register_into_engine(engine, append_text);
        changing(name).register_into_engine(engine, append_array);
        changing(name).register_into_engine(engine, append_blob);
    }
    engine.register_fn("blob", blob);
    engine.register_fn("blob", |context: NativeCallContext, length: INT| blob(context, length, 0));
    engine.register_fn("+", |context: NativeCallContext, mut first: ImmutableString, second: ImmutableString| {
        append_text(context, &mut first, second).map(|()| first)
    });
    engine.register_fn("+", |context: NativeCallContext, mut first: Array, second: Array| {
        append_array(context, &mut first, second).map(|()| first)
    });
    engine.register_fn("+", |context: NativeCallContext, mut first: Blob, second: Blob| {
        append_blob(context, &mut first, second).map(|()| first)
    });
}

fn blob(context: NativeCallContext, length: INT, byte: INT) -> RhaiResult<Blob> {
    let mut blob = Blob::new();
    pad_blob(context, &mut blob, length, byte).map(|()| blob)
}

fn pad_blob(context: NativeCallContext, blob: &mut Blob, length: INT, byte: INT) -> RhaiResult<()> {
    check_bytes(&context, length as f64).map(|()| blob.resize(blob.len().max(length.max(0) as usize), byte as u8))
}

fn pad_array(context: NativeCallContext, array: &mut Array, length: INT, item: Dynamic) -> RhaiResult<()> {
    // Each copy of an array has items of its own.
    let inner = item.read_lock::<Array>().map_or(0, |inner| inner.len());
    check(&context, length as f64 * (1 + inner) as f64, MOST_ITEMS, "items")?;
    array.resize(array.len().max(length.max(0) as usize), item);
    Ok(())
}

fn pad_text(context: NativeCallContext, text: &mut ImmutableString, length: INT, padding: &str) -> RhaiResult<()> {
    let missing = (length.max(0) as usize).saturating_sub(text.chars().count());
    let bytes_each = padding.len() as f64 / padding.chars().count().max(1) as f64;
    check_bytes(&context, (text.len() as f64 + missing as f64 * bytes_each).round())?;
    text.make_mut().extend(padding.chars().cycle().take(missing));
    Ok(())
}

fn replace_text(context: NativeCallContext, text: &mut ImmutableString, old: &str, new: &str) -> RhaiResult<()> {
    if !text.is_empty() {
        check_bytes(
            &context,
            text.len() as f64 + text.matches(old).count() as f64 * (new.len() as f64 - old.len() as f64),
        )?;
        *text = text.replace(old, new).into();
    }
    Ok(())
}

fn append_text(context: NativeCallContext, text: &mut ImmutableString, more: ImmutableString) -> RhaiResult<()> {
    check_bytes(&context, (text.len() + more.len()) as f64).map(|()| *text += more)
}

fn append_array(context: NativeCallContext, array: &mut Array, more: Array) -> RhaiResult<()> {
    check(&context, (array.len() + more.len()) as f64, MOST_ITEMS, "items").map(|()| array.extend(more))
}

fn append_blob(context: NativeCallContext, blob: &mut Blob, more: Blob) -> RhaiResult<()> {
    check_bytes(&context, (blob.len() + more.len()) as f64).map(|()| blob.extend(more))
}
