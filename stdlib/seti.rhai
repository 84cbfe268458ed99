//! The host models and workload of Javadi, Kondo, Vincent and Anderson's study of SETI@home. Times are in seconds.

// Table 4 prints rates per hour, and one row of weights that sums to 1.001.
private fn phases(weights, rates) {
    hyper_exp(weights, hours(1) / vector(rates))
}

/// The paper's six clusters of hosts, as `simulate_broker` takes them. Each has the distributions of uptime and
/// downtime from Table 4, and the mean number of nodes from Table 5.
/// Example: seti::clusters()[0]
fn clusters() {
    let hour = hours(1);
    [
        #{ nodes: 622, up: gamma(0.289, 311.711 * hour), down: phases([0.141, 0.683, 0.176], [0.008, 37.816, 1.013]) },
        #{ nodes: 1211, up: gamma(0.340, 152.216 * hour), down: phases([0.142, 0.660, 0.198], [0.013, 30.636, 0.777]) },
        #{ nodes: 4491, up: weibull(0.431, 1.682 * hour), down: phases([0.398, 0.305, 0.298], [0.031, 11.566, 1.322]) },
        #{ nodes: 70, up: gamma(0.357, 371.622 * hour), down: phases([0.106, 0.743, 0.151], [0.009, 45.241, 0.961]) },
        #{ nodes: 906, up: gamma(0.342, 89.223 * hour), down: phases([0.179, 0.566, 0.255], [0.016, 27.587, 0.536]) },
        #{ nodes: 774, up: gamma(0.357, 43.652 * hour), down: phases([0.338, 0.390, 0.272], [0.029, 30.121, 1.069]) },
    ]
}

/// How many of the 35,686 hosts that passed the paper's tests fell into each cluster.
/// Example: seti::host_counts()
fn host_counts() {
    vector([1516, 3863, 23494, 137, 3328, 3348])
}

/// The mean number of cycles in a host's life, for each cluster. A cycle is one uptime and one downtime. The life is as
/// long as it must be to give Table 5's mean number of nodes over the trace's 641 days.
/// Example: seti::mean_cycles()
fn mean_cycles() {
    let counts = host_counts();
    vector(clusters().map(|c, i| days(641) * c.nodes / counts[i] / (c.up.mean() + c.down.mean())))
}

/// A synthetic trace of about `hosts` independent hosts, drawn from the six clusters in the paper's proportions. Each
/// host has at least 30 uptimes and downtimes. The attribute `planted` is its true cluster, from 1 to 6.
/// Example: seti::random_hosts(50).summary().availability
fn random_hosts(hosts) {
    planted("random", hosts, |cycles| #{})
}

/// A synthetic trace like that of `random_hosts`, in which a share `not_random` of the hosts are not random. The
/// attribute `kind` describes a host's uptimes: "random", "trend" (they grow tenfold over its life), "persistent"
/// (autocorrelated) or "periodic" (a cycle of seven). The attributes `venue`, `time_zone` and `gflops` are drawn
/// independently of everything else.
/// Example: seti::population(50, 0.2).summary(#{ by: "kind" }).select(["kind", "hosts"])
fn population(hosts, not_random) {
    population(hosts, not_random, 0)
}

/// The same, but a share `long_lived` of all the hosts are of the kind "long trend". These have a trend and 3.8 times
/// as many cycles, and `not_random` applies to the other hosts. With 230,000 hosts and a share of 0.76, the trace is as
/// large as the paper's, and about as many of its hosts are random.
/// Example: seti::population(50, 0.2, 0.76).summary().failures
fn population(all, not_random, long_lived) {
    if long_lived < 0 || long_lived >= 1 { throw `long_lived must be from 0 to below 1, not ${long_lived}` }
    let hosts = all * (1 - long_lived);
    let trend = |cycles| #{ cycles: round(cycles), pattern: logspace(1, 10, round(cycles)) };
    let others = hosts * not_random / 3;
    let week = exp(cos(2 * PI() * vector(0..7) / 7));
    let kinds = [random_hosts(hosts * (1 - not_random))];
    if others > 0 {
        kinds += [
            planted("trend", others, trend),
            planted("persistent", others, |cycles| #{ persistence: 0.6 }),
            planted("periodic", others, |cycles| #{ pattern: week }),
        ];
    }
    if long_lived > 0 { kinds.push(planted("long trend", all * long_lived, |cycles| trend.call(3.8 * cycles))) }
    let t = join_traces(kinds);
    let n = t.hosts.len();
    let zones = [
        "Central Europe", "Eastern North America", "Central North America", "Western Europe", "Western North America",
        "Eastern Asia",
    ];
    t.add_attribute("venue", draw_names(["home", "work", "school"], [14292, 3211, 434], n))
        .add_attribute("time_zone", draw_names(zones, [11368, 6359, 3615, 3039, 2726, 1451], n))
        .add_attribute("gflops", truncated(normal(2, 0.6), 0.2, infinity()).sample(n))
}

private fn planted(kind, hosts, extra_options) {
    let shares = host_counts() / sum(host_counts());
    let cycles = mean_cycles();
    join_traces(clusters().map(|c, i| {
        let life = truncated(exponential(cycles[i] - 30), 30, infinity());
        let count = max(1, round(hosts * shares[i]));
        let options = #{ name: `${kind}-${i + 1}`, hosts: count, up: c.up, down: c.down, cycles: life };
        let generated = generate_trace(options + extra_options.call(cycles[i]));
        generated.add_attribute("kind", kind).add_attribute("planted", i + 1)
    }))
}

private fn draw_names(names, counts, n) {
    let indices = mixture(vector(counts) / sum(counts), map(0..names.len(), |i| constant(i)));
    table(#{ name: names })[indices.sample(n)].name
}

/// The jobs of the paper's Table 6, as options for `simulate_broker`. They arrive at a rate of `per_hour`. Run times
/// follow a normal distribution with this `mean` and standard deviation `sd`, in seconds. Negative times are drawn
/// again, and the distribution is rescaled to keep its mean.
/// Example: seti::workload(1.65, hours(2.1), hours(1.4))
fn workload(per_hour, mean, sd) {
    let gaps = weibull(1.5, 1);
    let positive = truncated(normal(mean, sd), 0, infinity());
    #{
        arrivals: gaps * (hours(1) / per_hour / gaps.mean()),
        tasks: gamma(5, 200),
        runtime: positive * (mean / positive.mean()),
    }
}
