//! The sections of the SETI@home study's report. Each shows and records what a step of the method gave. The `origin` of
//! the hosts is "generated", "seti" for the paper's own trace, or "other".

import "std/common" as common;

/// Titles the report after its input.
fn title(input) {
    report_title(`Host models and brokers for ${if input == "" { "SETI@home" } else { common::file_name(input) }}`);
}

/// What `method::clean` removed.
fn cleaning(cleaned, origin) {
    let every = format_duration(cleaned.benchmark_every);
    if origin == "generated" {
        note("These hosts are generated from the paper's six models, so they test the method and are no evidence about "
            + `SETI@home. Each runs a one-minute benchmark after ${every} up. The paper's own trace was released in `
            + "the Failure Trace Archive, but we could not obtain it. If you have it, run the study with "
            + "`--set input=FOLDER --set dataset=seti`.");
    }
    note(`The trace has ${format_count(cleaned.hosts, "host")} and ${format_count(cleaned.failures, "failure")}. `
        + if cleaned.benchmarks == 0 {
            `None is a short outage after ${every} up, so none was removed as a benchmark.`
        } else {
            `Short outages after ${every} up count as benchmarks, which removed ${format_number(cleaned.benchmarks)}.`
        });
    if cleaned.instant > 0 {
        note(`${format_count(cleaned.instant, "outage")} took no time. The uptimes on both sides of each were joined.`);
    }
    record("benchmark_gaps", cleaned.benchmarks);
}

