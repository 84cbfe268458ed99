//! Tables whose true slopes are known, for `linear_model` and for the standard errors of `minimize`.

/// The kinds of table. With `spread` above 0, the rows of a host share an effect of that standard deviation. The
/// statements that are `not_promised` there are measured to show what ignoring that costs. A kind's `seed` is its place
/// in the list, so new kinds go at the end.
fn kinds() {
    let as_independent = ["linear_model", "minimize"];
    let listed = [
        #{ name: "independent rows", sizes: vector(0..40) * 0 + 10, spread: 0, not_promised: [] },
        #{ name: "40 hosts that differ", sizes: vector(0..40) * 0 + 10, spread: 1, not_promised: as_independent },
        #{ name: "40 uneven hosts", sizes: round(logspace(2, 40, 40)), spread: 1, not_promised: as_independent },
        #{ name: "8 hosts that differ", sizes: vector(0..8) * 0 + 50, spread: 1, not_promised: as_independent },
    ];
    listed.map(|kind, place| kind + #{ seed: place + 1 })
}

/// Whether each confidence interval holds the slope of a term that is constant within a host.
fn statements(kind) {
    let hosts = kind.sizes.len();
    let host = concat(map(0..hosts, |i| vector(0..kind.sizes[i].to_int()) * 0 + i));
    let x = normal(0, 1).sample(hosts)[host];
    let y = 2 * x + kind.spread * normal(0, 1).sample(hosts)[host] + normal(0, 1).sample(host.len());
    let rows = table(#{ host: host, x: x, y: y });
    let holds = |cluster| {
        let slope = quietly(|| linear_model(rows, #{ response: "y", terms: ["x"], cluster: cluster })).coefficients[1];
        slope.low <= 2 && 2 <= slope.high
    };
    let negative_log_likelihood = |p| {
        y.len() * ln(p.sd) + sum((y - p.intercept - p.slope * x) ** 2) / (2 * p.sd ** 2)
    };
    let start = #{ intercept: 0, slope: 1, sd: 3 };
    let found = minimize(negative_log_likelihood, start, #{ low: #{ sd: 0 }, std_errors: true });
    #{
        linear_model: holds.call(()), "linear_model by cluster": holds.call("host"),
        minimize: abs(found.at.slope - 2) <= 1.96 * found.std_errors.slope,
    }
}
