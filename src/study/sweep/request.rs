//! From what a user asks for to a sweep's tables and report.

use std::path::PathBuf;

use super::array::{Array, ArrayOptions};
use super::axis::Axis;
use super::folder::{RESULTS, SUMMARY, State, Sweep};
use super::gather::Gathered;
use super::page::{self, Page};
use super::plan::Plan;
use super::summary::Summary;
use super::{pool, slurm};
use crate::context::{Error, Result, ensure, error, warnings, words};
use crate::data::Table;
use crate::formats::csv_bytes;
use crate::report::stored::Recipe;
use crate::report::{PAGE, Report, html, text};
use crate::script::{Environment, Script, Session, Setup, Workbench};
use crate::study::run::check_names;
use crate::study::{Listener, News, Settings};

#[derive(Debug)]
pub struct Request {
    pub study: String,
    /// Each parameter with its values, as typed.
    pub vary: Vec<(String, String)>,
    pub reps: usize,
    pub settings: Settings,
    /// The records that the report shows.
    pub show: Vec<String>,
    pub folder: Option<PathBuf>,
    pub restarts: bool,
    /// Only this share, of so many.
    pub shard: Option<(usize, usize)>,
    pub slurm: Option<ArrayOptions>,
    pub is_for_paper: bool,
}

#[derive(Debug)]
pub struct SweepResults {
    /// The tables and the report, unless they wait for other shards.
    pub written: Option<Written>,
    /// Set if some of the runs failed.
    pub failure: Option<Error>,
}

#[derive(Debug)]
pub struct Written {
    pub report: Report,
    pub overview: Option<Table>,
    pub page: PathBuf,
    pub table: PathBuf,
}

impl Workbench {
    /// Each run is a process of the `availab` command, so only that command can sweep.
    pub(crate) fn sweep(&self, request: &Request, tell: Listener) -> Result<SweepResults> {
        request.slurm.iter().try_for_each(|array| slurm::check_options(&array.sbatch)).map_err(Error::in_usage)?;
        let (sweep, is_restarted) = self.attempt(|| {
            let (plan, warnings) = warnings::collect(|| request.plan(self.seed()));
            warnings.iter().for_each(|warning| tell(News::Warning(warning)));
            let plan = plan?;
            Sweep::open(request.folder.clone().unwrap_or_else(|| plan.usual_folder()), plan, request.restarts)
        })?;
        let outcome = self.attempt(|| {
            request.carry_out(&sweep, is_restarted, &self.threads.environment, tell)?;
            request.conclude(&sweep, tell)
        });
        if outcome.as_ref().is_err_and(Error::is_cancelled) {
            let finished =
                self.attempt(|| sweep.states())?.into_iter().filter(|&state| state == State::Finished).count();
            let (all, hint) =
                (words::count(sweep.plan.runs(), "run"), if request.restarts { ", without --restart," } else { "" });
            tell(News::Notice(&format!("{finished} of {all} are stored; the same command{hint} resumes.")));
        }
        outcome
    }
}

impl Request {
    fn plan(&self, seed: u64) -> Result<Plan> {
        let script = Script::study(&self.study)?;
        let mut session = Session::new(Setup::silent(seed));
        if !session.parses(script.text()) {
            session.run(&script)?;
        }
        let declared = script.parameters().declared;
        let mut axes: Vec<Axis> = Vec::new();
        for (name, typed) in &self.vary {
            let default = declared.iter().find(|parameter| parameter.name == *name).map(|parameter| &parameter.default);
            let read = || {
                ensure!(name != "seed" || default.is_some(), "--reps N varies the seed");
                ensure!(!self.settings.contains_key(name), "it is also given by --set");
                ensure!(
                    axes.iter().all(|axis| axis.name != *name),
                    "it is varied twice; give all its values in one list"
                );
                Axis::read(name, typed, default.map_or("", String::as_str))
            };
            axes.push(read().map_err(|fault| fault.at(format!("--vary {name}")).in_usage())?);
        }
        check_names(&script, axes.iter().map(|axis| &axis.name).chain(self.settings.keys()))?;
        let recipe = Recipe {
            seed,
            settings: self.settings.clone(),
            scripts: script.copies_with(script.imports()),
            fail_if: Vec::new(),
        };
        Plan::new(recipe, axes, self.reps).map_err(Error::in_usage)
    }

