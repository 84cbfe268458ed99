//! `availab sweep`: a grid of runs, and one table of their results.

pub mod array;
mod axis;
mod folder;
mod gather;
mod page;
mod plan;
mod pool;
pub mod slurm;
mod summary;
pub mod worker;

use array::{Array, ArrayArguments};
use axis::Axis;
use clap::{Args, ValueHint, value_parser};
use folder::{RESULTS, SUMMARY, State, Sweep};
use gather::Gathered;
use page::Page;
use plan::Plan;
use summary::Summary;

use super::arguments::{Common, setting};
use super::console::{self, Console};
use super::study;
use crate::context::{Error, Result, ensure, error, words};
use crate::formats::csv_bytes;
use crate::report::stored::Recipe;
use crate::report::{PAGE, Report, html, text};
use crate::script::Script;

#[derive(Debug, Args)]
pub struct SweepArguments {
    /// A built-in study's name, or a file
    #[arg(value_hint = ValueHint::FilePath)]
    study: String,
    /// A parameter and its values, as in policy=random,billiard or n=1..=5 or load=0.5..=0.9:0.1; may be repeated
    #[arg(long, value_name = "NAME=VALUES", value_parser = setting, required_unless_present = "reps")]
    vary: Vec<(String, String)>,
    /// Runs at each point; replication r has the same seed at every point [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    reps: Option<u32>,
    /// Change a parameter in every run; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// A record to show in the report; may be repeated [default: the first few that vary]
    #[arg(long, value_name = "RECORD")]
    show: Vec<String>,
    /// Discard the runs that the folder holds, instead of resuming
    #[arg(long, conflicts_with = "shard")]
    restart: bool,
    #[command(flatten)]
    array: ArrayArguments,
    /// Do only share I of N, counted from 0 or from 1; the last shard to end writes the results
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "slurm")]
    shard: Option<(usize, usize)>,
}

/// Share N is share 0, so a scheduler may count either way.
fn shard(text: &str) -> std::result::Result<(usize, usize), String> {
    let parts =
        text.split_once('/').and_then(|(index, all)| index.parse::<usize>().ok().zip(all.parse::<usize>().ok()));
    let (index, all) =
        parts.filter(|&(index, all)| all > 0 && index <= all).ok_or("write it as I/N, with I at most N, as in 2/8")?;
    Ok((index % all, all))
}

pub fn run(arguments: &SweepArguments, common: &Common) -> Result<()> {
    slurm::check_options(&arguments.array.sbatch).map_err(|fault| fault.in_usage())?;
    let plan = plan_of(arguments, common.seed())?;
    let folder = common.out.clone().unwrap_or_else(|| plan.usual_folder());
    let (sweep, is_restarted) = Sweep::open(folder, plan, arguments.restart)?;
    let outcome = carry_out(&sweep, arguments, common, is_restarted).and_then(|()| conclude(&sweep, arguments, common));
    if outcome.as_ref().is_err_and(Error::is_cancelled) {
        let finished = sweep.states()?.into_iter().filter(|&state| state == State::Finished).count();
        let hint = if arguments.restart { ", without --restart," } else { "" };
        console::aside(&format!(
            "{finished} of {} are stored; the same command{hint} resumes.",
            words::count(sweep.plan.runs(), "run")
        ));
    }
    Ok(outcome?)
}

fn plan_of(arguments: &SweepArguments, seed: u64) -> Result<Plan> {
    let script = Script::study(&arguments.study)?;
    let mut session = Console::Silent.session(seed, Default::default());
    if !session.parses(script.text()) {
        session.run(&script)?;
    }
    let settings = study::typed(&arguments.settings);
    let declared = script.parameters().declared;
    let mut axes: Vec<Axis> = Vec::new();
    for (name, typed) in &arguments.vary {
        let default = declared.iter().find(|parameter| parameter.name == *name).map(|parameter| &parameter.default);
        let read = || {
            ensure!(name != "seed" || default.is_some(), "--reps N varies the seed");
            ensure!(!settings.contains_key(name), "it is also given by --set");
            ensure!(axes.iter().all(|axis| axis.name != *name), "it is varied twice; give all its values in one list");
            Axis::read(name, typed, default.map_or("", String::as_str))
        };
        axes.push(read().map_err(|fault| error!("--vary {name}: {fault}").in_usage())?);
    }
    study::check_names(&script, axes.iter().map(|axis| &axis.name).chain(settings.keys()))?;
    let recipe = Recipe { seed, settings, scripts: script.copies_with(script.imports()) };
    Plan::new(recipe, axes, arguments.reps.map_or(1, |reps| reps as usize)).map_err(|fault| fault.in_usage())
}

