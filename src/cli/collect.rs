//! The commands that record live measurements.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::console::{self, Console};
use crate::collect::{Monitor, News, Target};
use crate::context::{Error, Result, words};
use crate::data::readable;
use crate::report::Event;

#[derive(Debug, Args)]
pub struct MonitorArguments {
    /// The CSV file to append to
    file: PathBuf,
    /// Each node exporter: http://HOST:9100/metrics, HOST:PORT, or HOST for port 9100
    #[arg(required = true, value_name = "URL")]
    targets: Vec<Target>,
    /// The time between rounds
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = period)]
    every: Duration,
    /// How long to go on, or "ever"
    #[arg(long = "for", value_name = "TIME", default_value = "30m", value_parser = length)]
    length: Length,
}

#[derive(Debug, Clone, Copy)]
struct Length(Option<Duration>);

impl Length {
    fn phrase(self) -> String {
        self.0
            .map_or("until it is stopped".into(), |length| format!("for {}", readable::duration(length.as_secs_f64())))
    }
}

fn duration(text: &str) -> std::result::Result<Duration, String> {
    const LONGEST: f64 = 10.0 * crate::data::YEAR;
    let of_span = |span: jiff::Span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok();
    let seconds = text.parse().ok().or_else(|| text.parse().ok().and_then(of_span).map(|length| length.as_secs_f64()));
    let seconds = seconds.filter(|&seconds: &f64| seconds > 0.0 && seconds < LONGEST);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "write a length of time such as 15s, 30m, 2h or 7d".into())
}

fn period(text: &str) -> std::result::Result<Duration, String> {
    let period = Duration::from_millis(duration(text)?.as_secs_f64().mul_add(1e3, 0.5) as u64);
    if period.as_millis() >= 100 { Ok(period) } else { Err("it must be at least 100ms".into()) }
}

fn length(text: &str) -> std::result::Result<Length, String> {
    if ["ever", "forever"].contains(&text) {
        Ok(Length(None))
    } else {
        duration(text).map(|length| Length(Some(length)))
    }
}

pub fn monitor(MonitorArguments { file, targets, every, length }: MonitorArguments, quiet: bool) -> Result<()> {
    let monitor = Monitor { file, targets, every, length: length.0 };
    let (nodes, file) = (monitor.targets.len(), monitor.file.display());
    let remark = |text: String| if quiet { Console::Warnings } else { Console::Aside }.event(&Event::Print(text));
    let (mut rounds, mut lost_probes) = (0, 0);
    let outcome = monitor.run(&mut |news| match news {
        News::Started => remark(format!(
            "Polling {} every {} {}; Ctrl-C stops, and keeps what was recorded.",
            words::count(nodes, "node"),
            readable::duration(every.as_secs_f64()),
            length.phrase()
        )),
        News::Lost { host, why } => {
            Console::Warnings.event(&Event::Warning(format!("losing the probes of {host}: {why}")))
        }
        News::Back { host } => remark(format!("{host} answers again.")),
        News::Recorded { lost } => (rounds, lost_probes) = (rounds + 1, lost_probes + lost),
    });
    if matches!(outcome, Ok(()) | Err(Error::Interrupted)) {
        let (rounds, probes) = (words::count(rounds, "round"), words::count(rounds * nodes, "probe"));
        console::line(&format!("Appended {rounds} to {file}; {lost_probes} of {probes} lost."))?;
    }
    outcome
}
