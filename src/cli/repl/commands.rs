//! The REPL's own commands, which start with a colon.

use std::path::{Path, PathBuf};

use super::{Latest, Repl};
use crate::cli::console;
use crate::context::{Error, Result, bail, ensure, error, words};
use crate::report::plot::Figure;
use crate::report::text;
use crate::script::tokens::Tokens;
use crate::script::{Workbench, help};

/// Each command, its argument, and what it does.
pub const COMMANDS: [(&str, &str, &str); 7] = [
    (":help", "[NAME]", "Describes a function, a topic or a module, or searches for a word"),
    (":vars", "", "Lists the variables, functions and modules"),
    (":open", "[CODE]", "Opens the last figure, or the one that CODE gives, in a browser"),
    (":load", "FILE", "Runs a script or a built-in study here, and keeps its variables"),
    (":save", "FILE", "Writes the entries that worked as a script that gives the same numbers"),
    (":reset", "", "Forgets everything, and starts the random draws over"),
    (":quit", "", "Leaves, as Ctrl-D does"),
];

const ADVICE: &str = "\
Anything else is Rhai. `ans` is the last value, and help() lists every function.
Tab completes names, fields, options and paths. Ctrl-R searches the history.
Ctrl-C stops a computation and keeps the variables.

Try:  let lengths = weibull(0.6, days(3)).sample(200);
      fit_all(lengths)
      plot_survival(lengths, #{ fits: ans.head(2) })";

pub enum Command<'a> {
    Code(&'a str),
    Help(&'a str),
    Vars,
    Open(&'a str),
    Load(PathBuf),
    Save(PathBuf),
    Reset,
    Quit,
}

impl<'a> Command<'a> {
    pub fn of(entry: &'a str, bench: &mut Workbench) -> Result<Self> {
        let entry = entry.trim();
        if !entry.starts_with(':') {
            return Ok(Self::without_colon(entry, bench));
        }
        let (word, argument) =
            entry.split_once(char::is_whitespace).map_or((entry, ""), |(word, rest)| (word, rest.trim()));
        let Some((name, takes, _)) =
            COMMANDS.iter().find(|(name, ..)| *name == word || (word.len() == 2 && name.starts_with(word)))
        else {
            bail!("{}", words::unknown("command", word, COMMANDS.map(|(name, ..)| name)));
        };
        ensure!(*takes != "FILE" || !argument.is_empty(), "name the file, as in `{name} work.rhai`");
        ensure!(!takes.is_empty() || argument.is_empty(), "`{name}` takes nothing after it");
        let unquoted = argument.trim_matches(['"', '\'']);
        let path = || crate::formats::typed_path(unquoted);
        Ok(match *name {
            ":help" => Self::Help(unquoted),
            ":vars" => Self::Vars,
            ":open" => Self::Open(argument),
            ":load" => Self::Load(path()),
            ":save" => Self::Save(path()),
            ":reset" => Self::Reset,
            _ => Self::Quit,
        })
    }

    /// How people ask for help, and leave, in other REPLs.
    fn without_colon(entry: &'a str, bench: &mut Workbench) -> Self {
        let tokens = Tokens::of(entry.trim_end_matches(';'));
        let words: Vec<&str> = tokens.code.iter().map(|token| token.text).collect();
        match words[..] {
            [name] | ["help", "(", name, ")"] if bench.has_variable(name) => Self::Code(entry),
            ["exit" | "quit"] | ["exit" | "quit" | "q", "(", ")"] => Self::Quit,
            ["help"] => Self::Help(""),
            ["?", ..] => Self::Help(entry[1..].trim()),
            ["help", "(", _, ")"] | ["help", "(", _, "::", _, ")"] if tokens.is_name(2) => {
                Self::Help(&entry[tokens.span(2..words.len() - 1)])
            }
            _ => Self::Code(entry),
        }
    }
}

impl Repl {
    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        let said = match command {
            Command::Code(code) => return console::answer(self.enter_code(code)?),
            Command::Load(path) => {
                let script = self.bench.borrow().study(&path.to_string_lossy())?;
                return console::answer(self.enter(&script)?);
            }
            Command::Quit => {
                self.is_over = true;
                return Ok(());
            }
            Command::Help("") => overview(),
            Command::Help(name) => self.bench.borrow_mut().help(name)?,
            Command::Vars => self.inventory(),
            Command::Open("") => self.open()?,
            Command::Open(code) => match self.enter_code(code)? {
                value if value.as_object::<Figure>().is_some() => self.open()?,
                value => format!("That is not a figure, but {}.", words::shorten(&value.brief())),
            },
            Command::Save(path) => self.save(&path)?,
            Command::Reset => {
                self.bench.borrow_mut().reset();
                *self = Self::around(self.bench.clone());
                "Everything is forgotten.".into()
            }
        };
        console::line(&text::safe(&said))
    }

    fn inventory(&self) -> String {
        let lines = self.bench.borrow_mut().inventory();
        let Some(width) = lines.iter().map(|(name, _)| name.len()).max() else {
            return "There are no variables yet; `let x = 1` makes one.".into();
        };
        let lines = lines.iter().map(|(name, held)| console::within_line(&format!("{name:width$}  {held}")));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn open(&self) -> Result<String> {
        let path = match &self.latest {
            Latest::Nothing => bail!("there is no figure yet; `:help plots` lists the functions that draw one"),
            Latest::Report(page) => page.clone(),
            Latest::Figure(figure) => {
                // The browser reads it later, so it stays.
                let folder = tempfile::Builder::new().prefix("availab-").tempdir();
                let path = folder
                    .map_err(|cause| Error::io("write to", &std::env::temp_dir(), &cause))?
                    .keep()
                    .join("figure.svg");
                figure.write(&path).map(|()| path)?
            }
        };
        let browser = std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty());
        browser
            .map_or_else(|| open::that_detached(&path), |browser| open::with_detached(&path, browser))
            .map_err(|cause| error!("cannot start a browser for {}: {cause}", path.display()))?;
        Ok(format!("Sent {} to the browser.", path.display()))
    }

    fn save(&mut self, path: &Path) -> Result<String> {
        let path = if path.extension().is_none() { path.with_extension("rhai") } else { path.into() };
        ensure!(!self.transcript.is_empty(), "there is nothing to save yet");
        ensure!(!path.exists() || self.saved.contains(&path), "{} exists already; name another file", path.display());
        let seed = self.bench.borrow().seed();
        let mut arguments = vec!["availab".into(), "run".into(), path.display().to_string()];
        arguments.extend([["--seed".into(), seed.to_string()]].into_iter().filter(|_| seed != 1).flatten());
        arguments.extend(self.settings.iter().flat_map(|(name, value)| ["--set".into(), format!("{name}={value}")]));
        let command = shlex::try_join(arguments.iter().map(String::as_str)).map_err(|cause| error!("{cause}"))?;

        let (script, warnings) =
            self.bench.borrow().script_of(&self.transcript, path.parent().unwrap_or(Path::new("")));
        let cautions: String = warnings.iter().map(|warning| format!("\nCaution: {warning}.")).collect();
        let header = textwrap::indent(&format!("To get the same numbers: {command}{cautions}"), "// ");
        crate::formats::write_bytes(&path, format!("{header}\n\n{script}").as_bytes())?;
        warnings.iter().for_each(|warning| console::warning(warning));
        self.saved.push(path.clone());
        Ok(format!("Wrote {}. To get the same numbers: {command}", path.display()))
    }
}

fn overview() -> String {
    let width = console::screen().width.min(96);
    let commands =
        COMMANDS.map(|(name, takes, does)| text::wrapped(does, &format!("{:14}", format!("{name} {takes}")), width));
    let topics: Vec<String> = help::topics().iter().map(|topic| topic.title.to_lowercase()).collect();
    format!("{}\n\n{}\n\n{ADVICE}", commands.join("\n"), text::wrapped(&topics.join("; "), "Topics: ", width))
}
