//! Runs scripts, one after another, with their variables, functions and imports kept in between.

use std::collections::BTreeMap;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhai::{AST, ASTNode, Dynamic, Engine, Expr, LexError, ModuleResolver, ParseErrorType, Position, Scope, Stmt};

use super::diagnostics::{self, Failure};
use super::embedded::STUDIES;
use super::function::{Fault, RhaiResult};
use super::modules::{self, Modules};
use super::sources::Source;
use super::task::{Observer, Run, Setting, Task};
use super::{convert, engine};
use crate::context::{Error, Result, bail, ensure, interrupt, words};
use crate::data::Value;
use crate::report::Event;

pub struct Setup {
    pub seed: u64,
    pub settings: BTreeMap<String, Setting>,
    /// Hears each event as it happens.
    pub observer: Observer,
}

#[derive(Debug, Clone)]
pub struct Script {
    source: Source,
    file: Option<PathBuf>,
}

impl Script {
    /// Code with no file of its own; its imports start from the current folder.
    pub fn inline(name: &str, text: &str) -> Self {
        Self {
            source: Source { name: name.into(), text: text.into(), folder: PathBuf::new(), built_in: false },
            file: None,
        }
    }

    /// A built-in study by name, or else a file.
    pub fn study(name: &str) -> Result<Self> {
        if let Some(text) = STUDIES.text(name) {
            return Ok(Self { source: Source { built_in: true, ..Self::inline(name, text).source }, file: None });
        }
        let path = Path::new(name);
        if !path.exists() && path.extension().is_none() && path.components().count() == 1 {
            bail!("{}, or name a .rhai file", words::unknown("built-in study", name, STUDIES.names()));
        }
        Ok(Self { source: read_script(path)?, file: path.canonicalize().ok() })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }
}

pub(super) fn read_script(path: &Path) -> Result<Source> {
    const LONGEST: u64 = 64 << 20;
    let mut text = String::new();
    let read = |file| {
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file)
            .take(LONGEST + 1)
            .read_to_string(&mut text)
    };
    let length = std::fs::File::open(path).and_then(read).map_err(|cause| Error::io("read", path, &cause))?;
    ensure!(
        length as u64 <= LONGEST,
        "{} is longer than the limit of {} MiB for a script",
        path.display(),
        LONGEST >> 20
    );
    if text.starts_with("#!") {
        text.replace_range(..2, "//");
    }
    Ok(Source {
        name: path.display().to_string(),
        text,
        folder: path.parent().unwrap_or(Path::new("")).into(),
        built_in: false,
    })
}

pub struct Session {
    engine: Engine,
    modules: Modules,
    scope: Scope<'static>,
    functions: AST,
    run: Arc<Run>,
    task: Task,
}

impl Session {
    pub fn new(setup: Setup) -> Self {
        let modules = Modules::default();
        let run = Arc::new(Run::new(setup.settings, modules.clone(), setup.observer));
        let task = Task::root(run.clone(), setup.seed);
        Self { engine: engine::build(&modules), modules, scope: Scope::new(), functions: AST::empty(), run, task }
    }

    /// A script that fails leaves the variables, functions and random streams as they were.
    pub fn run(&mut self, script: &Script) -> std::result::Result<Value, Failure> {
        self.modules.forget_files();
        let (mut scope, mut task) = (self.scope.clone(), self.task.clone());
        let evaluate = || {
            task.enter(|| {
                modules::while_loading(script.file.clone().unwrap_or_default(), script.name(), || {
                    self.evaluate(script, &mut scope)
                })
            })
        };
        match catch_unwind(AssertUnwindSafe(evaluate)) {
            Ok(Ok(value)) => {
                (self.scope, self.task) = (scope, task);
                Ok(value)
            }
            _ if interrupt::requested() => Err(Error::Interrupted.into()),
            Ok(Err(error)) => {
                Err(diagnostics::explain(&error, script.name(), &self.modules.sources, &self.engine, &scope))
            }
            Err(_) => Err(Error::Invalid("availab met an internal error, shown above; please report it".into()).into()),
        }
    }

    fn evaluate(&mut self, script: &Script, scope: &mut Scope<'static>) -> RhaiResult<Value> {
        let own = self.modules.sources.compile(&self.engine, script.source.clone())?;
        let mut ast = self.functions.merge(&own);
        ast.set_source(script.name());
        let value: Dynamic = self.engine.eval_ast_with_scope(scope, &ast)?;
        let value = convert::to_value(&value).map_err(|fault| Fault::Native(fault).into_rhai(Position::NONE))?;

        // Rhai forgets imports when a script ends.
        for statement in own.statements() {
            if let Stmt::Import(import, position) = statement
                && let (Expr::StringConstant(path, _), alias) = &**import
                && !alias.name.is_empty()
            {
                let module = self.modules.resolve(&self.engine, Some(script.name()), path, *position)?;
                self.engine.register_static_module(alias.name.as_str(), module);
            }
        }
        self.functions = ast.clone_functions_only();
        Ok(value)
    }

    /// Everything that scripts have said since the last call.
    pub fn take_events(&self) -> Vec<Event> {
        self.run.take_events()
    }

    /// Whether `text` could become a script with more lines.
    pub fn is_unfinished(&self, text: &str) -> bool {
        const PROBE: &str = "\n\n";
        let Err(error) = self.engine.compile(format!("{text}{PROBE}")) else { return false };
        let in_backticks = matches!(*error.0, ParseErrorType::BadInput(LexError::UnterminatedString))
            && text.matches('`').count() % 2 == 1;
        in_backticks || error.1.line().is_some_and(|line| line > text.split('\n').count())
    }

    /// The parameters that a script declares, if they can all be told without running it.
    pub fn declared_parameters(&self, script: &Script) -> Option<Vec<String>> {
        let ast = self.engine.compile(&script.source.text).ok()?;
        let mut names = Vec::new();
        let is_complete = ast.walk(&mut |path: &[ASTNode]| match path.last() {
            Some(
                ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _)),
            ) if call.name == "param" => {
                let [Expr::StringConstant(name, _), _, _] = &call.args[..] else { return false };
                names.push(name.to_string());
                true
            }
            Some(ASTNode::Stmt(Stmt::Import(import, _))) => {
                matches!(&import.0, Expr::StringConstant(path, _) if path.starts_with("std/"))
            }
            _ => true,
        });
        // The walk passes over the arguments of some calls, so count the mentions too.
        (is_complete && script.source.text.matches("param(").count() <= names.len()).then_some(names)
    }
}