    fn carry_out(&self, sweep: &Sweep, is_restarted: bool, environment: &Environment, tell: Listener) -> Result<()> {
        let array = self.slurm.as_ref().map(|_| Array::of(sweep, tell)).transpose()?;
        array.iter().try_for_each(|array| array.settle_earlier_job(is_restarted))?;
        let states = sweep.states()?;
        let (share, shares) = self.shard.unwrap_or((0, 1));
        let runs: Vec<usize> =
            (share..states.len()).step_by(shares).filter(|&run| states[run] != State::Finished).collect();
        tell(News::Remark(&self.announcement(sweep, &states, runs.len())));
        match array.zip(self.slurm.as_ref()) {
            _ if runs.is_empty() => Ok(()),
            Some((array, options)) => array.run(runs, options),
            None => pool::run(sweep, &runs, rayon::current_num_threads(), environment, tell).map(drop),
        }
    }

    fn announcement(&self, sweep: &Sweep, states: &[State], left: usize) -> String {
        let plan = &sweep.plan;
        let stored = match states.iter().filter(|&&state| state == State::Finished).count() {
            0 => String::new(),
            finished => format!("; {} stored already", words::grouped(&finished.to_string())),
        };
        let own = self.shard.map(|_| format!("; {left} left in this shard")).unwrap_or_default();
        let [points, reps, all] = [(plan.points(), "point"), (plan.reps, "replication"), (plan.runs(), "run")]
            .map(|(count, noun)| words::count(count, noun));
        let axes: String =
            plan.axes.iter().map(|axis| format!("\n  {}: {}", axis.name, page::list_of(&axis.values))).collect();
        text::safe(&format!("{points} × {reps} = {all}, in {}{stored}{own}{axes}", sweep.folder.display()))
    }

    fn conclude(&self, sweep: &Sweep, tell: Listener) -> Result<SweepResults> {
        let states = sweep.states()?;
        let waiting = states.iter().filter(|&&state| state == State::Waiting).count();
        let (written, (share, shares)) = if waiting == 0 {
            (Some(self.write_outputs(sweep, &states, tell)?), (0, 1))
        } else {
            let rest = words::count(waiting, "run");
            let is_taken = || error!("another process has taken {rest} out of the folder; the same command resumes");
            let shard = self.shard.ok_or_else(is_taken)?;
            tell(News::Remark(&format!("This shard has ended. The results wait for {rest} of other shards.")));
            (None, shard)
        };
        let failures = states.iter().skip(share).step_by(shares).filter(|&&state| state == State::Failed).count();
        let all = words::count(states.len(), "run");
        let failure =
            (failures > 0).then(|| error!(Script, "{failures} of {all} failed; the same command tries them again"));
        Ok(SweepResults { written, failure })
    }

    fn write_outputs(&self, sweep: &Sweep, states: &[State], tell: Listener) -> Result<Written> {
        let gathered = Gathered::from(sweep, states)?;
        let summary = Summary::of(sweep, &gathered);
        let page = Page { sweep, gathered: &gathered, summary: &summary };
        let (chosen, mut cautions) = page.choose(&self.show);
        cautions.extend(page.cautions());
        cautions.iter().for_each(|caution| tell(News::Warning(caution)));
        let (study, events) = (sweep.plan.study().into(), page.events(&chosen, &cautions)?);
        let report = Report { study, seed: sweep.plan.recipe.seed, is_for_paper: self.is_for_paper, events };
        let (html, mut files) = html::render(&report)?;
        files.push((PAGE.into(), html.into_bytes()));
        files.push((SUMMARY.into(), csv_bytes(&summary.table(sweep, &gathered)?)?));
        files.push((RESULTS.into(), csv_bytes(&gathered.table(sweep)?)?));
        sweep.replace_outputs(&files)?;
        let overview = (!chosen.is_empty()).then(|| page.overview(&chosen)).transpose()?;
        Ok(Written { report, overview, page: sweep.folder.join(PAGE), table: sweep.folder.join(RESULTS) })
    }
}