/// The hosts that `method::screen` kept, and their uptimes and downtimes.
fn screening(screened, origin) {
    let hosts = screened.counts;
    finding(`Of ${format_count(hosts.all, "host")}, ${format_number(hosts.all - hosts.tested)} have under `
        + `${screened.least} uptimes or downtimes, ${format_number(hosts.tested - hosts.random)} fail a test of `
        + `randomness, and ${format_number(hosts.random)} remain.`);
    record("hosts", hosts);

    if !screened.by_test.is_empty() {
        let columns = ["test", ["up", "uptimes", "share"], ["down", "downtimes", "share"]];
        show(table(screened.by_test, #{ columns: columns }), #{
            title: "Tested hosts that pass each test",
            caption: `${format_share(hosts.random / hosts.tested)} pass them all. In the paper's trace, 21% of the `
                + "hosts tested passed its three tests."
                + if origin == "generated" { " Here the share follows from how the hosts were generated." } else { "" },
        });
    }
    if screened.by_attribute != () {
        show(table(screened.by_attribute, #{ units: #{ passed: "share" } }), #{
            title: "Generated hosts that pass every test",
            caption: "An ideal screen would pass all the random hosts and no others.",
        });
        record("pass_rates", screened.by_attribute);
    }
    show(plot_histogram(screened.uptimes, #{ x_label: "uptime" }), #{ title: "Uptimes of the random hosts" });
    show(plot_histogram(screened.downtimes, #{ x_label: "downtime" }), #{ title: "Downtimes of the random hosts" });
    show(plot_mass_count(screened.uptimes.values, #{ x_label: "uptime" }), #{
        title: "Mass and count of uptimes",
        caption: `The shortest 80% of the uptimes hold ${format_share(screened.mass_of_shortest)} of the time up.`,
    });
}

/// The tree and the Dunn index of `method::cluster`.
fn kmeans_clusters(found) {
    show(plot_dendrogram(found.tree), #{
        title: `Average linkage of ${format_count(found.leaves.len(), "host")}`,
        caption: `The distance is ${distance_of(found)}. ` + if has_published_distance(found) {
            `A cut at height 1 leaves ${format_count(found.groups_at_height_1, "group")}; the paper found 5 to 10.`
        } else {
            "The paper cuts its tree at height 1, but that height belongs to cvm on 30 uptimes."
        },
    });
    show(plot(found.dunn, #{ x: "k", y: "index", kind: "bars", x_label: "clusters", y_label: "Dunn index" }), #{
        title: "The Dunn index of k-means",
        caption: "The index is the least distance between two centroids, over the largest mean distance within a "
            + `cluster. Higher is better, and it is highest for ${found.dunn.k[argmax(found.dunn.index)]} clusters.`,
    });
}

private fn distance_of(clustering) {
    let name = if type_of(clustering.metric) == "string" { clustering.metric } else { "your own metric" };
    `${name} on ${clustering.size} uptimes`
}

private fn has_published_distance(clustering) {
    distance_of(clustering) == "cvm on 30 uptimes"
}

/// How far the variants of `method::sensitivity` agree.
fn sensitivity(found) {
    let rows = found.rows.add_column("uptimes", |row| `${row.size} uptimes`);
    let reference = if found.has_truth { "the planted ones" } else { `those by ${found.own} on ${found.size} uptimes` };
    let usual = rows[(rows.metric == found.own) & (rows.size == found.size)].agreement[0];
    show(plot(rows, #{ x: "metric", y: "agreement", by: "uptimes", y_label: "adjusted Rand index" }), #{
        title: "k-means by metric and size of subsample",
        caption: `Each bar is the agreement of ${found.k} clusters of ${format_count(found.hosts, "host")} with `
            + `${reference}; 1 is perfect and 0 is chance. Every metric gets the same subsample, and the smaller sizes `
            + "are parts of it. The last bar draws it afresh, which alone "
            + `moves the agreement from ${two_decimals(usual)} to `
            + `${two_decimals(rows.agreement[-1])}.`,
    });
    record("sensitivity", table(found.rows, #{ columns: ["metric", "size", "agreement"] }));
}

private fn two_decimals(x) {
    format_number(round(x, 2))
}

/// The clusters of `method::cluster_jointly`.
fn joint_clustering(found) {
    if found == () {
        note("Too few hosts have enough downtimes to be clustered by uptimes and downtimes together.");
        return;
    }
    note(`By uptimes and downtimes together, the Dunn index divides the tree of ${format_count(found.hosts, "host")} `
        + `into ${found.k} clusters, of ${format_list(map(found.sizes, |size| format_number(size)))} hosts. The paper `
        + "tried this too. It found two clusters, one much larger than the other, and went on with uptimes alone.");
    record("joint_clusters", found);
}

/// The likelihood mixture beside k-means. `recovery` is from `method::recovery`, or is `()`.
fn likelihood(mixture, clustering, recovery) {
    note("This step is not in the paper. Each host draws all its uptimes from one of k gamma or Weibull distributions, "
        + "and BIC chooses k. Unlike a distance between subsamples, it uses every uptime.");
    let scores = mixture.scores.add_column("delta_bic", mixture.scores.bic - min(mixture.scores.bic));
    show(table(scores, #{ columns: ["k", ["loglik", "log-likelihood"], ["delta_bic", "BIC above the best"]] }), #{
        title: "The mixture for each number of clusters",
        caption: "Where neither family suits the uptimes, or hosts differ by degrees, BIC adds clusters to make up for "
            + "it, so they need not be kinds of host."
            + if mixture.k == clustering.most { " Here it reached the most that it may try." } else { "" },
    });
    record("clusters", #{ kmeans: clustering.best.k, mixture: mixture.k });

    let by_distance = `k-means by ${distance_of(clustering)}`;
    if recovery == () {
        finding(`With the Dunn index, ${by_distance} finds ${clustering.best.k} clusters. The likelihood mixture finds `
            + `${mixture.k}.`);
        return;
    }
    let columns = ["method", "k", ["all", "all hosts", "plain", 2], ["gammas", "gamma clusters only", "plain", 2]];
    let shown = table(recovery, #{ columns: columns });
    show(shown, #{
        title: "Recovery of the planted clusters",
        caption: "The figures are adjusted Rand indices. One Weibull cluster holds most of the hosts, so the last "
            + "column leaves it out. Hosts that passed the screen without being random are included.",
    });
    record("recovery", shown);
    finding(`On the 6 planted clusters, ${by_distance} reaches an adjusted Rand index of `
        + `${two_decimals(recovery.all[1])} with ${clustering.six.k} clusters, and the likelihood mixture reaches `
        + `${two_decimals(recovery.all[2])}. Knowing the true distributions gives ${two_decimals(recovery.all[3])}. `
        + `The Dunn index picks ${clustering.best.k} clusters.`);
}

/// The models of `method::fit_clusters`, and how well they fit. `clusterer` is "kmeans" or "mixture".
fn fits(fitted, p_values, clusterer, clustering) {
    note(`These are the clusters of ${if clusterer == "kmeans" { "k-means" } else { "the likelihood mixture" }}, `
        + "numbered by rising uptime. The row `all` is for all their hosts together. Lengths of zero are left out.");
    if clusterer != "kmeans" {
        let remark = "The models come from the likelihood mixture, so `metric` and `size` do not change them. "
            + "Use `--set method=kmeans` to fit the clusters of k-means.";
        if has_published_distance(clustering) { note(remark) } else { finding(remark) }
    }
    let rows = map(fitted.clusters + [fitted.all], |c| {
        #{ cluster: c.name, hosts: c.trace.hosts.len(), share: c.share_of_time_up, uptime: c.up, downtime: c.down }
    });
    let columns = ["cluster", ["hosts", "hosts", "count"], ["share", "time up", "share"], "uptime", "downtime"];
    show(table(rows, #{ columns: columns }), #{
        title: "The models found",
        caption: "Each is the best distribution by AIC that has a finite variance.",
    });
    let model_of = |c| #{ nodes: c.nodes, up: c.up, down: c.down };
    record("models", map(fitted.clusters, model_of));
    record("model_of_all_hosts", model_of.call(fitted.all));

    for side in ["up", "down"] {
        cdfs_by_cluster(fitted, side);
        let rows = map(p_values[side], |row| {
            let cells = map(row.scores, |s| [s.family, `${two_decimals(s.ad)} / ${two_decimals(s.ks)}`]);
            result([["cluster", row.cluster]] + cells)
        });
        show(table(rows), #{
            title: `Mean p-values for ${side}times`,
            caption: "Each cell has the Anderson-Darling and then the Kolmogorov-Smirnov p-value, averaged over 1,000 "
                + "subsamples of 30. The true distribution scores 0.50, and tied values lower every score.",
        });
    }
    for c in fitted.clusters {
        for side in ["up", "down"] {
            let figure = plot_pp(c.lengths[side], #{ fits: c.fits[side].head(2) });
            show(figure, #{ title: `PP plot of ${side}times, cluster ${c.name}` });
        }
    }
}

private fn cdfs_by_cluster(fitted, side) {
    let lengths = spread_over(fitted.all.lengths[side].values);
    let curves = map(fitted.clusters, |c| {
        let shares = 1 - quietly(|| kaplan_meier(c.lengths[side]).sf(lengths));
        table(#{ length: lengths, share: shares }).add_column("curve", `cluster ${c.name}`)
    });
    show(plot_cdfs(curves, `${side}time`), #{ title: `CDF of ${side}times by cluster` });
}

private fn spread_over(values) {
    let ends = quantile(values[values > 0], [0.001, 0.9999]);
    logspace(ends[0], ends[1], 200)
}

private fn plot_cdfs(curves, label) {
    let points = table(concat(curves), #{ units: #{ length: "seconds", share: "share" } });
    plot(points, #{ x: "length", y: "share", by: "curve", log_x: true, x_label: label, y_label: "share at or below" })
}

/// Whether an attribute could have given the clusters, from `method::compare_attributes`.
fn attributes(compared, origin) {
    if compared.is_empty() {
        note("The trace has no attribute that varies between hosts, or there is only one cluster.");
        return;
    }
    let tests = table(map(compared, |c| #{ attribute: c.attribute, v: c.test.cramers_v, p: c.test.p_value }));
    show(table(tests, #{ columns: ["attribute", ["v", "Cramér's V"], ["p", "p-value"]] }), #{
        title: "Could an attribute have given the same clusters",
        caption: "V runs from 0 (unrelated) to 1 (the attribute decides the cluster), and is largest for "
            + `${tests.attribute[argmax(tests.v)]}. The p-value is rough where clusters are small.`
            + if origin == "generated" { " These attributes were drawn at random." } else { "" },
    });

    // The most closely related come first, since a figure can tell only a few apart.
    compared.sort(|a, b| (b.test.cramers_v - a.test.cramers_v).sign());
    let labels = compared.filter(|c| c.values == ()).extract(0, 6);
    if !labels.is_empty() {
        let cells = concat(map(labels, |c| {
            c.test.counts.select(["expected", "observed"]).add_column("attribute", c.attribute)
        }));
        let axes = #{ x: "expected", y: "observed", x_label: "hosts expected", y_label: "hosts found" };
        show(plot(cells, axes + #{ by: "attribute", kind: "points", diagonal: true }), #{
            title: "Expected and actual numbers of hosts",
            caption: "Each point is one value of an attribute in one cluster. It lies on the line if that value is as "
                + "common in the cluster as among all hosts.",
        });
    }
    for c in compared.filter(|c| c.values != ()).extract(0, 4) {
        show(plot_box(c.values, #{ x: "cluster", y: "value", y_label: c.attribute }), #{
            title: `${c.attribute} by cluster`,
            caption: "A box holds the middle half of a cluster's hosts, with a line at their median.",
        });
    }
}

/// The completion times of `method::divisible_jobs`.
fn divisible_jobs(jobs, origin) {
    note(if origin == "generated" {
        "From here on the clusters are the paper's own, with its numbering and its amounts of work, so the models "
            + "found above play no part."
    } else {
        "Each job is a day's work for its cluster."
    } + " Nodes start in equilibrium and share the work as they go.");

    let ways = ["theory", "model", "equal_parts", "trace"].filter(|way| jobs[0][way] != ());
    let timed = ways + ["theory_sd", "model_sd"];
    let rows = map(jobs, |job| {
        let row = #{ cluster: job.cluster, nodes: job.nodes, theory_sd: job.theory.sd(), model_sd: job.model.sd() };
        for way in ways { row[way] = job[way].mean() }
        row
    });
    let times = table(rows, #{ columns: ["cluster", "nodes"] + timed, units: common::in_unit(timed, "seconds") });
    let in_hours = timed.reduce(|all, column| all.add_column(column, to_hours(all[column])), times);
    let labels = #{ theory_sd: "sd, theory", model_sd: "sd, model" };
    if "equal_parts" in ways { labels.equal_parts = "equal parts" }
    show(in_hours.rename(labels), #{
        title: "Mean completion time of a divisible job, in hours",
        caption: "Theory is Kleinrock's formula, whose spread assumes that each node goes through many cycles. The "
            + `simulated spread is ${span_of(times.model_sd / times.theory_sd)} of it.`
            + if "equal_parts" in ways { " In equal parts, the job waits for its slowest node." } else { "" },
    });
    record("completion", times);
    for job in jobs { densities(job) }
    if "trace" in ways {
        finding("For one divisible job, the models miss the completion time on the trace itself by "
            + `${span_of(abs(times.model / times.trace - 1))}.`);
    }
}

private fn span_of(shares) {
    unique([min(shares), max(shares)].map(|share| format_share(share))).reduce(|low, high| {
        if low == () { high } else { `${low} to ${high}` }
    })
}

private fn densities(job) {
    let sources = [["Kleinrock's formula", job.theory], ["simulated on the model", empirical(job.model)]];
    if job.trace != () { sources.push(["simulated on the trace", empirical(job.trace)]) }
    let ends = concat(map(sources, |source| source[1].quantile([0.005, 0.995])));
    let edges = linspace(min(ends), max(ends), 61);
    let middles = (edges[1..] + edges[..60]) / 2;
    let curves = map(sources, |source| {
        table(#{ time: middles, share: diff(source[1].cdf(edges)) }).add_column("source", source[0])
    });
    let points = table(concat(curves), #{ units: #{ time: "seconds", share: "share" } });
    let axes = #{ x: "time", y: "share", by: "source", x_label: "completion time", y_label: "share of runs" };
    show(plot(points, axes), #{
        title: `Completion times on cluster ${job.cluster}`,
        caption: `The curves give the share in each bin of ${format_duration(edges[1] - edges[0])}.`,
    });
}

/// The curves of `method::broker_curves`.
fn broker_curves(curves) {
    note("The paper leaves open how a cluster serves its queue, so there are two readings. Pinned service follows its "
        + "text: a task stays on its node through outages. Fluid service makes each cluster one server at its mean "
        + "capacity. Every policy meets the same jobs and the same failures (common random numbers).");
    for curve in curves {
        let points = table(curve.points, #{ units: common::in_unit(["mean", "low", "high"], "seconds") });
        let kept = points[(points.nodes == "models") & (points.policy != "random")];
        record(`${curve.service}_${curve.kind + 1}`, kept.select(["high", "low", "mean", "policy", "rate", "stable"]));
        let has_trace = any(points.nodes == "trace");
        if has_trace { record(`${curve.service}_${curve.kind + 1}_on_trace`, points[points.nodes == "trace"]) }

        let named = points.add_column("curve", |row| row.policy + if has_trace { `, ${row.nodes}` } else { "" });
        let service = if curve.service == "pinned" { "Pinned" } else { "Fluid" };
        let heading = `${service} service, tasks of ${format_duration(curve.task)}`;
        steady_means(named, heading);
        if curve.service == "pinned" && !all(named.stable) { all_means(named, heading) }
    }
}

private fn rate_axes() {
    #{ x: "rate", y: "mean", by: "curve", x_label: "jobs an hour", y_label: "mean completion time" }
}

private fn steady_means(points, heading) {
    let steady = points[points.stable];
    if steady.len() == 0 {
        note(`${heading}: every policy overloads a cluster at every rate.`);
        return;
    }
    let is_bounded = is_finite(steady.high);
    for end in ["low", "high"] { steady = steady.add_column(end, if_else(is_bounded, steady[end], ())) }
    let overloaded = format_list(unique(points[!points.stable].policy));
    show(plot(steady, rate_axes() + if any(is_bounded) { #{ low: "low", high: "high" } } else { #{} }), #{
        title: heading,
        caption: "The bands are 95% confidence intervals from batch means."
            + if all(is_bounded) { "" } else { " A point without one comes from a run too short to have it." }
            + if all(points.stable) { "" } else { ` Points where ${overloaded} overloads a cluster are left out.` },
    });
}

private fn all_means(points, heading) {
    show(plot(points, rate_axes() + #{ log_y: true }), #{
        title: `${heading}, with the overloaded runs`,
        caption: `In ${sum(!points.stable)} of these ${points.len()} runs, under `
            + `${format_list(unique(points[!points.stable].policy))}, a cluster gets more work than it can do. Such a `
            + "run has no steady mean: a longer one would lie higher still.",
    });
}

/// The policies at one rate, from `method::compare_policies`.
fn policies(busy, origin) {
    let rows = map(busy.policies, |policy| {
        #{ policy: policy, pinned: mean_time(busy.pinned[policy]), fluid: mean_time(busy.fluid[policy]) }
    });
    show(table(rows, #{ columns: ["policy", "pinned", "fluid"] }), #{
        title: `Mean completion time at ${busy.rate} jobs an hour`,
        caption: "In brackets is the 95% confidence interval, where the run is long enough for one. Shortest queue and "
            + "least work are not in the paper. A policy that diverges overloads a cluster, and has no steady mean.",
    });
    record("busy", map(["pinned", "fluid"], |service| {
        let runs = busy[service];
        let means = map(busy.policies, |policy| [policy, if runs[policy].stable { runs[policy].mean }]);
        result([["service", service]] + means)
    }));
    completion_cdfs(busy);
    ratio_of_policies(busy, origin);
    cost_of_pinning(busy);
    if busy.trace != () { models_against_trace(busy, origin) }
}

private fn mean_time(run) {
    if !run.stable { return "diverges" }
    let in_hours = |seconds| format_number(to_hours(seconds), 3);
    let ci = if run.too_short { "run too short" } else { `${in_hours.call(run.ci[0])} to ${in_hours.call(run.ci[1])}` };
    `${in_hours.call(run.mean)} h (${ci})`
}

private fn completion_cdfs(busy) {
    let runs = map(busy.policies, |policy| [policy, busy.pinned[policy]]);
    if busy.trace != () {
        runs += map(["random", "bernoulli", "billiard"], |policy| [`${policy}, trace`, busy.trace[policy]]);
    }
    let times = spread_over(concat(map(runs, |run| run[1].times)));
    let curves = map(runs, |run| {
        let name = if run[1].stable { run[0] } else { `${run[0]} (overloaded)` };
        table(#{ length: times, share: empirical(run[1].times).cdf(times) }).add_column("curve", name)
    });
    show(plot_cdfs(curves, "completion time"), #{
        title: "CDF of completion times with pinned service",
        caption: if runs.some(|run| !run[1].stable) { "The tail of an overloaded run grows with the run's length." },
    });
}

private fn ratio_of_policies(busy, origin) {
    if busy.clusters < 2 { return }
    let ratios = [];
    let is_rough = false;
    for service in ["pinned", "fluid"] {
        let runs = busy[service];
        if runs.bernoulli.stable && runs.billiard.stable {
            let ratio = format_number(runs.bernoulli.mean / runs.billiard.mean, 3);
            ratios.push(`${ratio} times as long with ${service} service`);
            is_rough |= runs.bernoulli.too_short || runs.billiard.too_short;
        }
    }
    if ratios.is_empty() {
        finding(`At ${busy.rate} jobs an hour the system is overloaded, so the policies cannot be compared. Lower the `
            + "parameter `busy_rate`.");
        return;
    }
    finding(`At ${busy.rate} jobs an hour, jobs under Bernoulli take ${format_list(ratios)} as under Billiard.`
        + if is_rough { " Not all of those runs are long enough for a confidence interval." } else { "" }
        + if busy.rate == 1.65 && origin != "other" { " The paper reports 10 times." } else { "" }
        + if busy.fluid.random.stable { "" } else { " Random routing overloads a cluster." });
}

private fn cost_of_pinning(busy) {
    let best = map(["pinned", "fluid"], |service| {
        let steady = map(busy.policies, |policy| busy[service][policy]).filter(|run| run.stable);
        common::if_any(steady, |runs| min(map(runs, |run| run.mean)))
    });
    if best[0] == () || best[1] == () || best[0] < 5 * best[1] { return }
    note(`The best policy takes ${format_duration(best[0])} with pinned service and ${format_duration(best[1])} with `
        + "fluid service. A pinned job waits for its slowest task, through any outage of that task's node, and "
        + "choosing another cluster does little about that.");
}

private fn models_against_trace(busy, origin) {
    let rows = map(busy.policies, |policy| {
        #{ policy: policy, models: mean_time(busy.pinned[policy]), trace: mean_time(busy.trace[policy]) }
    });
    show(table(rows, #{ columns: ["policy", "models", "trace"] }), #{
        title: "Nodes driven by the models and by the trace",
        caption: "Service is pinned. Replayed nodes start at independent points of the trace, so neither column has "
            + "correlated failures.",
    });
    let models = busy.pinned.billiard;
    let trace = busy.trace.billiard;
    record("billiard", #{ models: models.mean, trace: trace.mean, stable: models.stable && trace.stable });
    finding(if models.stable && trace.stable {
        `Under Billiard, the mean job takes ${mean_time(models)} on the models and ${mean_time(trace)} on the trace `
            + "itself. The paper's two agreed within 10%."
    } else {
        "Under Billiard a cluster is overloaded, so the models cannot be compared with the trace. Lower the parameter "
            + "`busy_rate`."
    });
}

/// The rows of `method::try_remedies`.
fn remedies(tried) {
    let rate = if tried.rate == 1 { "one job an hour" } else { `${tried.rate} jobs an hour` };
    note("This section is ours, and not the paper's. A pinned job waits for its slowest task, so these runs try other "
        + `ways to place, copy and move tasks, under Billiard at ${rate}.`);
    let rows = tried.rows;
    let shown = |ratio| format_number(ratio, if ratio < 0.95 { 2 } else { 3 });
    let ratio_of = |row| `${shown.call(row.ratio)} (${shown.call(row.low)} to ${shown.call(row.high)})`;
    let cells = rows.map(|row, i| result([
        ["remedy", row.remedy], ["mean time", if row.overloaded { "diverges" } else { format_duration(row.mean) }],
        ["ratio to none", if i > 0 && !row.overloaded { ratio_of.call(row) } else { "" }],
        ["wasted work", format_share(round(row.wasted, 3))],
    ]));
    show(table(cells), #{
        title: "Remedies for tasks that hold up a job",
        caption: `Each row is from the same ${tried.runs} runs of ${format_count(tried.jobs, "job")}, which start on `
            + "idle nodes. The ratio is the geometric mean over the runs, with its 95% confidence interval, which "
            + "is too narrow if long outages are so rare that these runs may have missed them. Wasted work is that "
            + "of lost and cancelled attempts, as a share of the jobs' own.",
    });
    record("remedies", table(rows, #{ columns: ["remedy", "mean", "ratio", "low", "high", "wasted", "overloaded"] }));

    if rows[0].overloaded {
        finding(`At ${rate} the system is overloaded, so the remedies cannot be compared. Lower the parameter `
            + "`remedy_rate`.");
        return;
    }
    let helpful = rows.filter(|row| !row.overloaded && row.high < 1);
    if helpful.is_empty() {
        finding("These runs cannot show that any of our own remedies for slow tasks shortens the mean job.");
        return;
    }
    let best = helpful[argmin(map(helpful, |row| row.mean))];
    finding(`Of our own remedies for slow tasks, "${best.remedy}" gave the shortest mean completion time: `
        + `${format_duration(best.mean)} instead of ${format_duration(rows[0].mean)}, while it wasted `
        + `${format_share(round(best.wasted, 3))} as much work as the jobs needed.`);
}
