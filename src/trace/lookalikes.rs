//! Names are compared exactly, so one that a log spells in two ways counts twice.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::context::{warn, words};
use crate::data::Text;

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
