//! The record of one option of a native function.

/// The names that an option or an argument takes.
pub type Choices = fn() -> Vec<&'static str>;

#[derive(Debug, Clone, Copy)]
pub struct OptionDoc {
    pub key: &'static str,
    meaning: &'static str,
    pub choices: Choices,
}

pub const fn option(key: &'static str, meaning: &'static str) -> OptionDoc {
    OptionDoc { key, meaning, choices: Vec::new }
}

impl OptionDoc {
    pub const fn among(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    pub fn meaning(&self) -> String {
        with_choices(self.meaning, self.choices)
    }
}

/// The names in a table that `Arg::choice` reads.
pub fn names<T>(table: &[(&'static str, T)]) -> Vec<&'static str> {
    table.iter().map(|(name, _)| *name).collect()
}

/// Help may say `{choices}` in place of a list that grows elsewhere.
pub fn with_choices(text: &str, choices: Choices) -> String {
    let quoted: Vec<String> = choices().iter().map(|name| format!("\"{name}\"")).collect();
    let Some((last, others)) = quoted.split_last() else { return text.into() };
    text.replace("{choices}", &format!("{} or {last}", others.join(", ")))
}
