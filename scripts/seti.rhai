// After Javadi, Kondo, Vincent and Anderson's study of SETI@home: find the hosts whose availability is
// random, cluster them by the law of their uptimes, fit each cluster, and broker jobs over the models.
// "Table" and "Figure" in comments are the paper's.

import "std/seti" as seti;

let input = param("input", "", "The trace to study; without one, hosts are generated from the published models");
let read = param("read", #{}, "Options for read_trace");
let scale = param("scale", "quick", "quick, or paper: 230,000 hosts with 100 million uptimes, and 250,000 jobs in every run");
if scale !in ["quick", "paper"] { throw `scale must be quick or paper, not ${scale}` }
let hosts = param("hosts", if scale == "paper" { 230000 } else { 5000 }, "How many hosts to generate, roughly");
let long_lived = param("long_lived", if scale == "paper" { 0.76 } else { 0 }, "The share of them with a long life and a trend, which give the trace its bulk");
let not_random = param("not_random", 0.2, "The share of the others with a trend, persistence or a rhythm");
let benchmark_every = param("benchmark_every", days(5), "The uptime after which the client runs a benchmark");
let benchmark_gap = param("benchmark_gap", minutes(2), "The longest outage after such an uptime that counts as the benchmark");
let least = param("least", 30, "The fewest uptimes and downtimes that a host needs to be tested");
let significance = param("significance", 0.05, "The level of each test of randomness");
let least_hosts = param("least_hosts", 12, "The fewest random hosts worth clustering");
let size = param("size", 30, "How many uptimes of each host are compared");
let metric = param("metric", "cvm", "The distance between CDFs: cvm, ks, kuiper or ad");
let tree_hosts = param("tree_hosts", 800, "How many hosts form the tree that k-means starts from");
let compared_hosts = param("compared_hosts", 10000, "The most hosts on which metrics and sizes of subsample are compared");
let most = param("most", 10, "The most clusters to try");
let method = param("method", "mixture", "Whose clusters are fitted and simulated: mixture, or the paper's kmeans");
let phases = param("phases", 3, "The phases of the hyper-exponential law of downtimes");
let simulate = param("simulate", true, "Whether to go on from the models to the simulations");
let runs = param("runs", 1000, "Runs of the divisible job on each cluster");
let rates = param("rates", [0.5, 1, 1.4, 1.65, 1.75], "Jobs an hour for the brokers; with shorter tasks they rise to keep the load");
let busy_rate = param("busy_rate", 1.65, "The rate at which all policies are compared");
let fluid_jobs = param("fluid_jobs", 250000, "Jobs in each run with fluid service");
let pinned_jobs = param("pinned_jobs", if scale == "paper" { 250000 } else { 8000 }, "Jobs in each run with pinned service; up to three times as many at the busy rate");

if method !in ["mixture", "kmeans"] { throw `method must be mixture or kmeans, not ${method}` }
for limit in [["most", most, 2], ["tree_hosts", tree_hosts, 3], ["compared_hosts", compared_hosts, 7], ["size", size, 2], ["runs", runs, 2], ["fluid_jobs", fluid_jobs, 10], ["pinned_jobs", pinned_jobs, 10]] {
    if limit[1] < limit[2] { throw `${limit[0]} must be at least ${limit[2]}, not ${limit[1]}` }
}
if rates.is_empty() { throw "rates must hold at least one rate" }
let generated = input == "";
let published = seti::clusters();
report_title(if generated { "Host models and brokers for SETI@home" } else { `Host models and brokers for ${input.split("/").filter(|part| part != "")[-1]}` });


section("The trace");

let t = if generated {
    note("The SETI@home trace is not public. These hosts are generated from the paper's six models, with hosts that are not random mixed in "
        + "and a one-minute benchmark after every five days up. They test the method; they are no evidence about SETI@home.");
    in_parts(seti::population(hosts, not_random, long_lived), |part| part.interrupt_uptimes(benchmark_every, minutes(1)))
} else {
    read_trace(input, read)
};
let failures = t.summary().failures;
t = in_parts(take(t), |part| part.bridge_outages(benchmark_gap, #{ after: [benchmark_every - benchmark_gap, benchmark_every + benchmark_gap] }));
let gaps = failures - t.summary().failures;
note(`The trace has ${format_count(t.hosts.len(), "host")} and ${format_count(failures, "failure")}. Of those, ${format_number(gaps)} `
    + `were short outages after ${format_duration(benchmark_every)} up. They count as benchmark gaps, and were removed.`);
record("benchmark_gaps", gaps);

// No law here can draw a zero, so a model would give each such failure an outage of ordinary length.
t = in_parts(take(t), |part| part.bridge_outages(0));
let instant = failures - gaps - t.summary().failures;
if instant > 0 {
    note(`${format_count(instant, "outage")} took no time. The uptimes on both sides of each were joined.`);
}


section("Which hosts are random"); // Table 1

let screened = screen_hosts(t, #{ least: least, significance: significance });
let tested = screened[screened.enough];
let random = screened[screened.passed];
let funnel = `Of ${format_count(screened.len(), "host")}, ${format_number(screened.len() - tested.len())} have under ${least} uptimes or downtimes, `
    + `${format_number(tested.len() - random.len())} fail a test of randomness, and ${format_number(random.len())} remain.`;
if random.len() < least_hosts {
    throw `too few hosts to cluster. ${funnel} It takes ${least_hosts}; lowering the parameter least or significance keeps more.`;
}
finding(funnel);
record("hosts", #{ all: screened.len(), tested: tested.len(), random: random.len() });

let tests = map(["runs", "runs_up_down", "kendall"], |test| #{
    test: test,
    uptimes: mean(tested["up_" + test] >= significance),
    downtimes: mean(tested["down_" + test] >= significance),
});
show(table(tests, #{ columns: ["test", "uptimes", "downtimes"], units: #{ uptimes: "share", downtimes: "share" } }), #{
    title: "Tested hosts that pass each test",
    caption: `${format_share(random.len() / tested.len())} pass all six. In the paper's real trace, 21% of the hosts tested did.`
        + if generated { " Here the share follows from how the hosts were generated." } else { "" },
});
if generated {
    let kinds = screened.add_column("kind", t.per_host().kind).group_by("kind", |g| #{ hosts: g.len(), passed: mean(g.passed) });
    show(table(kinds, #{ units: #{ passed: "share" } }), #{
        title: "Generated hosts that pass all six tests",
        caption: "Each test also discards some truly random hosts, and none looks for a rhythm.",
    });
    record("pass_rates", kinds);
}

t = t.select(random);
let uptimes = positive(t.uptimes());
let downtimes = positive(t.downtimes());
show(plot_histogram(uptimes, #{ x_label: "uptime" }), #{ title: "Uptimes of the random hosts" }); // Figure 3
show(plot_histogram(downtimes, #{ x_label: "downtime" }), #{ title: "Downtimes of the random hosts" });
show(plot_mass_count(uptimes.values, #{ x_label: "uptime" }), #{
    title: "Mass and count of uptimes",
    caption: `The shortest 80% of the uptimes hold ${format_share(mass_of_shortest(uptimes.values, 0.8))} of the time up.`,
});


section("Clusters by the distance between CDFs"); // Section 7.0.2, Figure 4

let samples = t.uptimes_by_host();
let drawn = subsample(samples, size);
let leaves = drawn[shuffled(0..drawn.len())[..min(tree_hosts, drawn.len())]];
let tree = linkage(distance_matrix(leaves, #{ metric: metric }));
show(plot_dendrogram(tree), #{
    title: `Average linkage of ${format_count(leaves.len(), "host")}`,
    caption: `A cut at height 1 leaves ${format_count(max(cut_tree(tree, #{ height: 1 })) + 1, "group")}; the paper found 5 to 10.`,
});

let ks = 2..=min(most, leaves.len() - 1);
let partitions = par_map(ks, |k| kmeans(drawn, centroids(leaves, cut_tree(tree, #{ k: k })), #{ metric: metric }));
let dunn = table(map(partitions, |p| dunn_index(drawn, p.labels, #{ metric: metric }))).add_column("k", ks);
let by_kmeans = partitions[argmax(dunn.index)];
let six = partitions[min(4, partitions.len() - 1)];
show(plot(dunn, #{ x: "k", y: "index", kind: "bars", x_label: "clusters", y_label: "Dunn index" }), #{
    title: "The Dunn index of k-means",
    caption: "The least distance between two centroids, over the largest mean distance within a cluster. Higher is better.",
});

// The planted clusters are the reference where there are any, and the run above otherwise.
let truth = if generated { t.per_host().select(["host", "planted"]) } else { labelled(six).rename(#{ label: "planted" }) };
let variants = [];
for m in ["ks", "kuiper", "cvm", "ad"] {
    for n in [20, 25].filter(|n| n < size) + [size] { variants.push([m, n]) }
}
let compared = if random.len() > compared_hosts { t.select(shuffled(0..random.len()) < compared_hosts) } else { t };
let sensitivity = par_map(variants, |v| #{
    metric: v[0],
    size: `${v[1]} uptimes`,
    agreement: agreement(cluster_hosts(compared, #{ method: "kmeans", k: six.k, metric: v[0], size: v[1] }), truth),
});
show(plot(table(sensitivity), #{ x: "metric", y: "agreement", by: "size", y_label: "adjusted Rand index" }), #{
    title: "k-means by metric and size of subsample",
    caption: `Agreement of ${six.k} clusters of ${format_count(compared.hosts.len(), "host")} with ${if generated { "the planted ones" } else { `those by ${metric} on ${size} uptimes` }}; 1 is perfect and 0 is chance.`,
});


section("Clusters by likelihood");

note("This step is not in the paper. Each host draws all its uptimes from one of k gamma or Weibull laws, and BIC chooses k. "
    + "Unlike a distance between subsamples, it uses every uptime.");
let by_mixture = fit_mixture(samples, #{ most: most });
let scores = by_mixture.scores;
show(scores.add_column("delta_bic", scores.bic - min(scores.bic)).select(["k", "loglik", "delta_bic"]), #{
    title: "The mixture for each number of clusters",
    caption: "Where neither family suits the uptimes, or hosts differ by degrees, BIC adds clusters to make up for it; they need not be kinds of host.",
});
record("clusters", #{ kmeans: by_kmeans.k, mixture: by_mixture.k });

if generated {
    let shares = seti::host_counts() / sum(seti::host_counts());
    let bayes = #{ hosts: samples.hosts, labels: classify_hosts(samples, published.map(|c| c.up), shares), k: 6 };
    let gamma_only = truth[truth.planted != 3];
    let methods = [["k-means, k by the Dunn index", by_kmeans], ["k-means, k given", six], ["mixture, k by BIC", by_mixture], ["Bayes limit, true laws known", bayes]];
    let recovery = table(map(methods, |m| result([["method", m[0]], ["k", m[1].k], ["all hosts", round(agreement(m[1], truth), 2)], ["gamma clusters only", round(agreement(m[1], gamma_only), 2)]])));
    show(recovery, #{
        title: "Recovery of the planted clusters",
        caption: "Adjusted Rand index. Isolating the one large Weibull cluster already earns most of it, so the last column is the harder test. The hosts include those that passed without being random.",
    });
    record("recovery", recovery);
    let index = map(recovery["all hosts"], |x| format_number(x, 2));
    finding(`On planted clusters, the paper's k-means reaches an adjusted Rand index of ${index[1]} and a likelihood mixture ${index[2]}; the limit is ${index[3]}. `
        + `The Dunn index picks ${by_kmeans.k} clusters of the 6.`);
    claim("Clusters by the Dunn index", #{ published: 6, computed: by_kmeans.k, tolerance: 0, basis: "parameters" });
    claim("Least distance between six centroids", #{ published: 5, computed: dunn_index(drawn, six.labels, #{ metric: metric }).between, tolerance: 1, basis: "parameters" });
} else {
    finding(`k-means with the Dunn index finds ${by_kmeans.k} clusters, and the likelihood mixture ${by_mixture.k}.`);
}


section("The laws of each cluster"); // Tables 2 to 4, Figures 5 to 7

let members = labelled(if method == "mixture" { by_mixture } else { by_kmeans });
let found = par_map(members.group_by("label", |g| #{}).label, |label| {
    let trace = t.select(members[members.label == label]);
    let up = positive(trace.uptimes());
    let down = positive(trace.downtimes());
    #{ name: `${label + 1}`, trace: trace, up: up, down: down, up_fits: fits_of(up, "exponential", ()), down_fits: fits_of(down, "hyper_exp", phases) }
});
note(`These are the clusters by ${method}, numbered by rising uptime. Lengths of zero are left out.`);

// The paper's equation 6 is identically 1; this is the mean number of hosts being watched, which it means.
let models = map(found, |c| {
    let s = c.trace.summary();
    #{ nodes: max(1, round((s.up + s.down) / (t.to - t.from))).to_int(), up: simulable(c.up_fits), down: simulable(c.down_fits) }
});
let all_up = t.summary().up;
let overview = table(found.map(|c, i| result([
    ["cluster", c.name], ["hosts", c.trace.hosts.len()], ["time up", c.trace.summary().up / all_up], ["uptime", models[i].up], ["downtime", models[i].down],
])), #{ units: #{ "time up": "share", hosts: "count" } });
show(overview, #{ title: "The models found", caption: "The best law by AIC that has a finite variance." });
record("models", models);

for side in ["up", "down"] {
    let grid = if side == "up" { spread_over(uptimes.values) } else { spread_over(downtimes.values) };
    let curves = concat(map(found, |c| table(#{ length: grid, share: 1 - quietly(|| kaplan_meier(c[side]).sf(grid)) }).add_column("cluster", `cluster ${c.name}`)));
    show(plot(table(curves, #{ units: #{ length: "seconds", share: "share" } }), #{ x: "length", y: "share", by: "cluster", log_x: true, x_label: side + "time", y_label: "share at or below" }),
        #{ title: `CDF of ${side}times by cluster` });
    show(table(par_map(found, |c| p_values(c.name, c[side].complete, c[side + "_fits"]))), #{
        title: `Mean p-values for ${side}times`,
        caption: "Anderson-Darling / Kolmogorov-Smirnov over 1,000 subsamples of 30. The true law scores 0.50; ties lower every score.",
    });
}
for c in found {
    show(plot_pp(c.up, #{ fits: c.up_fits.head(2) }), #{ title: `PP plot of uptimes, cluster ${c.name}` });
    show(plot_pp(c.down, #{ fits: c.down_fits.head(2) }), #{ title: `PP plot of downtimes, cluster ${c.name}` });
}

if generated {
    // The clusters' laws, pooled as often as their nodes cycle, should give the paper's fits to all hosts.
    let cycling = vector(published.map(|c| c.nodes / (c.up.mean() + c.down.mean())));
    let pooled = |side| mixture(cycling / sum(cycling), map(published, |c| c[side])).sample(1e6) / hours(1);
    let up = pooled.call("up");
    let as_weibull = fit(up, "weibull").params;
    let as_gamma = fit(up, "gamma").params;
    let figures = [
        ["Weibull shape", 0.393, as_weibull.shape], ["Weibull scale (h)", 2.964, as_weibull.scale],
        ["gamma shape", 0.2572, as_gamma.shape], ["gamma scale (h)", 43.17, as_gamma.scale],
    ];
    for f in figures {
        claim(`All uptimes: ${f[0]}`, #{ published: f[1], computed: f[2], tolerance: 0.1 * f[1], basis: "parameters" });
    }
    let down = fit(pooled.call("down"), "lognormal").params;
    claim("All downtimes: lognormal sigma", #{ published: 2.844, computed: down.sigma, tolerance: 0.1 * 2.844, basis: "parameters" });
    claim("All downtimes: lognormal mu (ln h)", #{ published: -0.586, computed: down.mu, tolerance: 0.1, basis: "parameters" });
    claim("Time up held by the shortest 80% of uptimes", #{ published: 0.1, computed: mass_of_shortest(up, 0.8), tolerance: 0.02, basis: "parameters", unit: "share" });
}


section("Clusters against host attributes"); // Figure 8

let described = members.join(t.per_host(), "host");
let associations = [];
for name in t.attributes.filter(|name| !generated || name !in ["kind", "planted"]) {
    let column = if `host.${name}` in described.columns() { `host.${name}` } else { name };
    let values = described[column];
    if type_of(values) == "vector" && described.group_by(column, |g| #{}).len() > 12 {
        // A measurement, such as a speed, is tested by its quartile.
        let edges = quantile(values[is_finite(values)], [0.25, 0.5, 0.75]);
        values = (values > edges[0]) + (values > edges[1]) + (values > edges[2]);
    }
    let distinct = table(#{ value: values }).group_by("value", |g| #{}).len();
    if found.len() > 1 && distinct > 1 && distinct <= described.len() / 2 {
        let test = quietly(|| independence_test(described.label, values));
        associations.push(result([["attribute", name], ["Cramér's V", test.cramers_v], ["p-value", test.p_value]]));
    }
}
if associations.is_empty() {
    note("The trace has no attribute that varies between hosts, or there is only one cluster.");
} else {
    show(table(associations), #{
        title: "Could an attribute have given the same clusters",
        caption: "V runs from 0 (unrelated) to 1 (the attribute decides the cluster); the p-value is rough where clusters are small."
            + if generated { " These attributes were drawn at random, so this only shows the test at work." } else { "" },
    });
}


if !simulate { return }

section("One job on one cluster"); // Table 5, Figure 10

// The paper's simulations are of its published models; a user's trace gets its own.
let clusters = if generated { published } else { models };
let names = if generated { map(1..=6, |i| `${i}`) } else { found.map(|c| c.name) };
let capacities = vector(clusters.map(|c| c.nodes * c.up.mean() / (c.up.mean() + c.down.mean())));
let works = if generated { hours([20000, 20000, 10000, 20000, 10000, 10000]) } else { capacities * days(1) };
note(if generated { "From here on the clusters are the paper's own, with its numbering and its amounts of work." } else { "Each job is a day's work for its cluster." }
    + " Nodes start in equilibrium and share the work as they go.");

let local = map(0..clusters.len(), |i| {
    let job = clusters[i] + #{ work: works[i] };
    let theory = kleinrock(job);
    let times = simulate_job(job + #{ runs: runs });
    let row = #{ cluster: names[i], nodes: job.nodes, theory: theory.mean(), model: times.mean(), theory_sd: theory.sd(), model_sd: times.sd() };
    row + if generated {
        #{ equal_parts: simulate_job(job + #{ runs: max(2, div(runs, 10)), split: "static" }).mean(), times: times, law: theory }
    } else {
        #{ trace: simulate_job(#{ nodes: job.nodes, trace: found[i].trace, work: job.work, runs: runs }).mean(), times: times, law: theory }
    }
});
let timed = ["theory", "model", if generated { "equal_parts" } else { "trace" }, "theory_sd", "model_sd"];
let completion = table(local, #{ columns: ["cluster", "nodes"] + timed, units: in_seconds(timed) });
let in_hours = timed.reduce(|all, column| all.add_column(column, to_hours(all[column])), completion);
show(in_hours.rename(#{ theory_sd: "sd, theory", model_sd: "sd, model" }), #{
    title: "Mean completion time of a divisible job, in hours",
    caption: "Theory is Kleinrock's formula. Its spread holds only when each node goes through many cycles, so it is too wide for short jobs."
        + if generated { " In equal parts, the job waits for its slowest node." } else { "" },
});
record("completion", completion);
for row in local {
    show(plot_histogram(row.times, #{ fits: #{ Kleinrock: row.law }, x_label: "completion time" }), #{ title: `Completion times on cluster ${row.cluster}` });
}
if generated {
    let printed = [38.18, 20.22, 8.30, 311.46, 15.24, 21.99];
    for i in 0..6 {
        claim(`Simulated job on cluster ${i + 1} (h)`, #{ published: printed[i], computed: in_hours.model[i], tolerance: 0.01 * printed[i], basis: "parameters" });
    }
} else {
    let errors = abs(completion.model / completion.trace - 1);
    finding(`For a day's divisible job, the fitted models miss the trace's own completion time by ${format_share(min(errors))}`
        + if errors.len() > 1 { ` to ${format_share(max(errors))}.` } else { "." });
}


section("Brokering jobs over the clusters"); // Table 6, Figure 11

note("The paper leaves open how a cluster serves its queue, so there are two readings. Pinned follows its text: a task stays on its node through outages. "
    + "Fluid makes each cluster one server at its mean capacity. Every policy meets the same jobs and the same failures.");

// Jobs shrink with the system, so that a rate means the same load as in the paper.
let relative_size = sum(capacities) / sum(published.map(|c| c.nodes * c.up.mean() / (c.up.mean() + c.down.mean())));
let seed = replicate(1, |seed| seed)[0];
let jobs_at = |rate, task| seti::workload(rate, task.mean, task.sd) + #{ tasks: gamma(5, 200 * relative_size), seed: seed };
let task_kinds = [#{ mean: hours(2.1), sd: hours(1.4) }, #{ mean: hours(1.2), sd: hours(0.9) }];
// Smaller jobs are quicker to simulate, so there can be more of them.
let pinned_jobs = min(round(pinned_jobs / min(1, relative_size)), max(pinned_jobs, fluid_jobs));
let busy_jobs = max(pinned_jobs, min(3 * pinned_jobs, 250000));
let blind = ["bernoulli", "billiard"];
let policies = ["random"] + blind + ["shortest_queue", "least_work"];

// Fluid service needs only each job's work, so its tasks are drawn once and replayed at each rate.
let job_tables = map(task_kinds, |task| generate_jobs(jobs_at.call(1, task) + #{ jobs: fluid_jobs }));
let broker = |service, kind, rate, policy, system, jobs| {
    let load = if service == "fluid" {
        #{ jobs: job_tables[kind].add_column("arrival", job_tables[kind].arrival / rate), seed: seed }
    } else {
        jobs_at.call(rate, task_kinds[kind]) + #{ jobs: jobs }
    };
    // Overload is shown in the tables.
    quietly(|| simulate_broker(load + #{ clusters: system, service: service, policy: policy }))
};

for service in ["pinned", "fluid"] {
    for kind in 0..task_kinds.len() {
        let points = [];
        for rate in rates {
            for policy in blind { points.push([rate * task_kinds[0].mean / task_kinds[kind].mean, policy]) }
        }
        let curve = table(par_map(points, |p| {
            let run = broker.call(service, kind, p[0], p[1], clusters, pinned_jobs);
            #{ rate: p[0], policy: p[1], mean: run.mean, low: run.ci[0], high: run.ci[1], stable: run.stable }
        }), #{ units: in_seconds(["mean", "low", "high"]) });
        let task = format_duration(task_kinds[kind].mean);
        let drawn = curve[curve.stable];
        let is_unbounded = !is_finite(drawn.high);
        let blank = |ends| map(0..drawn.len(), |i| if !is_unbounded[i] { ends[i] });
        drawn = drawn.add_column("low", blank.call(drawn.low)).add_column("high", blank.call(drawn.high));
        let axes = #{ x: "rate", y: "mean", by: "policy", x_label: "jobs an hour", y_label: "mean completion time" };
        show(plot(drawn, axes + if all(is_unbounded) { #{} } else { #{ low: "low", high: "high" } }), #{
            title: `${if service == "pinned" { "Pinned" } else { "Fluid" }} service, tasks of ${task}`,
            caption: "The bands are 95% confidence intervals from batch means."
                + if any(is_unbounded) { " A point without one comes from a run too short to have it." } else { "" }
                + if all(curve.stable) { "" } else { " Overloaded points are left out." },
        });
        record(`${service}_${kind + 1}`, curve);
    }
}

let busy = #{};
for service in ["pinned", "fluid"] {
    busy[service] = par_map(policies, |policy| broker.call(service, 0, busy_rate, policy, clusters, busy_jobs));
}
let shown = |run| {
    if !run.stable { return "diverges" }
    let in_hours = |seconds| format_number(to_hours(seconds), 3);
    let ci = if run.too_short { "run too short" } else { `${in_hours.call(run.ci[0])} to ${in_hours.call(run.ci[1])}` };
    `${in_hours.call(run.mean)} h (${ci})`
};
let comparison = policies.map(|policy, i| result([["policy", policy], ["pinned", shown.call(busy.pinned[i])], ["fluid", shown.call(busy.fluid[i])]]));
show(table(comparison), #{
    title: `Mean completion time at ${busy_rate} jobs an hour`,
    caption: "In brackets is the 95% confidence interval, where the run is long enough for one. Shortest queue and "
        + "least work are not in the paper. A policy that diverges overloads a cluster, and has no steady mean.",
});
record("busy", map(["pinned", "fluid"], |service| result([["service", service]] + map(0..policies.len(), |i| [policies[i], if busy[service][i].stable { busy[service][i].mean }]))));

let settled = (0..policies.len()).to_array().filter(|i| busy.pinned[i].stable);
if !settled.is_empty() {
    let grid = spread_over(busy.pinned[settled[0]].times);
    let curves = concat(map(settled, |i| table(#{ time: grid, share: empirical(busy.pinned[i].times).cdf(grid) }).add_column("policy", policies[i])));
    show(plot(table(curves, #{ units: #{ time: "seconds", share: "share" } }), #{ x: "time", y: "share", by: "policy", log_x: true, x_label: "completion time", y_label: "share at or below" }),
        #{ title: "CDF of completion times with pinned service" });
}

let gain = |service| busy[service][1].mean / busy[service][2].mean;
if clusters.len() > 1 && busy.pinned[1].stable && busy.fluid[1].stable {
    finding(`At ${busy_rate} jobs an hour, Bernoulli takes ${format_number(gain.call("pinned"), 3)} times as long as Billiard with pinned service `
        + `and ${format_number(gain.call("fluid"), 2)} times with fluid service; the paper reports 10.`
        + if busy.fluid[0].stable { "" } else { " Random routing overloads a cluster." });
}
if generated {
    for service in ["pinned", "fluid"].filter(|service| busy[service][1].stable && busy[service][2].stable) {
        claim(`Bernoulli's time over Billiard's, ${service}`, #{ published: 10, computed: gain.call(service), tolerance: 2, basis: "parameters" });
    }
    note("Under pinning, some task of nearly every job meets a long outage, which sets a floor that no broker can lower. "
        + "Nothing here was tuned towards the paper's factor of 10.");
} else {
    let replayed = found.map(|c, i| #{ nodes: models[i].nodes, trace: c.trace });
    let from_trace = par_map(policies, |policy| broker.call("pinned", 0, busy_rate, policy, replayed, busy_jobs));
    show(table(policies.map(|policy, i| result([["policy", policy], ["models", shown.call(busy.pinned[i])], ["trace", shown.call(from_trace[i])]]))), #{
        title: "Nodes driven by the models and by the trace",
        caption: "Pinned service. Replayed nodes start at independent points of the trace, so neither column has failures that come together.",
    });
    record("billiard", #{ models: busy.pinned[2].mean, trace: from_trace[2].mean, stable: busy.pinned[2].stable && from_trace[2].stable });
    finding(if busy.pinned[2].stable && from_trace[2].stable {
        `Under Billiard, the mean job takes ${shown.call(busy.pinned[2])} on the models and ${shown.call(from_trace[2])} on the trace itself; the paper's agreed within 10%.`
    } else {
        `At ${busy_rate} jobs an hour the system is overloaded, so models and trace cannot be compared; lower the parameter busy_rate.`
    });
}


// At full size the trace takes 2 GB, so it is changed a part at a time and never held twice.
fn in_parts(trace, change) {
    let part_of = floor(vector(0..trace.hosts.len()) / 20000);
    let parts = map(0..=max(part_of).to_int(), |i| trace.select(part_of == i));
    trace = ();
    for i in 0..parts.len() { parts[i] = change.call(parts[i]) }
    join_traces(parts)
}

fn positive(lengths) {
    lengths[lengths.values > 0]
}

fn mass_of_shortest(values, share) {
    sum(values[values <= quantile(values, share)]) / sum(values)
}

fn spread_over(values) {
    let ends = quantile(values[values > 0], [0.001, 0.9999]);
    logspace(ends[0], ends[1], 200)
}

fn in_seconds(columns) {
    let units = #{};
    for column in columns { units[column] = "seconds" }
    units
}

fn labelled(partition) {
    table(#{ host: partition.hosts, label: partition.labels })
}

fn agreement(partition, truth) {
    let both = quietly(|| labelled(partition).join(truth, "host"));
    adjusted_rand(both.label, both.planted)
}

// The paper tries the same four families on both sides, and a fifth that differs.
fn fits_of(lengths, fifth, phases) {
    let fits = fit_all(lengths, #{ families: [fifth, "pareto", "weibull", "lognormal", "gamma"], phases: phases });
    fits[is_finite(fits.aic)]
}

fn simulable(fits) {
    fits.filter(|row| is_finite(row.dist.variance()))[0].dist
}

fn p_values(cluster, values, fits) {
    let score = |law, statistic| format_number(round(quietly(|| mean_p_value(values, law, #{ statistic: statistic, size: min(30, values.len()) })).p_value, 2));
    result([["cluster", cluster]] + map(fits.sorted("family"), |row| [row.family, `${score.call(row.dist, "ad")} / ${score.call(row.dist, "ks")}`]))
}
