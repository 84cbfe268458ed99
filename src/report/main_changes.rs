//! Which of many changes between two runs matter most.

use super::difference::{Change, Group, Reworded};
use crate::data::{Unit, Value};

/// A number that moves by less than this share of itself is not news.
const NOTICEABLE: f64 = 0.05;
const MOST: usize = 12;
const MOST_OF_ONE_RECORD: usize = 2;

/// A study records its main results first, and outside any table. So these are the first noticeable changes of each
/// record, those outside tables before those inside, and verdicts before numbers. If nothing is noticeable, they are
/// the largest.
pub fn of(records: &[Group]) -> Vec<&Change> {
    let rank = |change: &&Change| (change.name.matches('[').count(), !matches!(change.after, Some(Value::Flag(_))));
    let first_of = |group| {
        let mut noticeable = Vec::from_iter(<[Change]>::iter(group).filter(|change| size(change) >= NOTICEABLE));
        noticeable.sort_by_key(rank);
        noticeable.into_iter().take(MOST_OF_ONE_RECORD)
    };
    let mut chosen = Vec::from_iter(records.iter().map(Vec::as_slice).flat_map(first_of));
    chosen.sort_by_key(rank);
    if chosen.is_empty() {
        chosen.extend(records.iter().flatten());
        chosen.sort_by(|a, b| size(b).total_cmp(&size(a)));
    }
    chosen.truncate(MOST);
    chosen
}

/// Relative to the larger value. A share near 1 is judged by what it lacks, since 99.9% to 99% is a large change.
fn size(change: &Change) -> f64 {
    const LONGEST_LABEL: usize = 40;
    let field = change.name.rsplit('.').next().unwrap_or_default();
    match (&change.before, &change.after) {
        // A test is news only if its verdict at the usual level changes.
        (Some(Value::Number(x, _)), Some(Value::Number(y, _))) if field.starts_with("p_") || field == "q_value" => {
            f64::from((*x <= 0.05) != (*y <= 0.05))
        }
        _ if field == "statistic" => 0.0,
        (Some(Value::Text(text)), _) if text.len() > LONGEST_LABEL => 0.0,
        // Two periods have other dates, and other hosts in their tables.
        (Some(Value::Number(_, Unit::Date)), _) => 0.0,
        (None, _) | (_, None) if change.name.contains('[') => 0.0,
        (Some(Value::Number(x, Unit::Share)), Some(Value::Number(y, _))) if x.min(*y) > 0.5 => {
            (x - y).abs() / (1.0 - x.min(*y))
        }
        (Some(Value::Number(x, _)), Some(Value::Number(y, _))) => (x - y).abs() / x.abs().max(y.abs()),
        _ => 1.0,
    }
}

/// Without the sentences that differ only in their numbers, and how many of those there are.
pub fn new_wording(sentences: &Reworded) -> (Reworded, usize) {
    let words = |sentence: &String| {
        Vec::from_iter(
            sentence.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit())).map(String::from),
        )
    };
    let only_in = |these: &[String], those: &[String]| {
        let those = std::collections::HashSet::<_>::from_iter(those.iter().map(words));
        Vec::from_iter(these.iter().filter(|sentence| !those.contains(&words(sentence))).cloned())
    };
    let (before, after) = (only_in(&sentences.before, &sentences.after), only_in(&sentences.after, &sentences.before));
    let renumbered = sentences.after.len() - after.len();
    (Reworded { title: sentences.title, before, after }, renumbered)
}
