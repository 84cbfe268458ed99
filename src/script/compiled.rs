//! Every script that a session has compiled, so that an error can show its line.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use rhai::{AST, Engine, EvalAltResult, ParseError};

use super::fault::RhaiResult;
use super::lookup_places::LookupPlaces;
use super::{Script, lint};

#[derive(Debug, Default)]
pub struct CompiledScripts {
    known: RwLock<Known>,
    pub lookups: LookupPlaces,
}

#[derive(Debug, Default)]
struct Known {
    compiled: HashMap<String, Arc<Script>>,
    /// For each function's name, the sources that define it, oldest first.
    definers: HashMap<String, Vec<String>>,
}

impl CompiledScripts {
    pub fn compile(&self, engine: &Engine, source: Script) -> RhaiResult<AST> {
        self.compile_with(source, |text| engine.compile(text))
    }

    pub fn compile_module(&self, engine: &Engine, source: Script) -> RhaiResult<AST> {
        self.compile_with(source, |text| super::own_calls::compile_module(engine, text))
    }

    fn compile_with(&self, source: Script, parse: impl FnOnce(&str) -> Result<AST, ParseError>) -> RhaiResult<AST> {
        let source = Arc::new(source);
        let (parsed, negated_base) = lint::negated_base(|| parse(&source.text));
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        known.compiled.insert(source.name.clone(), source.clone());
        let mut ast = parsed?;
        if let Some(position) = negated_base {
            let message = "a minus sign before the base of `**` is ambiguous; write -(x ** 2) or (-x) ** 2";
            return Err(EvalAltResult::ErrorRuntime(message.into(), position).into());
        }
        if let Some((alias, position)) = lint::reused_alias(&ast) {
            let message = format!("`{alias}` already names another module; choose a new name");
            return Err(EvalAltResult::ErrorRuntime(message.into(), position).into());
        }
        for function in ast.iter_functions() {
            known.definers.entry(function.name.into()).or_default().push(source.name.clone());
        }
        self.lookups.note(&ast);
        ast.set_source(source.name.as_str());
        Ok(ast)
    }

    fn read<T>(&self, read: impl FnOnce(&Known) -> T) -> T {
        read(&self.known.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn get(&self, name: &str) -> Option<Arc<Script>> {
        self.read(|known| known.compiled.get(name).cloned())
    }

    /// Rhai reports a closure as belonging to whichever source called it, so `reported` is only a hint.
    pub fn definer(&self, function: &str, reported: &str) -> Option<String> {
        self.read(|known| {
            let definers = known.definers.get(function)?;
            definers.iter().find(|source| *source == reported).or(definers.last()).cloned()
        })
    }

    pub fn all(&self) -> Vec<Arc<Script>> {
        self.read(|known| known.compiled.values().cloned().collect())
    }
}