fn carry_out(sweep: &Sweep, arguments: &SweepArguments, common: &Common, is_restarted: bool) -> Result<()> {
    let plan = &sweep.plan;
    let array = arguments.array.slurm.then(|| Array::of(sweep, common.quiet)).transpose()?;
    array.iter().try_for_each(|array| array.settle_earlier_job(is_restarted))?;
    let states = sweep.states()?;
    let (share, shares) = arguments.shard.unwrap_or((0, 1));
    let runs: Vec<usize> = (share..plan.runs()).step_by(shares).filter(|&run| states[run] != State::Finished).collect();
    if !common.quiet {
        let finished = states.iter().filter(|&&state| state == State::Finished).count();
        let stored = if finished > 0 {
            format!("; {} stored already", words::grouped(&finished.to_string()))
        } else {
            String::new()
        };
        let own = arguments.shard.map(|_| format!("; {} left in this shard", runs.len())).unwrap_or_default();
        let [points, reps, all] = [(plan.points(), "point"), (plan.reps, "replication"), (plan.runs(), "run")]
            .map(|(count, noun)| words::count(count, noun));
        let axes: String =
            plan.axes.iter().map(|axis| format!("\n  {}: {}", axis.name, page::list_of(&axis.values))).collect();
        console::aside(&text::safe(&format!(
            "{points} × {reps} = {all}, in {}{stored}{own}{axes}",
            sweep.folder.display()
        )));
    }
    match array {
        _ if runs.is_empty() => Ok(()),
        Some(array) => array.run(runs, &arguments.array, common),
        None => pool::run(sweep, &runs, rayon::current_num_threads(), common.quiet).map(drop),
    }
}

fn conclude(sweep: &Sweep, arguments: &SweepArguments, common: &Common) -> Result<()> {
    let states = sweep.states()?;
    let (share, shares) = arguments.shard.unwrap_or((0, 1));
    let waiting = states.iter().filter(|&&state| state == State::Waiting).count();
    let failures = if waiting == 0 {
        write_outputs(sweep, &states, &arguments.show, common)?;
        states.iter().filter(|&&state| state == State::Failed).count()
    } else {
        let rest = words::count(waiting, "run");
        ensure!(
            arguments.shard.is_some(),
            "another process has taken {rest} out of the folder; the same command resumes"
        );
        if !common.quiet {
            console::aside(&format!("This shard has ended. The results wait for {rest} of other shards."));
        }
        states.iter().skip(share).step_by(shares).filter(|&&state| state == State::Failed).count()
    };
    ensure!(
        failures == 0,
        "{failures} of {} failed; the same command tries them again",
        words::count(states.len(), "run")
    );
    Ok(())
}

fn write_outputs(sweep: &Sweep, states: &[State], wanted: &[String], common: &Common) -> Result<()> {
    let gathered = Gathered::from(sweep, states)?;
    let summary = Summary::of(sweep, &gathered);
    let page = Page { sweep, gathered: &gathered, summary: &summary };
    let (chosen, mut cautions) = page.choose(wanted);
    cautions.extend(page.cautions());
    cautions.iter().for_each(|caution| console::warning(caution));
    let events = page.events(&chosen, &cautions)?;
    let report =
        Report { study: sweep.plan.study().into(), seed: sweep.plan.recipe.seed, is_for_paper: common.paper, events };
    let (html, mut files) = html::render(&report)?;
    files.push((PAGE.into(), html.into_bytes()));
    files.push((SUMMARY.into(), csv_bytes(&summary.table(sweep, &gathered)?)?));
    files.push((RESULTS.into(), csv_bytes(&gathered.table(sweep)?)?));
    sweep.replace_outputs(&files)?;

    let results = sweep.folder.join(RESULTS);
    if common.quiet {
        return console::line(&results.display().to_string());
    }
    if !chosen.is_empty() {
        console::line(&format!("\n{}", text::table(&page.overview(&chosen)?, 40, console::screen())))?;
    }
    console::conclusion(&report, &sweep.folder.join(PAGE), true)?;
    console::line(&format!("Results: {}", results.display()))
}
