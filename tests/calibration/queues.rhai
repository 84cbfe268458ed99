//! Runs of `simulate_broker` whose mean completion time is known, mostly from queueing theory.

/// The kinds of run: the `options` of the broker, and the true `mean`, which is `()` if the queue is unstable.
/// A kind's `seed` is its place in the list, so new kinds go at the end.
fn kinds() {
    let heavy_tailed = lognormal(ln(5) - 2, 2);
    let listed = [
        steady_node("load 0.5", 0.5, 2000),
        steady_node("load 0.9", 0.9, 2000),
        steady_node("load 0.9", 0.9, 20000),
        steady_node("load 0.9", 0.9, 100000),
        steady_node("load 0.98", 0.98, 20000),
        steady_node("load 1.02", 1.02, 20000),
        failing_node("exponential repairs", exponential(5), 20000),
        failing_node("uneven repairs", lognormal(ln(5) - 0.5, 1), 100000),
        failing_node("heavy-tailed repairs", heavy_tailed, 20000),
        replayed_nodes(2000),
        replayed_nodes(20000),
        replayed_nodes(100000),
        volatile_nodes("tasks that migrate", #{ after_outage: "migrate", detect: 600, every: 1800, cost: 60 }),
        volatile_nodes("tasks with copies", #{ replicas: 2, pick: "longest_up" }),
    ];
    listed.map(|kind, place| kind + #{ seed: place + 1 })
}

/// Whether one run's `stable` is wrong, and whether its confidence interval holds the true mean.
fn statements(kind) {
    let run = quietly(|| simulate_broker(kind.options));
    let found = #{ "stable is wrong": (run.stable != (kind.mean != ())) };
    if kind.mean != () {
        found["mean time"] = if !run.too_short { run.ci[0] <= kind.mean && kind.mean <= run.ci[1] };
    }
    found
}

// An M/M/1 queue.
private fn steady_node(name, load, jobs) {
    one_node(name, #{ nodes: 1 }, load, jobs) + #{ mean: if load < 1 { 1 / (1 - load) } }
}

// An M/G/1 queue whose server also fails while idle, and resumes its task (Avi-Itzhak and Naor, 1963). A task's
// completion time counts the repairs that interrupt it.
private fn failing_node(name, down, jobs) {
    const UPTIME = 50;
    const RATE = 0.5;
    let availability = UPTIME / (UPTIME + down.mean());
    let down_squared = down.sd() ** 2 + down.mean() ** 2;
    let completion = 1 / availability;
    let completion_squared = 2 / availability ** 2 + down_squared / UPTIME;
    let queueing = RATE * completion_squared / (2 * (1 - RATE * completion));
    let repair_left = (1 - availability) * down_squared / (2 * down.mean());
    let node = #{ nodes: 1, up: exponential(UPTIME), down: down };
    one_node(name, node, RATE, jobs) + #{ mean: completion + queueing + repair_left }
}

// Jobs of eight tasks on nodes that seldom fail, but sometimes stay down for weeks. No formula gives the mean, so it is
// that of a far longer run.
private fn replayed_nodes(jobs) {
    let fleet = #{ hosts: 400, up: exponential(days(200)), down: weibull(0.45, days(2)), span: days(360), seed: 1 };
    let options = #{
        clusters: [#{ nodes: 64, trace: generate_trace(fleet) }],
        arrivals: exponential(hours(1)), tasks: 8, runtime: exponential(hours(2)), jobs: jobs,
    };
    let long_run = simulate_broker(options + #{ jobs: 4000000, seed: 1 });
    #{ name: `nodes from a trace, ${format_count(jobs, "job")}`, options: options, mean: long_run.mean }
}

// Nodes of unequal speed that fail every few hours. The mean is again that of a far longer run.
private fn volatile_nodes(name, rules) {
    let speeds = linspace(0.5, 1.5, 32);
    let options = rules + #{
        clusters: [#{ nodes: 32, up: weibull(0.5, hours(8)), down: lognormal(8, 1), speeds: speeds }],
        arrivals: exponential(hours(1)), tasks: 8, runtime: exponential(hours(2)), jobs: 5000,
    };
    let long_run = simulate_broker(options + #{ jobs: 500000, seed: 1 });
    #{ name: `${name}, 5,000 jobs`, options: options, mean: long_run.mean }
}

private fn one_node(name, node, rate, jobs) {
    #{
        name: `${name}, ${format_count(jobs, "job")}`,
        options: #{ clusters: [node], arrivals: exponential(1 / rate), tasks: 1, runtime: exponential(1), jobs: jobs },
    }
}
