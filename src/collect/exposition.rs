//! A line of Prometheus's text format: `name{label="value",...} number [timestamp]`.
//!
//! The crates that read it need a regular-expression engine or a parser generator, which every user would compile.

#[derive(Debug, PartialEq)]
pub struct Sample<'a> {
    pub metric: &'a str,
    /// Values keep their escapes, since they are only compared.
    labels: Vec<(&'a str, &'a str)>,
    pub value: f64,
}

impl<'a> Sample<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (metric, rest) = line.split_at(line.find(['{', ' ', '\t'])?);
        let (labels, rest) = rest.trim_start().strip_prefix('{').map_or(Some((Vec::new(), rest)), labels)?;
        Some(Self { metric, labels, value: rest.split_whitespace().next()?.parse().ok()? })
    }

    /// To Prometheus, a label that is absent is empty.
    pub fn label(&self, name: &str) -> &'a str {
        self.labels.iter().find(|(own, _)| *own == name).map_or("", |(_, value)| value)
    }
}

/// Also returns what follows the closing brace.
fn labels(mut text: &str) -> Option<(Vec<(&str, &str)>, &str)> {
    let mut found = Vec::new();
    loop {
        text = text.trim_start_matches([',', ' ', '\t']);
        if let Some(rest) = text.strip_prefix('}') {
            return Some((found, rest));
        }
        let (name, quoted) = text.split_once('=')?;
        let inside = quoted.trim_start().strip_prefix('"')?;
        let mut is_escaped = false;
        let length = inside.bytes().position(|byte| {
            let closes = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        })?;
        found.push((name.trim_end(), &inside[..length]));
        text = &inside[length + 1..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_values_may_hold_the_marks_of_the_format() {
        let sample =
            Sample::parse(r#"node_x{alias="a,b=\"} 7",path="C:\\", cpu = "3",} 1.5e+03 1395066363000"#).unwrap();
        assert_eq!(
            (sample.metric, sample.label("cpu"), sample.label("mode"), sample.value),
            ("node_x", "3", "", 1500.0)
        );
        assert_eq!(Sample::parse("node_y\t+Inf").unwrap().value, f64::INFINITY);
    }

    #[test]
    fn a_line_that_is_cut_short_is_no_sample() {
        for line in ["node_x", "node_x{cpu=\"3", "node_x{cpu=\"3\"", "node_x{cpu=\"3\"}", "node_x{cpu=3} 1", "node_x y"]
        {
            assert_eq!(Sample::parse(line), None, "{line}");
        }
    }
}
