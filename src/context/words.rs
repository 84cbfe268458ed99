//! Phrases that messages share.

/// The candidate that `name` most likely misspells.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "there is no option `sede`; did you mean `seed`?", or else the names that exist.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let name_shown = shorten(name);
    match nearest(name, known.iter().copied()) {
        Some(near) => format!("there is no {kind} `{name_shown}`; did you mean `{near}`?"),
        None if known.is_empty() => format!("there is no {kind} `{name_shown}`"),
        None => format!("there is no {kind} `{name_shown}`; choose from {}", list(known)),
    }
}

/// Names in backticks, cut after the first thirty.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 30;
    let mut names = names.into_iter();
    let quote = |name: T| format!("`{}`", shorten(name.as_ref()));
    let shown = names.by_ref().take(MOST).map(quote).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// "a, b or c", with this word before the last.
pub fn joined(items: &[String], last_word: &str) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {last_word} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Users' text, short and free of control characters, for quoting in a message.
pub fn shorten(text: &str) -> String {
    const MOST: usize = 60;
    let mut short: String = text.chars().take(MOST).map(printable).collect();
    if text.chars().nth(MOST).is_some() {
        short.push('…');
    }
    short
}

/// Control characters would steer a terminal and break XML.
pub fn printable(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// "1 row", "12,000 rows".
pub fn count(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(&n.to_string()), if n == 1 { "" } else { "s" })
}

/// Puts commas between the thousands of a number written in decimal.
pub fn grouped(number: &str) -> String {
    let (sign, unsigned) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, fraction) = unsigned.split_at(unsigned.find('.').unwrap_or(unsigned.len()));
    let mut text = sign.to_owned();
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_close_names() {
        assert_eq!(nearest("sede", ["seed", "level"]), Some("seed"));
        assert_eq!(nearest("WEIBUL", ["weibull", "gamma"]), Some("weibull"));
        assert_eq!(nearest("colour", ["seed", "level"]), None);
    }

    #[test]
    fn groups_thousands() {
        assert_eq!(grouped("-1234567.125"), "-1,234,567.125");
        assert_eq!(count(999, "row"), "999 rows");
        assert_eq!(count(1, "row"), "1 row");
    }
}
