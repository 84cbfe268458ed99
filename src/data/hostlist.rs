//! Slurm's lists of hosts, such as `rack[1-2]-gpu[001-016,020],login`.

use std::fmt::Write;

use super::check_size;
use crate::context::{Result, ensure, error, words};

pub const MOST_LISTED_HOSTS: usize = 1_000_000;
/// That of the domain name system.
const LONGEST_NAME: usize = 253;

/// A list that has been checked and counted, but not spelt out.
#[derive(Debug)]
pub struct Hostlist<'a> {
    patterns: Vec<Pattern<'a>>,
    count: usize,
}

/// Each pair of brackets with the text before it, and the text after the last.
#[derive(Debug)]
struct Pattern<'a> {
    groups: Vec<(&'a str, Vec<Numbers>)>,
    suffix: &'a str,
}

#[derive(Debug, Clone, Copy)]
struct Numbers {
    first: u64,
    last: u64,
    /// Every number is padded with zeros to the width of the first.
    width: usize,
}

impl<'a> Hostlist<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut in_brackets = false;
        let items = text.split(|c: char| {
            in_brackets = (in_brackets || c == '[') && c != ']';
            !in_brackets && (c == ',' || c.is_whitespace())
        });
        let (mut patterns, mut count) = (Vec::new(), 0.0);
        for item in items.filter(|item| !item.is_empty()) {
            let pattern = Pattern::parse(item)
                .map_err(|fault| fault.at(format_args!("`{}` is not a list of hosts", words::shorten(text))))?;
            count += pattern.count();
            check_size(count, MOST_LISTED_HOSTS, "hosts in one list")?;
            patterns.push(pattern);
        }
        Ok(Self { patterns, count: count as usize })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// In the order written, with the last brackets of a name changing fastest.
    pub fn each(&self, mut visit: impl FnMut(&str)) {
        let mut name = String::new();
        for pattern in &self.patterns {
            name.clear();
            pattern.complete(&mut name, 0, &mut visit);
        }
    }
}

impl<'a> Pattern<'a> {
    fn parse(mut text: &'a str) -> Result<Self> {
        let (mut groups, mut length) = (Vec::new(), 0);
        loop {
            let (plain, rest) = text.split_once('[').map_or((text, None), |(plain, rest)| (plain, Some(rest)));
            ensure!(!plain.contains(']'), "a `]` has no `[` before it");
            length += plain.len();
            ensure!(length <= LONGEST_NAME, PastLimit, "a name is longer than the limit of {LONGEST_NAME} characters");
            let Some(rest) = rest else { return Ok(Self { groups, suffix: plain }) };
            let (inside, after) = rest.split_once(']').ok_or_else(|| error!("a `[` is never closed"))?;
            let numbers = inside.split(',').map(Numbers::parse).collect::<Result<Vec<_>>>()?;
            length += numbers.iter().map(|numbers| numbers.width).max().unwrap_or(0);
            groups.push((plain, numbers));
            text = after;
        }
    }

    fn count(&self) -> f64 {
        let in_group = |all: &[Numbers]| all.iter().map(|numbers| (numbers.last - numbers.first) as f64 + 1.0).sum();
        self.groups.iter().map(|(_, all)| -> f64 { in_group(all) }).product()
    }

    fn complete(&self, name: &mut String, group: usize, visit: &mut impl FnMut(&str)) {
        let Some((before, all)) = self.groups.get(group) else {
            name.push_str(self.suffix);
            return visit(name);
        };
        name.push_str(before);
        let stem = name.len();
        for &Numbers { first, last, width } in all {
            for number in first..=last {
                name.truncate(stem);
                write!(name, "{number:0width$}").expect("a string takes any text");
                self.complete(name, group + 1, visit);
            }
        }
    }
}

impl Numbers {
    fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        let number = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            ensure!(is_number, "`{}` is not a number or a range such as 01-16", words::shorten(text));
            digits.parse::<u64>().map_err(|_| error!(PastLimit, "a number has more than the limit of 19 digits"))
        };
        let (first, last) = (number(low)?, number(high)?);
        ensure!(first <= last, "the range `{}` runs backwards", words::shorten(text));
        Ok(Self { first, last, width: low.len() })
    }
}
