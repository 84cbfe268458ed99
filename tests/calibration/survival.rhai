//! Fleets whose true hazard ratios and curves are known, for `cox`, `aft` and the curves of a trace's failures.

/// The kinds of fleet. Each host's rate is multiplied by a gamma frailty of mean 1 and this `variance`, and an average
/// host fails `failures` times in the window. A kind's `seed` is its place in the list, so new kinds go at the end.
fn kinds() {
    let listed = [
        #{ name: "200 equal hosts", hosts: 200, racks: 10, variance: 0, failures: 2 },
        #{ name: "200 frail hosts", hosts: 200, racks: 10, variance: 1, failures: 2 },
        #{ name: "200 frail hosts in 40 racks", hosts: 200, racks: 40, variance: 1, failures: 2 },
        #{ name: "200 frail hosts, 60 failures", hosts: 200, racks: 10, variance: 1, failures: 0.3 },
        #{ name: "200 very frail hosts", hosts: 200, racks: 4, variance: 3, failures: 2 },
        #{ name: "40 frail hosts", hosts: 40, racks: 4, variance: 1, failures: 5 },
        #{ name: "12 frail hosts", hosts: 12, racks: 2, variance: 0.5, failures: 10 },
    ];
    listed.map(|kind, place| kind + #{
        seed: place + 1, not_promised: if kind.variance > 0 { ["cox, no cluster"] } else { [] },
    })
}

/// The true values of the curves. Those over the length of an uptime are what a very large fleet gives.
fn truth_of(kind) {
    let hosts = (100000 / kind.failures).to_int();
    let large = replicate(1, |seed| draw(kind + #{ hosts: hosts }), #{ seed: 2000 + kind.seed })[0];
    #{
        incidence: large.cumulative_incidence("disk").at(age()), survival: kaplan_meier(large.uptimes()).sf(age()),
        mean: kind.failures / 2,
    }
}

/// Whether each confidence interval holds the truth, and whether each test accepts a true hypothesis. Neither the rack
/// nor the load has any effect on the uptimes of the fleet.
fn statements(kind, truth) {
    let t = draw(kind);
    let d = t.uptime_table();
    let host = vector(d.host.map(|name| parse_int(name.sub_string(1))));
    d = d.add_column("rack", host % kind.racks).add_column("load", normal(0, 1).sample(kind.hosts)[host]);
    let options = #{ time: "length", event: "failed", terms: ["rack", "load"], factors: "rack", cluster: "host" };
    let of_load = options + #{ terms: "load", factors: () };
    quietly(|| {
        let fitted = cox(d, options);
        let racks = fitted.coefficients.head(kind.racks - 1);
        racks = racks[racks.se > 0];
        let by_load = cox(d, of_load);
        let finite = if racks.len() == kind.racks - 1 { fitted } else { by_load };
        #{
            "cox, no cluster": holds(cox(d, of_load + #{ cluster: () }).coefficients[0], 1),
            "cox, load": holds(fitted.coefficients[-1], 1),
            "cox, each rack": if racks.len() > 0 { mean((racks.low <= 1) & (1 <= racks.high)) },
            "cox, ratio of 0.5": of_real_effect(d, host),
            "test of racks": accepts(fitted.terms[0]),
            proportionality: accepts(finite.proportionality_test()),
            "aft, load": holds(aft(d, "weibull", options).coefficients[-1], 1),
            "predicted curve": within(by_load.predict(#{ load: 0 }).ci(age()), truth.survival),
            incidence: within(t.cumulative_incidence("disk").ci(age()), truth.incidence),
            "mean cumulative": within(t.mean_cumulative().ci(span() / 2), truth.mean),
        }
    })
}

/// Over the calendar, a factor on a host's rate is its hazard ratio, whatever its frailty. The odd hosts lose half of
/// their failures, which gives them a ratio of one half.
private fn of_real_effect(d, host) {
    let is_odd = host % 2 == 1;
    let kept = d.failed & (!is_odd | (uniform(0, 1).sample(d.len()) < 0.5));
    let options = #{ time: "end", entry: "start", event: "kept", terms: "odd", cluster: "host" };
    holds(cox(d.add_column("odd", is_odd).add_column("kept", kept), options).coefficients[0], 0.5)
}

private fn span() { 1e9 }

private fn age() { span() / 5 }

/// Each host fails as a Poisson process and is back at once. A third of the failures are of the disk.
private fn draw(kind) {
    let frailty = if kind.variance == 0 { constant(1) } else { gamma(1 / kind.variance, kind.variance) };
    let rates = kind.failures * frailty.sample(kind.hosts);
    let hosts = vector(0..kind.hosts);
    let times = rates * 0;
    let parts = [];
    while hosts.len() > 0 {
        times += span() * exponential(1).sample(hosts.len()) / rates;
        let inside = times < span();
        hosts = hosts[inside];
        rates = rates[inside];
        times = times[inside];
        parts.push(table(#{ host: hosts, start: times, end: times + 1 }));
    }
    let rows = concat(parts);
    let name = |host| `h${host.to_int()}`;
    rows = rows.add_column("host", map(rows.host, name))
        .add_column("cause", map(uniform(0, 3).sample(rows.len()), |u| if u < 1 { "disk" } else { "other" }));
    let fleet = map(0..kind.hosts, name);
    quietly(|| trace(rows, #{ layout: "outages", cause: "cause", from: 0, to: span(), fleet: fleet }))
}

private fn holds(coefficient, truth) {
    if coefficient.low != () { within([coefficient.low, coefficient.high], truth) }
}

private fn within(ci, truth) {
    ci[0] <= truth && truth <= ci[1]
}

private fn accepts(test) {
    if test.p_value != () { test.p_value > 0.05 }
}
