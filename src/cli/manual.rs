//! The commands that teach: `doc`, `new`, `completions` and a study's `--help`.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::arguments::{Arguments, DocArguments};
use super::console;
use crate::context::{Error, Result, ensure, error, words};
use crate::data::Value;
use crate::formats::{drafts, write_bytes};
use crate::report::text::{self, Screen};
use crate::report::{Event, Shown};
use crate::script::embedded::{EXAMPLES, STDLIB, STUDIES};
use crate::script::{Workbench, help};

pub fn doc(arguments: &DocArguments) -> Result<()> {
    console::line(&match &arguments.name {
        Some(name) => help::about(name, &[])?,
        None if arguments.markdown => reference()?,
        None if arguments.definitions => help::definitions(),
        None => help::index(),
    })
}

/// Examples read and write files, so they run in a folder of their own.
fn reference() -> Result<String> {
    let scratch = drafts::scratch_folder()?;
    write_examples(&scratch.path().join("examples"))?;
    help::markdown(|example| output_of(example, scratch.path()))
}

fn output_of(example: &str, folder: &Path) -> Result<String> {
    let (teller, heard) = std::sync::mpsc::channel();
    let mut bench =
        Workbench::builder().folder(folder).on_event(move |event| drop(teller.send(event.clone()))).build()?;
    let value = console::unitless(bench.eval(example)?);
    let mut events: Vec<Event> = heard.try_iter().collect();
    events.extend((!matches!(value, Value::Missing)).then(|| Event::Show(Shown::bare(value))));
    Ok(events.iter().filter_map(|event| text::logged(event, Screen::plain(100))).collect::<Vec<_>>().join("\n"))
}

pub fn new(study: &str, place: Option<PathBuf>) -> Result<()> {
    if study == "examples" {
        let folder = place.unwrap_or_else(|| study.into());
        write_examples(&folder)?;
        return console::line(&format!("Wrote the example scripts and their made-up data to {}.", folder.display()));
    }
    let unknown =
        || error!("{}", words::unknown("built-in study", study, STUDIES.names().chain(["examples"]))).in_usage();
    let text = STUDIES.text(study).ok_or_else(unknown)?;
    let file = place.unwrap_or_else(|| format!("{study}.rhai").into());
    let (script, modules) = copy_of(study, text, &file);
    refuse_existing(&file)?;
    modules.iter().try_for_each(|(path, _)| refuse_existing(path))?;
    let name = file.display().to_string();
    let quoted = shlex::try_quote(&name).unwrap_or_default();
    let Some(folder) = modules.first().and_then(|(path, _)| path.parent()) else {
        write_bytes(&file, script.as_bytes())?;
        return console::line(&format!("Wrote {name}. Edit it, then run it with `availab run {quoted}`."));
    };
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("make", folder, &cause))?;
    modules.iter().try_for_each(|(path, text)| write_bytes(path, text.as_bytes()))?;
    write_bytes(&file, script.as_bytes())?;
    console::line(&format!(
        "Wrote {name}, which lists the parameters and the steps, and the folder {}, whose method.rhai has a function \
         for each step. Edit either, then run the study with `availab run {quoted}`.",
        folder.display()
    ))
}

/// A study's text, changed to import copies of its own modules, and those copies with their places. They go in a
/// folder named after the file.
fn copy_of(study: &str, text: &str, file: &Path) -> (String, Vec<(PathBuf, &'static str)>) {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // The folder cannot have the file's own name, and an import that starts with `std/` is built in.
    let folder = if file.extension().is_none() || stem == "std" { format!("{stem}-modules") } else { stem.into() };
    let (mut script, mut modules) = (text.to_owned(), Vec::new());
    for name in STDLIB.nested_names() {
        let Some(module) = name.strip_prefix(study).and_then(|rest| rest.strip_prefix('/')) else { continue };
        let import = serde_json::Value::from(format!("{folder}/{module}")).to_string();
        script = script.replace(&format!("\"std/{name}\""), &import);
        let place = file.with_file_name(&folder).join(format!("{module}.rhai"));
        modules.extend(STDLIB.text(name).map(|text| (place, text)));
    }
    (script, modules)
}

fn refuse_existing(file: &Path) -> Result<()> {
    ensure!(!file.exists(), "{} exists already; name another place", file.display());
    Ok(())
}

fn write_examples(folder: &Path) -> Result<()> {
    EXAMPLES.files().try_for_each(|(name, _)| refuse_existing(&folder.join(name)))?;
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("make", folder, &cause))?;
    EXAMPLES.files().try_for_each(|(name, bytes)| write_bytes(&folder.join(name), bytes))
}

pub fn completions(shell: Shell) -> Result<()> {
    let suggesting = |id: &'static str, names: Vec<&'static str>| {
        move |command: clap::Command| {
            command.mut_args(|argument| {
                if argument.get_id() == id {
                    argument.value_parser(PossibleValuesParser::new(&names))
                } else {
                    argument
                }
            })
        }
    };
    let functions = help::built_in().map(help::Entry::own_name).collect::<std::collections::BTreeSet<_>>();
    let mut command = Arguments::command()
        .mut_subcommand("new", suggesting("study", STUDIES.names().chain(["examples"]).collect()))
        .mut_subcommand("doc", suggesting("name", functions.into_iter().collect()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "availab", &mut script);
    console::line(String::from_utf8_lossy(&script).trim_end())
}

/// The help of `run`: its flags and the built-in studies, or one study's parameters.
pub fn run_help(bench: &Workbench, study: Option<&str>) -> Result<()> {
    let width = console::screen().width.min(110);
    let Some(study) = study else {
        let mut command = Arguments::command();
        command.build();
        let flags = command.find_subcommand_mut("run").map(|run| run.render_help().to_string()).unwrap_or_default();
        let introduced = |name| {
            Ok(text::wrapped(
                bench.study(name)?.introduction().split_inclusive(". ").next().unwrap_or_default().trim_end(),
                &format!("  {name:11}"),
                width,
            ))
        };
        let studies = STUDIES.names().map(introduced).collect::<Result<Vec<_>>>()?;
        return console::line(&format!("{flags}\nBuilt-in studies:\n{}", studies.join("\n")));
    };
    let script = bench.study(study)?;
    let parameters = script.parameters();
    let listed = parameters.declared.iter().map(|parameter| {
        let assignment = text::safe(&format!("  {} = {}", parameter.name, parameter.default));
        let limits =
            if parameter.limits.is_empty() { String::new() } else { format!(" ({})", parameter.limits.join(", ")) };
        format!("\n{assignment}\n{}", text::wrapped(&format!("{}{limits}", parameter.description), "      ", width))
    });
    let heading =
        if parameters.declared.is_empty() { "It declares no parameters." } else { "Parameters, with their defaults:" };
    let parts = [
        text::wrapped(&script.introduction(), "", width),
        format!("Usage: availab run {} [--set NAME=VALUE]...", shlex::try_quote(study).unwrap_or_default()),
        [heading.to_owned()].into_iter().chain(listed).collect(),
        if parameters.are_all_known { "" } else { "Its imports or computed names may add more." }.into(),
        "`availab run --help` lists the flags.".into(),
    ];
    console::line(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"))
}
