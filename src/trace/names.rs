//! The names in a log. Invisible characters aside, they are compared exactly, so one that is spelt in two ways counts
//! twice.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::context::{warn, words};
use crate::data::{Text, invisible};

/// Numbers names in order of first mention.
#[derive(Debug, Default)]
pub(super) struct Names {
    pub positions: FxHashMap<Text, usize>,
    pub names: Vec<Text>,
}

impl Names {
    pub fn position(&mut self, name: &str) -> usize {
        if let Some(&position) = self.positions.get(name) {
            return position;
        }
        let visible = invisible::removed(name);
        if visible != name {
            return self.position(&visible);
        }
        let name = Text::from(name);
        self.positions.insert(name.clone(), self.names.len());
        self.names.push(name);
        self.names.len() - 1
    }

    /// Positions in order of name.
    pub fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.names.len());
        order.par_sort_unstable_by_key(|&position| &self.names[position]);
        order
    }
}

/// Warns of two of the distinct `names` that a reader would take for one.
pub(super) fn warn_of_lookalikes<'a>(mut names: impl Iterator<Item = &'a Text> + Clone, kind: &str) {
    // Only the unusual spellings are held, since there may be millions of names.
    let mut unusual = FxHashMap::default();
    let pair = names
        .clone()
        .find_map(|name| Some([unusual.insert(plain_form(name)?, name)?, name]))
        .or_else(|| names.find_map(|name| Some([name, *unusual.get(&**name)?])));
    if let Some(pair) = pair {
        warn(format!(
            "{} differ only in letter case, Unicode form or a final dot, and count as two {kind}",
            words::list(pair)
        ));
    }
}

/// `None` if the name is plain already.
fn plain_form(name: &str) -> Option<String> {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) && !name.ends_with('.') {
        return None;
    }
    Some(name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase()).filter(|plain| plain != name)
}
