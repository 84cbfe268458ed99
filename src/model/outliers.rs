//! Hosts that fail more often than their peers.

use statrs::distribution::{Binomial, DiscreteCDF};

use crate::context::{Result, error};
use crate::data::{Column, Table, Unit};
use crate::trace::Trace;

#[derive(Debug)]
pub struct Screen {
    /// An uptime this short joins the outages around it. With `None`, not even one of no length does.
    pub relapse: Option<f64>,
    /// The attribute whose groups are peers.
    pub by: Option<String>,
    pub false_discoveries: f64,
}

/// If peers fail at one rate, a host's share of their failures is binomial in its share of their uptime.
pub fn outlier_hosts(trace: &Trace, screen: &Screen) -> Result<Table> {
    let hosts = trace.per_host()?;
    let logged = hosts.numbers("failures")?;
    let (failures, up) = match screen.relapse.map(|longest| trace.totals_without_relapses(longest)) {
        Some(totals) => {
            (totals.iter().map(|[failures, _]| *failures).collect(), totals.iter().map(|[_, up]| *up).collect())
        }
        None => (logged.clone(), hosts.numbers("up")?),
    };
    let peers = screen
        .by
        .as_ref()
        .map_or_else(|| Ok(vec![Vec::from_iter(0..hosts.len())]), |by| trace.groups_by(by).map(|(_, groups)| groups))?;

    // Each is a host, its expected failures and its p-value.
    let mut tested: Vec<(usize, f64, f64)> = Vec::new();
    for mut group in peers {
        group.retain(|&host| up[host] > 0.0);
        let [all_failures, all_up] = [&failures, &up].map(|values| group.iter().map(|&host| values[host]).sum::<f64>());
        for &host in group.iter().filter(|_| group.len() > 1) {
            let share = (up[host] / all_up).min(1.0);
            let counts = Binomial::new(share, all_failures as u64).map_err(|cause| error!("{cause}"))?;
            tested.push((
                host,
                share * all_failures,
                (failures[host] as u64).checked_sub(1).map_or(1.0, |fewer| counts.sf(fewer)),
            ));
        }
    }
    let ratio = |&(host, expected, _): &(usize, f64, f64)| failures[host] / expected;
    tested.sort_by(|a, b| a.2.total_cmp(&b.2).then(ratio(b).total_cmp(&ratio(a))));
    let q_values = adjusted(&tested.iter().map(|(.., p_value)| *p_value).collect::<Vec<_>>());
    tested.truncate(q_values.partition_point(|&q_value| q_value <= screen.false_discoveries));

    let positions: Vec<usize> = tested.iter().map(|(host, ..)| *host).collect();
    let named = Table::of([
        ("host", trace.host_names().pick(&positions)),
        ("failures", Column::Numbers(failures.pick(&positions).with_unit(Unit::Count))),
        ("relapses", Column::numbers(positions.iter().map(|&host| logged[host] - failures[host]), Unit::Count)),
        ("expected", Column::numbers(tested.iter().map(|(_, expected, _)| *expected), Unit::Plain)),
        ("ratio", Column::numbers(tested.iter().map(ratio), Unit::Plain)),
        ("p_value", Column::numbers(tested.iter().map(|(.., p_value)| *p_value), Unit::Plain)),
        ("q_value", Column::numbers(q_values[..tested.len()].iter().copied(), Unit::Plain)),
    ]);
    Ok(named)
}

/// Benjamini and Hochberg's (1995) adjustment of p-values that are in rising order.
fn adjusted(p_values: &[f64]) -> Vec<f64> {
    let mut least = 1.0_f64;
    let mut q_values = p_values.to_vec();
    for (rank, q_value) in q_values.iter_mut().enumerate().rev() {
        least = least.min(*q_value * p_values.len() as f64 / (rank + 1) as f64);
        *q_value = least;
    }
    q_values
}
