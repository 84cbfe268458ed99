//! The steps of Javadi, Kondo, Vincent and Anderson's study of SETI@home. Each takes data and options, returns data,
//! and shows nothing. Times are in seconds.

import "std/seti" as seti;

// ---- The trace

/// Generates hosts from the published models, mixed with hosts that are not random. Each host pauses for one minute
/// after every `benchmark_every` of uptime. The other options are those of `seti::population`.
fn generate(options) {
    let o = with_defaults(options, #{ hosts: 5000, not_random: 0.2, long_lived: 0, benchmark_every: days(5) });
    let interrupt = |part| part.interrupt_uptimes(o.benchmark_every, minutes(1));
    in_parts(seti::population(o.hosts, o.not_random, o.long_lived), interrupt)
}

/// Removes the pauses in which the SETI@home client runs a benchmark. These are outages of at most `benchmark_gap` that
/// follow `benchmark_every` of uptime. It returns the cleaned `trace`, with counts of its hosts, its failures and the
/// outages removed.
fn clean(trace, options) {
    let o = with_defaults(options, #{ benchmark_every: days(5), benchmark_gap: minutes(2) });
    let after = [o.benchmark_every - o.benchmark_gap, o.benchmark_every + o.benchmark_gap];
    let failures = trace.summary().failures;
    trace = in_parts(take(trace), |part| part.bridge_outages(o.benchmark_gap, #{ after: after }));
    let benchmarks = failures - trace.summary().failures;

    // Outages of zero length go too. No distribution here can draw a zero, so a model would give them a usual length.
    trace = in_parts(take(trace), |part| part.bridge_outages(0));
    let instant = failures - benchmarks - trace.summary().failures;
    o + #{ trace: trace, hosts: trace.hosts.len(), failures: failures, benchmarks: benchmarks, instant: instant }
}

// A large trace is changed a part at a time, so that it is never held twice.
private fn in_parts(trace, change) {
    let part_of = floor(vector(0..trace.hosts.len()) / 4000);
    let parts = map(0..=max(part_of).to_int(), |i| trace.select(part_of == i));
    trace = ();
    for i in 0..parts.len() { parts[i] = change.call(parts[i]) }
    join_traces(parts)
}

/// Keeps the hosts that pass every test of randomness, and returns them as the trace `random`. It also returns the
/// `counts` of hosts at each stage, and the share of hosts that pass each test.
///
/// Options: `least`, `tests` and `significance`, as for `screen_hosts`; `least_hosts`, the fewest hosts that must pass
/// (12); `by`, an attribute by which to break down the share that passes.
fn screen(trace, options) {
    let o = with_defaults(options, #{ least: 30, tests: (), significance: 0.05, least_hosts: 12, by: () });
    let hosts = screen_hosts(trace, #{ least: o.least, tests: o.tests, significance: o.significance });
    let tested = hosts[hosts.enough];
    let counts = #{ all: hosts.len(), tested: tested.len(), random: sum(hosts.passed) };
    if counts.random < o.least_hosts {
        throw `too few hosts to cluster. Of ${format_count(counts.all, "host")}, `
            + `${format_number(counts.all - counts.tested)} have under ${o.least} uptimes or downtimes, `
            + `${format_number(counts.tested - counts.random)} fail a test of randomness, and `
            + `${format_number(counts.random)} remain. The study needs at least ${o.least_hosts}. To keep more hosts, `
            + "lower the parameter `least` or `significance`.";
    }
    let tests = hosts.columns().filter(|name| name.starts_with("up_")).map(|name| name.sub_string(3));
    let passing = |column| mean(tested[column] >= o.significance);
    let by_test = map(tests, |test| {
        #{ test: test, up: passing.call(`up_${test}`), down: passing.call(`down_${test}`) }
    });
    let by_attribute = if o.by != () {
        let described = hosts.add_column(o.by, trace.per_host()[o.by]);
        described.group_by(o.by, |group| #{ hosts: group.len(), passed: mean(group.passed) })
    };
    let random = trace.select(hosts[hosts.passed]);
    let uptimes = positive(random.uptimes());
    #{
        random: random, counts: counts, least: o.least, by_test: by_test, by_attribute: by_attribute,
        uptimes: uptimes, downtimes: positive(random.downtimes()), mass_of_shortest: mass_of_shortest(uptimes.values),
    }
}

private fn positive(lengths) {
    lengths[lengths.values > 0]
}

// The share of the total that the shortest 80% of the values make up.
private fn mass_of_shortest(values) {
    sum(values[values <= quantile(values, 0.8)]) / sum(values)
}

// ---- Clustering

/// Clusters hosts as the paper does: by k-means on a random sample of each host's uptimes. `best` is the partition with
/// the highest Dunn index, and `six` is the one whose number of clusters is nearest to the paper's six.
///
/// Options: `metric`, the distance, as a name or a closure of two samples ("cvm"); `size` of each sample (30);
/// `tree_hosts`, how many hosts are in the hierarchical clustering that k-means starts from (800); `most`, the largest
/// number of clusters (10); `seed`.
fn cluster(trace, options) {
    let o = with_defaults(options, #{ metric: "cvm", size: 30, tree_hosts: 800, most: 10, seed: () });
    let drawn = subsample(trace.uptimes_by_host(), o.size, #{ seed: o.seed });
    let leaves = shuffled(0..drawn.len(), #{ seed: o.seed })[..min(o.tree_hosts, drawn.len())];
    let ks = 2..=min(o.most, leaves.len() - 1);
    let found = partitions(drawn, leaves, ks, o.metric);

    let dunn = table(map(found.partitions, |p| dunn_index(drawn, p.labels, #{ metric: o.metric }))).add_column("k", ks);
    let six = min(4, dunn.len() - 1);
    o + #{
        trace: trace, drawn: drawn, leaves: leaves, tree: found.tree, dunn: dunn,
        best: found.partitions[argmax(dunn.index)], six: found.partitions[six], between_six: dunn.between[six],
        groups_at_height_1: max(cut_tree(found.tree, #{ height: 1 })) + 1,
    }
}

/// Runs k-means on the samples for each number of clusters in `ks`. It starts from a hierarchical clustering (`tree`)
/// of the hosts at the positions `leaves`. Both `cluster` and `sensitivity` call it, so a change here affects both.
fn partitions(samples, leaves, ks, metric) {
    let in_tree = samples[leaves];
    let tree = linkage(distance_matrix(in_tree, #{ metric: metric }));
    let from_tree = |k| kmeans(samples, centroids(in_tree, cut_tree(tree, #{ k: k })), #{ metric: metric });
    #{ tree: tree, partitions: par_map(ks, from_tree) }
}

/// Repeats k-means with other distances and sample sizes, on the same sample of uptimes. One more run draws a new
/// sample, which shows how much of a difference is due to chance.
///
/// Options: `hosts`, the most hosts to use (10,000); `truth`, the partition to compare with, by default the one from
/// the clustering's own settings.
fn sensitivity(clustering, options) {
    let o = with_defaults(options, #{ hosts: 10000, truth: () });
    let drawn = clustering.drawn;
    let leaves = clustering.leaves;
    if drawn.len() > o.hosts {
        drawn = drawn[shuffled(0..drawn.len()) < o.hosts];
        leaves = shuffled(0..drawn.len(), #{ seed: seed_for("leaves") })[..min(leaves.len(), drawn.len())];
    }
    let own = if type_of(clustering.metric) == "string" { clustering.metric } else { "your own" };
    let variants = [];
    for size in [20, 25].filter(|n| n < clustering.size) + [clustering.size] {
        let samples = subsample(drawn, size, #{ seed: seed_for("smaller subsamples") });
        for name in unique(["ks", "kuiper", "cvm", "ad", own]) {
            let metric = if name == own { clustering.metric } else { name };
            variants.push(#{ name: name, metric: metric, size: size, samples: samples });
        }
    }
    let all_uptimes = clustering.trace.select(drawn.hosts).uptimes_by_host();
    let afresh = subsample(all_uptimes, clustering.size, #{ seed: seed_for("second subsample") });
    variants.push(#{ name: `${own}, redrawn`, metric: clustering.metric, size: clustering.size, samples: afresh });

    let k = min(clustering.six.k, leaves.len());
    let found = par_map(variants, |v| partitions(v.samples, leaves, [k], v.metric).partitions[0]);
    let truth = o.truth ?? found[variants.index_of(|v| v.name == own && v.size == clustering.size)];
    let rows = variants.map(|v, i| #{ metric: v.name, size: v.size, agreement: agreement(found[i], truth) });
    #{ rows: table(rows), k: k, hosts: drawn.len(), own: own, size: clustering.size, has_truth: o.truth != () }
}

/// Clusters the hosts of the tree by their uptimes and downtimes together. The distance between two hosts is the length
/// of the vector of those two distances. It gives the `k` with the best Dunn index and the `sizes` of its clusters, or
/// `()` if too few hosts have enough downtimes.
fn cluster_jointly(clustering) {
    let metric = clustering.metric;
    let in_tree = clustering.drawn[sorted(clustering.leaves)];
    let downtimes = clustering.trace.select(in_tree.hosts).downtimes_by_host();
    let has_enough = vector(map(downtimes, |own| own.complete.len())) >= clustering.size;
    if sum(has_enough) < 3 { return }
    let up = in_tree[has_enough];
    let down = subsample(downtimes[has_enough], clustering.size, #{ seed: seed_for("downtimes") });

    let apart = |samples| distance_matrix(samples, #{ metric: metric }).values;
    let tree = linkage(sqrt(apart.call(up) ** 2 + apart.call(down) ** 2));
    let cuts = map(2..=min(clustering.most, up.len() - 1), |k| cut_tree(tree, #{ k: k }));
    let labels = cuts[argmax(map(cuts, |labels| joint_dunn_index(up, down, labels, metric)))];
    let sizes = map(unique(labels), |label| sum(labels == label));
    #{ hosts: up.len(), k: sizes.len(), sizes: -sorted(-vector(sizes)) }
}

private fn joint_dunn_index(up, down, labels, metric) {
    let apart = |a, b| sqrt(cdf_distance(a[0], b[0], metric) ** 2 + cdf_distance(a[1], b[1], metric) ** 2);
    let centres = centroids(up, labels).zip(centroids(down, labels), |a, b| [a, b]);
    let to_centre = vector(map(0..up.len(), |host| apart.call([up[host], down[host]], centres[labels[host]])));
    let between = infinity();
    for i in 0..centres.len() {
        for j in 0..i { between = min(between, apart.call(centres[i], centres[j])) }
    }
    if between > 0 { between / max(map(0..centres.len(), |label| mean(to_centre[labels == label]))) } else { 0 }
}

/// The true clusters of generated hosts: those from whose models they were drawn.
fn planted_partition(trace) {
    #{ hosts: trace.hosts, labels: trace.per_host().planted }
}

/// The adjusted Rand index of two partitions, over the hosts that both have.
fn agreement(a, b) {
    let both = quietly(|| members(a).join(members(b).rename(#{ label: "other" }), "host"));
    adjusted_rand(both.label, both.other)
}

private fn members(partition) {
    table(#{ host: partition.hosts, label: partition.labels })
}

/// Measures how well each way of clustering finds the true clusters, by the adjusted Rand index. The last row is for a
/// classifier that knows the true distributions (the Bayes classifier).
fn recovery(by_distance, by_likelihood, planted) {
    let samples = by_distance.trace.uptimes_by_host();
    let shares = seti::host_counts() / sum(seti::host_counts());
    let likeliest = classify_hosts(samples, seti::clusters().map(|c| c.up), shares);
    let bayes = #{ hosts: samples.hosts, labels: likeliest, k: 6 };
    let of_gammas = members(planted)[planted.labels != 3];
    let gamma_only = #{ hosts: of_gammas.host, labels: of_gammas.label };
    // These names are values of the record "recovery", which programs read. The report shows its own.
    let ways = [
        ["k-means, k by the Dunn index", by_distance.best], ["k-means, k given", by_distance.six],
        ["mixture, k by BIC", by_likelihood], ["Bayes limit, true laws known", bayes],
    ];
    table(map(ways, |way| {
        #{ method: way[0], k: way[1].k, all: agreement(way[1], planted), gammas: agreement(way[1], gamma_only) }
    }))
}

// ---- Fitting

/// Fits distributions to the uptimes and downtimes of each of the `clusters`, and of `all` their hosts together. Each
/// result has its `trace`, its `fits`, and a model that the simulators take: `nodes`, `up` and `down`.
///
/// Options: `phases` of the hyperexponential distribution (3); `up_families` and `down_families`, the distributions to
/// try, by default the paper's.
fn fit_clusters(trace, partition, options) {
    let of_both = ["pareto", "weibull", "lognormal", "gamma"];
    let usual = #{ phases: 3, up_families: ["exponential"] + of_both, down_families: ["hyper_exp"] + of_both };
    let o = with_defaults(options, usual);
    let hosts = members(partition);
    let groups = map(sorted(unique(hosts.label)), |label| [`${label + 1}`, hosts[hosts.label == label]]);
    let all_up = trace.summary().up;

    let fitted = par_map(groups + [["all", hosts]], |group| {
        let own = trace.select(group[1]);
        let lengths = #{ up: positive(own.uptimes()), down: positive(own.downtimes()) };
        let fits = #{ up: ranked(lengths.up, o.up_families, o), down: ranked(lengths.down, o.down_families, o) };
        let s = own.summary();
        // As printed, the paper's equation 6 always equals 1. We read it as the mean number of hosts being observed.
        let nodes = max(1, round((s.up + s.down) / (trace.to - trace.from))).to_int();
        #{
            name: group[0], trace: own, lengths: lengths, fits: fits, share_of_time_up: s.up / all_up,
            nodes: nodes, up: simulable(fits.up), down: simulable(fits.down),
        }
    });
    #{ all: fitted.pop(), clusters: fitted }
}

private fn ranked(lengths, families, options) {
    let phases = if "hyper_exp" in families || "coxian" in families { options.phases };
    let fits = fit_all(lengths, #{ families: families, phases: phases });
    fits[is_finite(fits.aic)]
}

// Kleinrock's formula needs a variance.
private fn simulable(fits) {
    fits.filter(|row| is_finite(row.dist.variance()))[0].dist
}

/// Measures goodness of fit as the paper does. For each cluster and family of distributions, it averages the p-values
/// of the Anderson-Darling and Kolmogorov-Smirnov tests over samples of 30. It returns them for `up` and for `down`.
fn p_values(fitted) {
    let sides = #{};
    for side in ["up", "down"] {
        sides[side] = par_map(fitted.clusters + [fitted.all], |c| {
            // Each test sorts the values, which takes no time if they are in order already.
            let values = sorted(c.lengths[side].complete);
            let size = min(30, values.len());
            let mean_p = |dist, name| quietly(|| mean_p_value(values, dist, #{ statistic: name, size: size })).p_value;
            let scores = map(c.fits[side].sorted("family"), |row| {
                #{ family: row.family, ad: mean_p.call(row.dist, "ad"), ks: mean_p.call(row.dist, "ks") }
            });
            #{ cluster: c.name, scores: scores }
        });
    }
    sides
}

/// Draws a million uptimes (`up`) and downtimes (`down`) from the paper's six models together. Each model contributes
/// in proportion to how often its nodes fail.
fn pool_published_models() {
    let clusters = seti::clusters();
    let cycling = vector(clusters.map(|c| c.nodes / (c.up.mean() + c.down.mean())));
    let pooled = |side| mixture(cycling / sum(cycling), map(clusters, |c| c[side])).sample(1e6);
    let up = pooled.call("up");
    #{ up: up, down: pooled.call("down") }
}

/// The uptimes and downtimes of all the fitted hosts. As in the paper, censored lengths count as if they were complete.
fn pool(fitted) {
    #{ up: fitted.all.lengths.up.values, down: fitted.all.lengths.down.values }
}

/// For each attribute that varies between hosts, a `test` of its independence from the clusters. A numeric attribute,
/// such as a speed, is divided into quartiles for the test, and comes with its `values`.
///
/// Options: `ignore`, an array of attributes to leave out.
fn compare_attributes(trace, partition, options) {
    let o = with_defaults(options, #{ ignore: [] });
    let hosts = members(partition).join(trace.per_host(), "host");
    let compared = [];
    if unique(hosts.label).len() < 2 { return compared }
    for name in trace.attributes.filter(|name| name !in o.ignore) {
        let values = hosts[if `host.${name}` in hosts.columns() { `host.${name}` } else { name }];
        let is_measurement = type_of(values) == "vector" && unique(values).len() > 12;
        let classes = if is_measurement { quartile_of(values) } else { values };
        let distinct = unique(classes).len();
        if distinct < 2 || distinct > hosts.len() / 2 { continue }
        compared.push(#{
            attribute: name,
            test: quietly(|| independence_test(hosts.label, classes)),
            values: if is_measurement { table(#{ cluster: hosts.label + 1, value: values }) },
        });
    }
    compared
}

private fn quartile_of(values) {
    let edges = quantile(values[is_finite(values)], [0.25, 0.5, 0.75]);
    (values > edges[0]) + (values > edges[1]) + (values > edges[2])
}

// ---- Simulating

/// The paper's six models, each with its amount of `work` and the `trace` of the hosts that were drawn from it.
fn published_clusters(trace, works) {
    let planted = trace.per_host().planted;
    seti::clusters().map(|model, i| {
        let is_own = planted == i + 1;
        model + #{ name: `${i + 1}`, work: works[i], trace: if any(is_own) { trace.select(is_own) } }
    })
}

private fn model_of(c) {
    #{ nodes: c.nodes, up: c.up, down: c.down }
}

private fn replay_of(c) {
    if c.trace == () { throw `no host of cluster ${c.name} is left to replay; generate more hosts` }
    #{ nodes: c.nodes, trace: c.trace }
}

// The mean number of nodes that are up.
private fn capacity(c) {
    c.nodes * c.up.mean() / (c.up.mean() + c.down.mean())
}

/// The completion times of one divisible job on each cluster, by Kleinrock's formula (`theory`) and by simulation
/// (`model`). A cluster with no `work` gets one day's work.
///
/// Options: `runs` (1,000); `replay`, to add a replay of the `trace` (false); `equal_parts`, to add runs in which each
/// node gets a fixed part of the work (false).
fn divisible_jobs(clusters, options) {
    let o = with_defaults(options, #{ runs: 1000, replay: false, equal_parts: false });
    map(clusters, |c| {
        let task = #{ work: c.get("work") ?? capacity(c) * days(1), runs: o.runs };
        let times = #{ cluster: c.name, nodes: c.nodes, theory: kleinrock(model_of(c) + #{ work: task.work }) };
        times.model = simulate_job(model_of(c) + task);
        let in_equal_parts = #{ runs: max(2, div(o.runs, 10)), split: "static" };
        times.equal_parts = if o.equal_parts { simulate_job(model_of(c) + task + in_equal_parts) };
        // With equal parts, the replay gets its own random stream, so that asking for it changes no other result.
        let seed = if o.equal_parts { seed_for(`replay of ${c.name}`) };
        times.trace = if o.replay { simulate_job(replay_of(c) + task + #{ seed: seed }) };
        times
    })
}

/// Joins the clusters into one system for `broker` to run on. It has a workload for each kind of task, which is given
/// by its `mean` and `sd`. Jobs are scaled to the system's capacity, so that an arrival rate means the same load as in
/// the paper.
///
/// Options: `fluid_jobs` (250,000) and `pinned_jobs` (8,000), the jobs in a run with each kind of service; `replay`, to
/// run on the trace too (false).
fn make_grid(clusters, tasks, options) {
    let o = with_defaults(options, #{ fluid_jobs: 250000, pinned_jobs: 8000, replay: false });
    let relative_size = sum(map(clusters, |c| capacity(c))) / sum(map(seti::clusters(), |c| capacity(c)));
    // Smaller jobs are quicker to simulate, so there can be more of them.
    let pinned_jobs = min(round(o.pinned_jobs / min(1, relative_size)), max(o.pinned_jobs, o.fluid_jobs));
    let grid = #{
        models: map(clusters, |c| model_of(c)), trace: if o.replay { map(clusters, |c| replay_of(c)) },
        tasks: tasks, job_sizes: gamma(5, 200 * relative_size), pinned_jobs: pinned_jobs,
        // Common random numbers: with one seed, every policy meets the same jobs and the same failures.
        seed: replicate(1, |seed| seed)[0],
    };
    // Fluid service needs only each job's work, so its jobs are drawn once and replayed at each rate.
    let fluid_jobs = map(tasks, |task| generate_jobs(workload_of(grid, task, 1) + #{ jobs: o.fluid_jobs }));
    grid + #{ fluid_jobs: fluid_jobs }
}

private fn workload_of(grid, task, rate) {
    seti::workload(rate, task.mean, task.sd) + #{ tasks: grid.job_sizes, seed: grid.seed }
}

/// One run of `simulate_broker` on a grid from `make_grid`.
///
/// Options: `policy`, a name or a closure ("billiard"); `rate`, in jobs an hour (1.65); `service` ("pinned"); `task`,
/// the index of the kind of task (0); `nodes`, whether the "models" or the "trace" drive the nodes ("models"); `jobs`,
/// the number of jobs with pinned service.
fn broker(grid, options) {
    let usual = #{ policy: "billiard", rate: 1.65, service: "pinned", task: 0, nodes: "models" };
    let o = with_defaults(options, usual + #{ jobs: grid.pinned_jobs });
    let load = if o.service == "fluid" {
        let jobs = grid.fluid_jobs[o.task];
        #{ jobs: jobs.add_column("arrival", jobs.arrival / o.rate), seed: grid.seed }
    } else {
        workload_of(grid, grid.tasks[o.task], o.rate) + #{ jobs: o.jobs }
    };
    // An overloaded run says so in its field `stable`.
    quietly(|| simulate_broker(load + #{ clusters: grid[o.nodes], service: o.service, policy: o.policy }))
}

/// For each service and kind of task, a table of `points`: the mean completion time under each of the `policies` at
/// each of the `rates`. The default policies are the paper's three.
fn broker_curves(grid, options) {
    let usual = #{ rates: [0.5, 1, 1.4, 1.65, 1.75], policies: ["bernoulli", "billiard", "random"] };
    let o = with_defaults(options, usual);
    let curves = [];
    for service in ["pinned", "fluid"] {
        // A fluid server has only its mean capacity, so a trace would change nothing in it.
        let drivers = if service == "pinned" && grid.trace != () { ["models", "trace"] } else { ["models"] };
        for (task, kind) in grid.tasks {
            let cases = [];
            for nodes in drivers {
                for rate in o.rates {
                    let same_load = #{ nodes: nodes, rate: rate * grid.tasks[0].mean / task.mean };
                    for policy in o.policies { cases.push(same_load + #{ policy: policy }) }
                }
            }
            let points = par_map(cases, |one| {
                let run = broker(grid, one + #{ service: service, task: kind });
                one + #{ mean: run.mean, low: run.ci[0], high: run.ci[1], stable: run.stable }
            });
            curves.push(#{ service: service, kind: kind, task: task.mean, points: table(points) });
        }
    }
    curves
}

/// Makes a longer run of each policy at one arrival `rate`. The results `pinned` and `fluid` map each policy to its run
/// with that service. If the grid has a trace, `trace` does the same for pinned service on it. The `policies` must
/// include the paper's three.
fn compare_policies(grid, options) {
    let usual = ["random", "bernoulli", "billiard", "shortest_queue", "least_work"];
    let o = with_defaults(options, #{ rate: 1.65, policies: usual });
    let busy = #{ rate: o.rate, jobs: max(grid.pinned_jobs, min(3 * grid.pinned_jobs, 250000)) };
    let by_policy = |changes| {
        let runs = par_map(o.policies, |policy| broker(grid, busy + changes + #{ policy: policy }));
        result(runs.map(|run, i| [o.policies[i], run]))
    };
    o + #{
        clusters: grid.models.len(),
        pinned: by_policy.call(#{ service: "pinned" }),
        fluid: by_policy.call(#{ service: "fluid" }),
        trace: if grid.trace != () { by_policy.call(#{ nodes: "trace" }) },
    }
}

/// Six remedies for the tasks that hold up a job, which are not in the paper. Each has a `name`, and `rules` that are
/// options of `simulate_broker`. A remedy that extends another comes after it, since the report names the first of
/// those that tie.
fn usual_remedies() {
    let moving = #{ after_outage: "migrate", detect: minutes(10) };
    let saving = moving + #{ every: minutes(30), cost: minutes(1) };
    [
        #{ name: "longest up", rules: #{ pick: "longest_up" } },
        #{ name: "copy stalled tasks", rules: #{ replicas: 3, copy: "stalled" } },
        #{ name: "two copies", rules: #{ replicas: 2 } },
        #{ name: "migrate", rules: moving },
        #{ name: "migrate with checkpoints", rules: saving },
        #{ name: "longest up, migrate with checkpoints", rules: saving + #{ pick: "longest_up" } },
    ]
}

/// Simulates pinned service under the Billiard policy, first with no remedy and then with each one, on the same jobs
/// and failures. Each row has the `mean` completion time, and its `ratio` to that of the first row with a 95%
/// confidence interval from `low` to `high`. It also has the `wasted` work as a share of the work that the jobs need,
/// and whether any run was `overloaded`.
///
/// Options: `rate`, in jobs an hour (1); `jobs` in a run (200); `runs` (5).
fn try_remedies(grid, remedies, options) {
    let o = with_defaults(options, #{ rate: 1, jobs: 200, runs: 5 });
    let first_seed = seed_for("remedies") % 1000000;
    let loads = map(0..o.runs, |i| workload_of(grid, grid.tasks[0], o.rate) + #{ jobs: o.jobs, seed: first_seed + i });
    let work = sum(map(loads, |load| { let jobs = generate_jobs(load); sum(jobs.tasks * jobs.runtime) }));
    let cases = [#{ name: "none", rules: #{} }] + remedies;
    let runs = map(cases, |one| par_map(loads, |load| {
        quietly(|| simulate_broker(load + one.rules + #{ clusters: grid.models }))
    }, #{ seed: first_seed }));
    let means = map(runs, |own| vector(map(own, |run| run.mean)));
    let rows = cases.map(|one, i| {
        // Mean completion times are skewed, and their logarithms much less so.
        let changes = ln(means[i] / means[0]);
        let ci = exp(mean_ci(changes));
        #{
            remedy: one.name, mean: mean(means[i]), ratio: exp(mean(changes)), low: ci[0], high: ci[1],
            wasted: sum(map(runs[i], |run| run.wasted)) / work, overloaded: runs[i].some(|run| !run.stable),
        }
    });
    o + #{ rows: rows }
}

// ---- Our figures for the paper's claims, by their keys in the module `published`

/// Our figures for the paper's claims about screening, clustering and fitting. `pooled` is from `pool` or
/// `pool_published_models`, or is `()`.
fn discovery_figures(screened, clustering, jointly, pooled) {
    let figures = #{
        random_share: screened.counts.random / screened.counts.tested,
        clusters: clustering.best.k,
        centroid_distance: #{ computed: clustering.between_six },
    };
    if clustering.six.k != 6 && clustering.most >= 6 {
        figures.centroid_distance.no_verdict = `k-means ended with ${clustering.six.k} clusters instead of 6`;
    }
    for row in screened.by_test.filter(|row| row.test in ["runs", "runs_up_down", "kendall"]) {
        figures[`up_${row.test}`] = row.up;
        figures[`down_${row.test}`] = row.down;
    }
    if jointly != () { figures.joint_clusters = jointly.k }
    if pooled == () { return figures }

    let up = pooled.up / hours(1);
    let as_weibull = fit(up, "weibull").params;
    let as_gamma = fit(up, "gamma").params;
    let down = fit(pooled.down / hours(1), "lognormal").params;
    figures + #{
        weibull_shape: as_weibull.shape, weibull_scale: as_weibull.scale,
        gamma_shape: as_gamma.shape, gamma_scale: as_gamma.scale,
        lognormal_sigma: down.sigma, lognormal_mu: down.mu, mass_of_shortest: mass_of_shortest(up),
    }
}

/// Our figures for the paper's claims about the divisible jobs and the brokers.
fn simulation_figures(jobs, busy) {
    let figures = #{};
    for (job, i) in jobs.extract(0, 6) { figures[`job_${i + 1}`] = to_hours(job.model.mean()) }
    let ratio = |a, b| if a.stable && b.stable { a.mean / b.mean } else { #{ no_verdict: "a cluster is overloaded" } };
    figures.pinned_ratio = ratio.call(busy.pinned.bernoulli, busy.pinned.billiard);
    figures.fluid_ratio = ratio.call(busy.fluid.bernoulli, busy.fluid.billiard);
    if busy.trace != () { figures.model_over_trace = ratio.call(busy.pinned.billiard, busy.trace.billiard) }
    figures
}
