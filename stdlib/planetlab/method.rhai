//! The steps of Padhye and Tripathi's study of PlanetLab. Each takes data and options, returns data, and shows nothing.
//! `u` is usage, as from `read_usage`. Times are in seconds, and a step is the time between two probes.
//!
//! A node is eligible while it meets a requirement with a margin. It is profiled if it also has a stable history. A
//! lapse is a run of probes that fail the requirement, and a gap is the time between two eligibility periods.

import "std/common" as common;
import "std/planetlab" as planetlab;
import "std/selection" as selection;

// ---- What to study

/// Returns the rules for when a node is eligible and when it is profiled: the options of `eligibility` and of
/// `profiled`, and the `lapses` to tolerate, in probes. The paper's time windows are 20 and 120 steps of 15 s. The
/// defaults here are the same numbers of steps.
///
/// Options: `history`, `margin`, `lost`, `leave`, `wait` and `previous`, as for `select_nodes`; `lapses` ([1, 2, 4]).
fn set_rules(u, options) {
    let usual = #{ history: 20 * u.step, margin: 2, lost: "fail", leave: "sample", lapses: [1, 2, 4] };
    let o = with_defaults(options, usual + #{ wait: (), previous: () });
    let wait = o.wait ?? o.history;
    #{
        eligibility: #{ history: o.history, margin: o.margin, lost: o.lost, leave: o.leave },
        profile: #{ wait: wait, previous: o.previous ?? 6 * wait },
        step: u.step, lapses: o.lapses, tolerate: common::middle(o.lapses) * u.step,
    }
}

/// Returns the plan of the study. It has the `resources` with their `levels`, the resources that measure usage
/// (`uses`), a requirement for each level (`cases`), three `joint` requirements, and the `need` to select nodes for.
///
/// Options: `levels` for each resource, least strict first (rounded quantiles); `joint`, the requirements `low`,
/// `medium` and `high` (made from the levels); `need` (the medium requirement); `uses` (inferred from `need` and from
/// the names of the resources); `units`, the words that follow a level of each resource, such as "GB of free memory".
fn requirements(u, options) {
    let o = with_defaults(options, #{ levels: #{}, joint: (), need: #{}, uses: (), units: #{} });
    let need = by_resource(u, o.need);
    let listed = if type_of(o.uses) == "string" { o.uses.split(",") } else { o.uses };
    let named_uses = if listed != () { map(listed, |name| resource_named(u, name)) };
    let uses = filter(u.resources, |name| {
        if type_of(need.get(name)) == "map" { return "at_least" !in need[name] }
        if named_uses != () { name in named_uses } else { sounds_like(name) == "use" }
    });

    let levels = by_resource(u, o.levels);
    for name in levels.keys() {
        levels[name] = vector(if type_of(levels[name]) in ["i64", "f64"] { [levels[name]] } else { levels[name] });
    }
    if o.levels.is_empty() {
        let overview = u.summary();
        for name in overview[overview.samples > 0].head(6).resource {
            levels[name] = usual_levels(u.series(name), name in uses);
        }
    }
    let resources = filter(u.resources, |name| name in levels && levels[name].len() > 0);
    if resources.is_empty() { throw "levels must give at least one level of one resource" }

    let cases = [];
    let joint = #{ low: #{}, medium: #{}, high: #{} };
    for name in resources {
        let bound = |level| if name in uses { #{ at_most: level } } else { #{ at_least: level } };
        let middle = common::middle(levels[name]);
        for level in levels[name] {
            let wanted = #{};
            wanted[name] = bound.call(level);
            cases.push(#{
                name: described(wanted), in_words: described(wanted, o.units), resource: name, requirement: wanted,
                is_middle: level == middle,
            });
        }
        joint.low[name] = bound.call(levels[name][0]);
        joint.medium[name] = bound.call(middle);
        joint.high[name] = bound.call(levels[name][-1]);
    }
    let joint = o.joint ?? joint;
    let wanted = if o.need.is_empty() { joint.medium } else { o.need };

    // These three are what the monitor writes, so their meaning is known.
    let is_known = named_uses != () || u.resources == ["cpu", "memory", "network"];
    let columns = u.per_host().columns();
    let is_doubtful = |name| !is_known && sounds_like(name) == () && name !in need && `capacity_${name}` !in columns;
    #{
        resources: resources, levels: levels, uses: uses, cases: cases, joint: joint,
        need: wanted, need_name: described(wanted), need_in_words: described(wanted, o.units),
        has_own_levels: !o.levels.is_empty(), doubtful: filter(resources, is_doubtful),
    }
}

