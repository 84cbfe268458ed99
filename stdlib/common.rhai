//! Small helpers that the studies share.

/// The last part of a path, for a title.
/// Example: common::file_name("logs/march/")
fn file_name(path) {
    path.split("/").filter(|part| part != "").pop() ?? path
}

/// The values that are neither missing nor infinite.
/// Example: common::known(vector([1, (), 3]))
fn known(values) {
    values[is_finite(values)]
}

/// What a closure makes of some values, or `()` if there are none.
/// Example: common::if_any(vector([]), |xs| median(xs)) ?? "no values"
fn if_any(values, summary) {
    if values.len() > 0 { summary.call(values) }
}

/// The middle item, or the earlier of the two in the middle.
/// Example: common::middle([15, 30, 60])
fn middle(items) {
    items[div(items.len() - 1, 2)]
}

/// Sentences as one paragraph.
/// Example: common::joined(["It failed.", "It came back."])
fn joined(sentences) {
    sentences.reduce(|text, sentence| if text == () { sentence } else { `${text} ${sentence}` }) ?? ""
}

/// A map that gives several columns one unit, for the option `units` of `table`.
/// Example: common::in_unit(["low", "high"], "seconds")
fn in_unit(columns, unit) {
    let units = #{};
    for column in columns { units[column] = unit }
    units
}
