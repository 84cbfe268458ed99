//! What help knows of one function, wherever it is defined.

use std::sync::LazyLock;

use crate::script::embedded::STDLIB;
use crate::script::function::Function;
use crate::script::tokens::Tokens;
use crate::script::{bindings, outline};

#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// With its module, if it has one.
    pub name: String,
    /// One that may be left out ends in `?`.
    pub parameters: Vec<String>,
    pub paragraphs: Vec<String>,
    /// Each key and its meaning, which is empty if the paragraphs give it.
    pub options: Vec<(String, String)>,
    pub example: Option<String>,
}

impl Entry {
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.join(", "))
    }

    /// Without its module.
    pub fn own_name(&self) -> &str {
        self.name.rsplit("::").next().unwrap_or_default()
    }
}

impl From<&Function> for Entry {
    fn from(function: &Function) -> Self {
        Self {
            name: function.name().into(),
            parameters: function.parameters().map(Into::into).collect(),
            paragraphs: vec![function.summary.into()],
            options: function.options().map(|&(key, meaning)| (key.into(), meaning.into())).collect(),
            example: Some(function.example.into()),
        }
    }
}

/// A part of the reference: a topic of native functions, or a module of the standard library.
#[derive(Debug)]
pub struct Topic {
    pub title: String,
    pub introduction: Option<String>,
    pub entries: Vec<Entry>,
}

pub static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    let native = bindings::TOPICS.iter().map(|(title, functions)| Topic {
        title: (*title).into(),
        introduction: None,
        entries: functions.iter().map(Entry::from).collect(),
    });
    let modules = STDLIB.names().map(|name| {
        let text = STDLIB.text(name).unwrap_or_default();
        Topic {
            title: format!("std/{name}"),
            introduction: Some(outline::introduction(text)),
            entries: written_in(text, Some(name)),
        }
    });
    native.chain(modules).collect()
});

pub fn built_in<'a>() -> impl Iterator<Item = &'a Entry> {
    TOPICS.iter().flat_map(|topic| &topic.entries)
}

/// The functions of a script, described by their `///` comments. Those of a `module` are its public ones.
pub fn written_in(text: &str, module: Option<&str>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for definition in outline::definitions(&Tokens::of(text)) {
        if definition.is_private && module.is_some() {
            continue;
        }
        let name = module.map_or_else(|| definition.name.into(), |module| format!("{module}::{}", definition.name));
        // Rhai has no optional parameters; a shorter twin with no comment stands for one.
        if let Some(longer) = entries.last_mut().filter(|longer| longer.name == name && definition.comments.is_empty())
            && let Some((last, others)) = longer.parameters.split_last_mut()
            && *others == definition.parameters[..]
        {
            last.push('?');
            continue;
        }
        let example = definition.comments.iter().find_map(|line| line.strip_prefix("Example: "));
        let prose: Vec<&str> = definition.comments.into_iter().filter(|line| !line.starts_with("Example: ")).collect();
        entries.push(Entry {
            name,
            parameters: definition.parameters.into_iter().map(Into::into).collect(),
            paragraphs: prose
                .split(|line| line.is_empty())
                .filter(|lines| !lines.is_empty())
                .map(|lines| lines.join(" "))
                .collect(),
            options: definition.options.into_iter().map(|key| (key.into(), String::new())).collect(),
            example: example.map(with_imports),
        });
    }
    entries
}

fn with_imports(example: &str) -> String {
    let used = STDLIB.names().filter(|module| example.contains(&format!("{module}::")));
    used.map(|module| import_of(module) + " ").chain([example.into()]).collect()
}

pub fn import_of(module: &str) -> String {
    format!("import \"std/{module}\" as {module};")
}

/// Rhai's own functions, each with the first paragraph of its description.
pub fn stock() -> &'static [Entry] {
    static STOCK: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let describe = |function: rhai::FuncInfo| {
            let metadata = function.metadata;
            let lines = metadata.comments.iter().flat_map(|comment| comment.lines());
            let lines = lines.map(|line| line.trim_start_matches('/').trim()).take_while(|line| !line.is_empty());
            let named = metadata.params_info.iter().filter_map(|parameter| parameter.split(':').next());
            rhai::is_valid_function_name(&metadata.name).then(|| Entry {
                name: metadata.name.to_string(),
                parameters: named.map(|name| name.trim().into()).collect(),
                paragraphs: vec![format!("Part of Rhai. {}", lines.collect::<Vec<_>>().join(" "))],
                ..Entry::default()
            })
        };
        let mut entries = rhai::Engine::new().collect_fn_metadata(None, describe, true);
        entries.sort_by_cached_key(|entry| (entry.signature(), entry.paragraphs.clone()));
        entries.dedup_by_key(|entry| entry.signature());
        entries
    });
    &STOCK
}