// The same map with its keys spelt as the series spells them.
private fn by_resource(u, given) {
    let respelt = #{};
    for name in given.keys() { respelt[resource_named(u, name)] = given[name] }
    respelt
}

private fn resource_named(u, name) {
    let found = filter(u.resources, |own| own.to_lower() == `${name}`.to_lower());
    if found.is_empty() { throw `there is no resource "${name}"; choose from ${format_list(u.resources)}` }
    found[0]
}

// "free", "use", or `()` if the name does not say.
private fn sounds_like(name) {
    let name = name.to_lower();
    let has = |words| words.some(|word| name.contains(word));
    if has.call(["free", "avail", "idle", "spare"]) { return "free" }
    let of_traffic = ["net", "bandwidth", "traffic", "throughput"];
    if has.call(of_traffic + ["usage", "used", "util", "load", "busy", "percent", "pct", "%"]) { "use" }
}

// Levels that most, half and few of the samples meet. Usage is skewed, so its levels are higher quantiles.
private fn usual_levels(values, is_use) {
    let levels = [];
    for x in quantile(common::known(values), if is_use { [0.99, 0.95, 0.8] } else { [0.25, 0.5, 0.75] }) {
        // Rounded to the less strict side, since a node that stays exactly at the level never becomes eligible.
        let digit = if x == 0 { 1.0 } else { 10.0 ** (floor(log10(abs(x))) - 1) };
        let level = digit * if is_use { floor(x / digit) + 1 } else { ceiling(x / digit) - 1 };
        if is_use || level > 0 { levels.push(level) }
    }
    unique(levels)
}

// A resource that has `units` is described in words, and any other as in "cpu ≥ 2".
private fn described(requirement, units) {
    let parts = [];
    for name in requirement.keys() {
        if type_of(requirement[name]) != "map" { continue }
        for side in [["at_least", "≥", "at least"], ["at_most", "≤", "at most"]] {
            let level = requirement[name].get(side[0]);
            if level == () { continue }
            let x = format_number(level);
            parts.push(if name in units { `${side[2]} ${x} ${units[name]}` } else { `${name} ${side[1]} ${x}` });
        }
    }
    format_list(parts)
}

