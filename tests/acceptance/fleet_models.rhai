// The fleet model on real logs: each lies among its synthetic traces, and the forecasts beat two simpler ones.

import "expect" as expect;
import "std/fleet" as fleet;

let data = param("data", "", "The folder of real traces");

let gpus = read_trace(`${data}/gpu-cluster`, #{ layout: "faults", unit: "d", cause: "fault_type.Class", fleet: 400 });
let logs = [["the GPU cluster", gpus]];
let rows = quietly(|| read_table(`${data}/lanl/failures.csv`));
let reading = #{
    layout: "outages", host: "nodenumz", start: "Prob Started", end: "Prob Fixed",
    cause: ["Facilities", "Hardware", "Human Error", "Network", "Undetermined", "Software"],
};
for system in [[18, 1024], [19, 1024], [20, 512]] {
    let t = quietly(|| trace(rows[rows.System == system[0]], reading + #{ fleet: system[1] }));
    logs.push([`LANL system ${system[0]}`, t]);
}

// The failures per 1,000 node-days by the time since a repair, counted from the log.
let bare = #{ frailty: false, lemons: false, trend: false, fluctuation: false, shocks: false };
let rates = fit_fleet(gpus, bare + #{ steps: [days(1), days(7), days(30)] }).estimates.estimate;
for (counted, i) in [276, 20.5, 8.6, 3.1, 2.5] { expect::near(`rate ${i}`, rates[i], counted, 0.02 * counted) }

for log in logs {
    let t = log[1];
    let measures = fleet::check(fit_fleet(t), t, #{ relapse: days(1), within: minutes(5) });
    show(measures, #{ title: log[0] });
    for row in measures { expect::check(`${row.measure} of ${log[0]}`, row.trace, row.low, row.high) }

    let weeks = fleet::backtest(t);
    for rival in ["constant", "own_rate"] {
        expect::check(`gain over ${rival} on ${log[0]}`, sum(weeks.model - weeks[rival]), 0, infinity());
    }
    let held = (weeks.low <= weeks.failures) & (weeks.failures <= weeks.high);
    expect::check(`share of ${weeks.len()} weeks within their interval on ${log[0]}`, mean(held), 0.9, 1);
}
