//! OpenDC's failure traces. Its simulator waits a row's interval, stops that share of the hosts for the
//! duration, and only then reads the next row. So rows cannot overlap, and they name no hosts.

use std::path::Path;

use crate::context::{Result, ensure, warn, words};
use crate::data::{Column, Table, Unit};
use crate::formats::files::atomic::extension;
use crate::formats::tables::write::parquet;
use crate::formats::traces::preset::{Preset, Writer};
use crate::trace::{State, Trace};

pub const FORMAT: Preset = Preset {
    name: "opendc",
    reader: None,
    writer: Some(Writer { ending: None, write: |trace, path| write(trace, path).map(|()| None) }),
};

/// A row for each stretch in which the same number of hosts, above 0, is down.
fn write(trace: &Trace, path: &Path) -> Result<()> {
    ensure!(extension(path) == "parquet", "for OpenDC, the name {} must end in .parquet", path.display());
    let milliseconds = |time: f64| ((time - trace.window().from) * 1e3).round() as i64;
    let outages =
        trace.hosts().iter().flat_map(|host| host.intervals()).filter(|interval| interval.state == State::Down);
    let mut changes: Vec<(i64, i64)> =
        outages.flat_map(|outage| [(milliseconds(outage.start), 1), (milliseconds(outage.end), -1)]).collect();
    changes.sort_unstable();

    let mut stretches: Vec<[i64; 3]> = Vec::new();
    let (mut down, mut since) = (0, 0);
    for simultaneous in changes.chunk_by(|a, b| a.0 == b.0) {
        let (time, change) = (simultaneous[0].0, simultaneous.iter().map(|(_, change)| change).sum::<i64>());
        if change != 0 {
            stretches.extend((down > 0).then_some([since, time, down]));
            (down, since) = (down + change, time);
        }
    }
    let stops: i64 = stretches.iter().map(|[.., down]| down).sum();
    // OpenDC starts over after the last row, and takes no row without a victim. One of no length keeps the quiet time.
    let end = milliseconds(trace.window().to);
    let ends_quietly = stretches.last().is_some_and(|[_, last, _]| *last < end);
    stretches.extend(ends_quietly.then_some([end, end, 1]));
    let previous_ends = [0].into_iter().chain(stretches.iter().map(|[_, end, _]| *end));
    let table = Table::of([
        (
            "failure_interval",
            Column::numbers(
                stretches.iter().zip(previous_ends).map(|([start, ..], end)| (start - end) as f64),
                Unit::Integer,
            ),
        ),
        (
            "failure_duration",
            Column::numbers(stretches.iter().map(|[start, end, _]| (end - start) as f64), Unit::Integer),
        ),
        (
            "failure_intensity",
            Column::numbers(stretches.iter().map(|[.., down]| *down as f64 / trace.hosts().len() as f64), Unit::Plain),
        ),
    ]);
    parquet([table].into_iter(), true, path)?;
    let closing = if ends_quietly {
        ". A last row stops one host for no time, so that a replay that repeats keeps the quiet time at the end"
    } else {
        ""
    };
    warn(format!(
        "the layout \"opendc\" keeps only the share of hosts down at each time. OpenDC picks its victims anew for \
         each row, so it will stop a host {2} times for the trace's {1} on {0}{closing}",
        words::count(trace.hosts().len(), "host"),
        words::count(changes.len() / 2, "outage"),
        words::grouped(&stops.to_string())
    ));
    Ok(())
}