private fn described(requirement) {
    described(requirement, #{})
}

// ---- Selecting nodes

/// Ranks all nodes with `select_nodes`, best first. The option `rank` is your own score for a node.
fn rank_nodes(u, need, rules, options) {
    let o = with_defaults(options, #{ rank: () });
    select_nodes(u, need, rules.eligibility + rules.profile + #{ all: true, rank: o.rank })
}

/// Backtests the ranking. It ranks the nodes at ten earlier times, using only what was known then, and measures how
/// long the best stayed eligible. It returns a row for the paper's ranking, for your own, and for all eligible nodes.
/// It returns `()` if there were never two nodes to choose from.
///
/// Options: `rank`, as for `rank_nodes`; `count`, the number of nodes to choose (10), up to half of the eligible ones.
fn try_ranking(u, need, rules, options) {
    let o = with_defaults(options, #{ rank: (), count: 10 });
    let first = u.from + rules.eligibility.history + rules.profile.wait + u.step;
    if u.to - first < 20 * u.step { return }
    let periods = eligibility(u, need, rules.eligibility).intervals();
    let periods = periods[periods.state == "up"];
    let rankings = [["the paper's ranking", ()]] + if o.rank != () { [["your ranking", o.rank]] } else { [] };

    // The times lie in the first half of the series, so that the end of the data cuts few periods short.
    let choices = par_map(linspace(first, (first + u.to) / 2, 10), |time| {
        let lasting = periods[(periods.start < time) & (periods.end >= time)];
        if lasting.len() < 2 { return [] }
        let left = table(#{ host: lasting.host, left: lasting.end - time });
        let past = u.window(u.from, time);
        let chosen = map(rankings, |ranking| {
            let ranked = quietly(|| rank_nodes(past, need, rules, #{ rank: ranking[1] }).join(left, "host"));
            ranked.head(min(o.count, div(left.len(), 2))).select(["left"]).add_column("choice", ranking[0])
        });
        chosen + [left.select(["left"]).add_column("choice", "any eligible node")]
    }, #{ seed: seed_for("ranking") });
    let choices = choices.reduce(|all, some| all + some, []);
    if choices.is_empty() { return }
    let choices = concat(choices);
    table(map(unique(choices.choice), |choice| {
        let left = choices[choices.choice == choice].left;
        #{ choice: choice, nodes: left.len(), quartile: quantile(left, 0.25), median: median(left), mean: mean(left) }
    }))
}

/// Replays a service with this `need` under each way of selecting its node, using `selection::migrations`. It returns
/// `()` if the data are too short.
fn replay_service(u, need, rules) {
    if u.to - u.from <= rules.eligibility.history + rules.profile.wait + 2 * u.step { return }
    selection::migrations(u, need, rules.eligibility + rules.profile + #{ tolerate: rules.tolerate })
}

// ---- Eligibility periods

/// Finds the eligibility periods for each case of the plan. Each case gains its `trace` of eligibility, the `periods`
/// and `gaps` of all nodes together, and a row for each of the `nodes` that were ever eligible. For each step, `sizes`
/// holds the number of eligible nodes, and `meet` the share of nodes whose sample meets the level.
fn find_periods(u, plan, rules) {
    par_map(plan.cases, |c| {
        let t = eligibility(u, c.requirement, rules.eligibility);
        let meeting = meeting(u, c.requirement, #{ lost: rules.eligibility.lost });
        c + #{
            trace: t, periods: t.uptimes().values, gaps: selection::gaps(t), nodes: selection::per_host(t),
            sizes: selection::set_sizes(t, u.step), meet: selection::set_sizes(meeting, u.step) / u.hosts.len(),
        }
    })
}

/// Returns a row for each case, which summarises the number of eligible nodes, the periods, the gaps, and the nodes'
/// median periods.
fn summarise_periods(cases, rules) {
    let sd_of = |values| if values.len() > 1 { sd(values) };
    map(cases, |c| #{
        requirement: c.name, meet_mean: mean(c.meet), meet_median: median(c.meet), ever_eligible: c.nodes.len(),
        size_mean: mean_of(c.sizes), size_sd: sd_of.call(c.sizes), periods: c.periods.len(),
        percentiles: map([0.5, 0.7, 0.9], |p| common::if_any(c.periods, |xs| quantile(xs, p))),
        short_gaps: map(rules.lapses, |probes| mean_of(c.gaps < (probes + 0.5) * rules.step)),
        node_mean: mean_of(c.nodes.median), node_median: median_of(c.nodes.median), node_sd: sd_of.call(c.nodes.median),
    })
}

private fn mean_of(values) {
    common::if_any(values, |xs| mean(xs))
}

private fn median_of(values) {
    common::if_any(values, |xs| median(xs))
}

/// Compares nodes with short and long periods, at the middle level of each resource. It divides each node's mean period
/// by its mean gap. It returns the median of that ratio for the nodes whose mean period is `below` a threshold, and for
/// those `above` it.
fn contrast_nodes(cases, rules) {
    let rows = [];
    for c in cases.filter(|c| c.is_middle) {
        let nodes = c.nodes[is_finite(c.nodes.mean_gap)];
        if nodes.len() < 5 { continue }
        let ratios = nodes.mean / nodes.mean_gap;
        for threshold in vector([1, 2, 4, 6, 12]) * rules.eligibility.history {
            let is_short = nodes.mean <= threshold;
            let medians = #{ below: median_of(ratios[is_short]), above: median_of(ratios[!is_short]) };
            rows.push(medians + #{ requirement: c.name, threshold: threshold });
        }
    }
    rows
}

/// Returns the mean residual life of the periods, with a row for each case. A row has the `mean` period and the time
/// left at a random instant (`at_random`). For each of three `ages`, it has the share of periods that have `ended`, and
/// the mean time `left` of the others.
fn residuals(cases, rules) {
    let ages = map(1..=3, |n| n * rules.eligibility.history);
    map(cases, |c| #{
        requirement: c.name, mean: mean_of(c.periods), ages: ages,
        ended: map(ages, |age| mean_of(c.periods <= age)),
        left: map(ages, |age| selection::residual_period(c.periods, age)),
        at_random: common::if_any(c.periods, |xs| sum(xs * xs) / (2 * sum(xs))),
    })
}

/// Returns a row for each joint requirement. `blame` says how often each resource alone kept a node from being
/// eligible. There are no rows if the plan has only one resource.
fn joint_requirements(u, plan, rules) {
    if plan.resources.len() < 2 { return [] }
    map(["low", "medium", "high"], |name| {
        let t = eligibility(u, plan.joint[name], rules.eligibility);
        let nodes = selection::per_host(t);
        #{
            requirement: name, meaning: described(plan.joint[name]), ever_eligible: nodes.len(),
            median_period: median_of(nodes.median), set_size: mean_of(selection::set_sizes(t, u.step)),
            blame: quietly(|| blame(u, plan.joint[name], rules.eligibility)),
        }
    })
}

// ---- Profiling and toleration

/// Measures the effect of profiling, with a row for each case. The `gain` is the paper's factor: the median of the
/// nodes' median periods with profiling, divided by that without. `gain_same_nodes` compares only the nodes that were
/// ever profiled.
fn profiling(cases, rules) {
    par_map(cases, |c| {
        let t = c.trace.profiled(rules.profile);
        let nodes = selection::per_host(t);
        let sizes = selection::set_sizes(t, rules.step);
        let over = |basic| if nodes.len() > 0 { median(nodes.median) / median(basic) };
        let reduction = |size| if (size.call(c.sizes) ?? 0) > 0 { 1 - size.call(sizes) / size.call(c.sizes) };
        #{
            requirement: c.name, nodes: nodes.len(), median_period: median_of(nodes.median),
            long_again: map([1, 2], |n| selection::persistence(c.trace, n * rules.profile.previous)),
            gain: over.call(c.nodes.median),
            gain_same_nodes: if nodes.len() > 0 { over.call(beside_basic(nodes, c).basic) },
            smaller_mean: reduction.call(|xs| mean_of(xs)), smaller_median: reduction.call(|xs| median_of(xs)),
        }
    })
}

private fn beside_basic(nodes, c) {
    nodes.join(c.nodes.select(["host", "median"]).rename(#{ median: "basic" }), "host")
}

/// Measures the effect of tolerating lapses, with a row for each case and length of lapse. A row has each node's median
/// period (`medians`), the factor by which toleration lengthens it (`gains`), and the share of its periods' time in
/// which it met the requirement (`goodness`).
fn toleration(u, cases, rules) {
    let rows = par_map(cases.filter(|c| c.nodes.len() > 0), |c| map(rules.lapses, |probes| {
        let t = eligibility(u, c.requirement, rules.eligibility + #{ tolerate: probes * rules.step });
        let nodes = beside_basic(selection::per_host(t), c);
        #{
            requirement: c.name, tolerating: probes * rules.step,
            medians: nodes.median, gains: nodes.median / nodes.basic, goodness: common::known(t.per_host().goodness),
        }
    }));
    rows.reduce(|all, some| all + some, [])
}

/// Measures how much of the gain from profiling is due to lost probes. It returns `()` if they end few of the periods.
fn lost_probes(u, cases, rules) {
    let examples = cases.filter(|c| c.is_middle && c.periods.len() > 0);
    if rules.eligibility.lost != "fail" || examples.is_empty() || max(u.summary().lost) == 0 { return }
    let c = examples[0];
    let ends = c.trace.summary(#{ by: "cause" });
    let by_loss = sum(ends.failures[vector(map(ends, |row| row.cause == "lost probe")) == 1]);
    if by_loss <= max(10, 0.25 * sum(ends.failures)) { return }

    let typical = |t| median_of(selection::per_host(t).median) ?? 0;
    let gain = |t| typical.call(t.profiled(rules.profile)) / typical.call(t);
    let carried = eligibility(u, c.requirement, rules.eligibility + #{ lost: "carry" });
    #{
        requirement: c.name, in_words: c.in_words, share: by_loss / sum(ends.failures),
        gain: gain.call(c.trace), carried: gain.call(carried),
    }
}

// ---- Predicting

/// Returns the settings of the predictor, for the steps below. Short data are divided between the history and the
/// predictions to check, and `is_possible` says whether any predictions remain.
///
/// Options: `period` to predict (four steps, capped at a minute but never less than one step); `ratios`, the number of
/// past periods to use (30); `confidences` ([0.9]).
fn plan_forecast(u, plan, options) {
    let o = with_defaults(options, #{ period: max(u.step, min(4 * u.step, 60)), ratios: 30, confidences: [0.9] });
    let periods = periods_in(u, o.period);
    let ratios = min(o.ratios, max(2, div(2 * (periods - 1), 3)));
    // For a resource that measures usage, the free capacity is the least strict level minus the usage.
    let bounds = #{};
    for name in filter(plan.resources, |name| name in plan.uses) { bounds[name] = plan.levels[name][0] }
    o + #{
        ratios: ratios, periods: periods, is_possible: periods - 1 > ratios, resources: plan.resources, bounds: bounds,
    }
}

private fn periods_in(u, period) {
    floor(max(u.per_host().probes) / max(1, round(period / u.step))).to_int()
}

/// Calls `predict_capacity` with the settings from `plan_forecast`. `changes` holds further options for it.
fn predict(u, resource, forecast, changes) {
    let history = forecast.ratios * round(forecast.period / u.step) * u.step;
    let usual = #{ period: forecast.period, history: history, bound: forecast.bounds.get(resource) };
    quietly(|| predict_capacity(u, resource, usual + changes))
}

/// Predicts what each of the `nodes` will have free in the next period, with 90% confidence and the calibrated rule.
fn outlook(u, forecast, nodes) {
    if !forecast.is_possible || nodes.len() == 0 { return }
    let own = u.select(nodes);
    let spare = nodes.select(["host"]);
    if max(own.per_host().probes) * u.step < (forecast.ratios + 1) * forecast.period { return spare }
    for row in own.summary().filter(|row| row.resource in forecast.resources && row.samples > 0) {
        let next = predict(own, row.resource, forecast, #{ confidence: 0.9 }).next;
        spare = spare.add_column(`spare ${row.resource}`, nodes.join(next, "host").calibrated);
    }
    spare
}

/// Measures how often the predictions of the `published` and the `calibrated` rule were too high. It returns a row for
/// each resource and confidence level.
fn miss_rates(u, forecast) {
    let rows = [];
    if !forecast.is_possible { return rows }
    for resource in forecast.resources {
        let predicted = predict(u, resource, forecast, #{ confidence: forecast.confidences });
        rows += par_map(0..predicted.len(), |i| {
            let p = predicted[i];
            let delivered = common::known(p.predictions.observed / p.predictions.published);
            #{
                resource: resource, confidence: forecast.confidences[i], judged: p.published.judged,
                published: p.published.miss_rate, published_expected: p.published.expected,
                calibrated: p.calibrated.miss_rate, calibrated_expected: p.calibrated.expected,
                zeros: p.published.zeros / p.predictions.len(),
                well_short: mean_of(delivered <= 0.95), far_over: mean_of(delivered > 1.5),
            }
        });
    }
    rows
}

// Evenly spaced hosts with about this many probes between them.
private fn some_of(u, probes) {
    u.select(vector(0..u.hosts.len()) % ceiling(sum(u.per_host().probes) / probes) == 0)
}

/// Measures the first resource's miss rates at 90% confidence, with other lengths of history, observation and
/// prediction.
fn try_windows(u, forecast) {
    if !forecast.is_possible { return }
    let period = forecast.period;
    let trials = map([10, 20, 30, 40, 50, 60], |n| #{ history: n * period, observation: period, period: period });
    for observed in [1, 3, 5] {
        for ahead in [0.5, 1, 1.5].filter(|x| x * period >= u.step && (observed != 1 || x != 1)) {
            let whole = round(ahead * period / u.step) * u.step;
            let history = floor(forecast.ratios * period / whole) * whole;
            trials.push(#{ history: history, observation: observed * period, period: whole });
        }
    }
    // A million probes settle these rates to a tenth of a percentage point.
    let some = some_of(u, 1e6);
    let longest = max(some.per_host().probes) * u.step;
    let possible = trials.filter(|w| w.history >= 2 * w.period && w.history + w.observation + w.period < longest);
    let rows = par_map(possible, |w| {
        let p = predict(some, forecast.resources[0], forecast, w + #{ confidence: 0.9 });
        let delivered = common::known(p.predictions.observed / p.predictions.published);
        let misses = #{ published: p.published.miss_rate, calibrated: p.calibrated.miss_rate };
        w + misses + #{ close: mean_of(abs(delivered - 1) <= 0.1) }
    });
    #{ rows: rows, hosts: some.hosts.len() }
}

/// Compares your `predictor` with the two built-in rules, on about 200,000 probes. A rule can avoid misses by
/// predicting little, so each row has both the `miss_rate` and the share of the real capacity that was `promised`.
fn compare_predictors(u, forecast, predictor) {
    let rows = [];
    if !forecast.is_possible { return rows }
    let some = some_of(u, 2e5);
    for resource in forecast.resources {
        let by_confidence = par_map(forecast.confidences, |confidence| {
            let p = predict(some, resource, forecast, #{ confidence: confidence, predictor: predictor });
            let checked = p.predictions[is_finite(p.predictions.observed)];
            map(["published", "calibrated", "own"], |rule| #{
                resource: resource, confidence: confidence, rule: rule, miss_rate: p[rule].miss_rate,
                promised: if sum(checked.observed) > 0 { sum(checked[rule]) / sum(checked.observed) },
            })
        });
        for some_rows in by_confidence { rows += some_rows }
    }
    table(rows, #{ columns: ["resource", "confidence", "rule", "miss_rate", "promised"] })
}

// ---- Other data sets

/// Repeats profiling, toleration and prediction on other data sets, with the same plan and rules. A source is a path,
/// usage, or the options of `planetlab::nodes`. It returns a row for each of the `datasets`. Over all of them, it
/// returns the ranges of the `profiling` results and of the `misses`, and the quartiles of the gain from `toleration`.
///
/// Options: `read`, for `read_usage`.
fn repeat_on(sources, plan, rules, forecast, options) {
    let o = with_defaults(options, #{ read: #{} });
    let sources = if type_of(sources) == "array" { sources } else { [sources] };
    if sources.is_empty() { throw "datasets must hold at least one data set" }
    let all = #{ datasets: [], profiling: [], toleration: [], misses: [] };
    // Only one data set is in memory at a time.
    for (source, i) in sources {
        let u = switch type_of(source) {
            "string" => read_usage(source, o.read),
            "map" => planetlab::nodes(source + #{ seed: seed_for(`data set ${i}`) }),
            _ => source,
        };
        let name = if type_of(source) == "string" { source } else { `data set ${i + 1}` };
        let lacking = plan.resources.filter(|resource| resource !in u.resources);
        if !lacking.is_empty() { throw `${name} has no samples of ${format_list(lacking)}` }
        if abs(u.step / rules.step - 1) > 0.05 {
            throw `${name} is probed every ${format_duration(u.step)}, but the first data set every `
                + `${format_duration(rules.step)}, so the same rules cannot be applied to both`;
        }
        let cases = find_periods(u, plan, rules);
        let is_possible = periods_in(u, forecast.period) - 1 > forecast.ratios;
        all.datasets.push(#{ name: name, hosts: u.hosts.len(), span: u.to - u.from });
        all.profiling += profiling(cases, rules);
        all.toleration += toleration(u, cases, rules + #{ lapses: [common::middle(rules.lapses)] });
        all.misses += miss_rates(u, forecast + #{ is_possible: is_possible });
    }

    let summary = #{ datasets: all.datasets, profiling: [], toleration: [], misses: [] };
    for c in plan.cases {
        let is_own = |row| row.requirement == c.name;
        let rows = all.profiling.filter(is_own);
        let ranges = #{ gain: range_of(rows, "gain"), smaller: range_of(rows, "smaller_median") };
        summary.profiling.push(ranges + #{ requirement: c.name });
        let rows = all.toleration.filter(is_own);
        if rows.is_empty() { continue }
        let gains = concat(map(rows, |row| row.gains));
        summary.toleration.push(#{
            requirement: c.name, nodes: gains.len(), gains: quantile(gains, [0.25, 0.5, 0.75]),
            goodness: median_of(concat(map(rows, |row| row.goodness))),
        });
    }
    for key in unique(map(all.misses, |row| #{ resource: row.resource, confidence: row.confidence })) {
        let rows = all.misses.filter(|row| row.resource == key.resource && row.confidence == key.confidence);
        let ranges = #{ published: range_of(rows, "published"), calibrated: range_of(rows, "calibrated") };
        summary.misses.push(key + ranges);
    }
    summary
}

private fn range_of(rows, field) {
    common::if_any(common::known(vector(map(rows, |row| row[field]))), |xs| [min(xs), max(xs)]) ?? [(), ()]
}

/// Returns our figures for the paper's claims, under their keys in the module `published`. `measured` holds the results
/// of `summarise_periods` as `pooled`, of `miss_rates` as `misses`, and of `residuals`, `profiling` and `toleration`.
fn figures_for_claims(measured) {
    let figures = #{};
    for row in measured.misses.filter(|row| row.resource == "cpu") {
        if row.confidence !in [0.7, 0.75, 0.8, 0.85, 0.9, 0.95] { continue }
        figures[`miss_${round(100 * row.confidence).to_int()}`] = row.published;
        if row.confidence == 0.7 { figures.well_short = row.well_short }
        if row.confidence == 0.9 { figures.far_over = row.far_over }
    }
    let at_2_ghz = |rows| rows.filter(|row| row.requirement == "cpu ≥ 2");
    let two_decimals = |x| if x != () { round(x, 2) };
    for row in at_2_ghz.call(measured.pooled) {
        figures.median_period = row.percentiles[0];
        for (share, i) in row.short_gaps.extract(0, 3) { figures[`short_gaps_${i}`] = share }
    }
    for row in at_2_ghz.call(measured.residuals) { figures += #{ ended: row.ended[0], left: row.left[0] } }
    for row in at_2_ghz.call(measured.toleration).filter(|row| row.tolerating == 30) {
        figures.toleration_gain = two_decimals.call(median(row.gains));
    }
    for row in at_2_ghz.call(measured.profiling) {
        figures += #{ profiling_gain: two_decimals.call(row.gain), smaller_set: row.smaller_mean };
    }
    figures
}
