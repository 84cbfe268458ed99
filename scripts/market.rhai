// After Abdelkader and Arfa's study of a grid market: providers that come and go auction their CPU to users
// in four budget groups. "Table" and "Figure" in comments are the paper's.

// What a step of CPU is worth to each bidder. The paper does not say, and it decides who gets the CPU, so edit it here.
// `s` has a value for each bidder in: balance, factor, group, queued, queued_work, duration, bidders, speed and age.
let valuation = param("valuation", (), "A preset's name, or a closure such as |s| s.balance / s.queued_work; by default the one in the script")
    ?? |s| s.balance / s.period;

let input = param("input", "", "A trace whose hosts are the providers; without one, the paper's two laws of churn are run");
let read = param("read", #{}, "Options for read_trace");
let step = param("step", (), "With a trace: the seconds in a step; by default the steps span the trace");
let steps = param("steps", 1000, "Steps in a run");
let sizes = param("sizes", [180, 2500], "Numbers of providers; the first is also that of the sweeps and what-ifs. With a trace, at most its hosts");
let users_each = param("users_each", 10, "Users for each provider");
let groups = param("groups", [1, 1.3, 1.6, 1.9], "Each group's multiple of the budget");
let budget = param("budget", 50000, "A user's money at the start and at each replenishment, times its group's factor");
let period = param("period", 100, "Steps between replenishments");
let most_jobs = param("most_jobs", 150, "Each user starts with 1 to this many jobs");
let light_jobs = param("light_jobs", 15, "The same under the light load");
let bid = param("bid", (), "equilibrium (default), truthful, or a closure such as |s| 0.8 * s.value");
let price = param("price", "first", "Whether winners pay the first or the second highest bid");
let reserve = param("reserve", 0, "The least price for a step");
let departure = param("departure", "abrupt", "abrupt, or graceful to finish the job in progress");
let rates = param("rates", [0.005, 0.01, 0.015], "The rates λ of exponential churn to sweep; the middle one is the main case");
let shapes = param("shapes", [0.515, 1.03, 1.545], "The shapes α of Pareto churn, likewise");
let runs = param("runs", 20, "Runs of each case; a quarter as many for over 1,000 providers");

for limit in [["runs", runs, 2], ["steps", steps, 10], ["most_jobs", most_jobs, 1], ["light_jobs", light_jobs, 1], ["users_each", users_each, 1]] {
    if limit[1] < limit[2] { throw `${limit[0]} must be at least ${limit[2]}, not ${limit[1]}` }
}
for list in [["sizes", sizes], ["rates", rates], ["shapes", shapes]] {
    if list[1].len() == 0 || !(min(list[1]) > 0) { throw `${list[0]} must hold numbers above 0` }
}
let generated = input == "";
report_title(if generated { "A grid market under churn" } else { `A grid market on ${input.split("/").filter(|part| part != "")[-1]}` });

let rules = #{
    steps: steps, groups: groups, budget: budget, period: period, jobs: empirical(1..=round(most_jobs).to_int()),
    valuation: valuation, bid: bid, price: price, reserve: reserve, departure: departure,
};
// Every case has the same seeds, so that a change of rule meets the same jobs and the same churn.
let seeds = replicate(runs, |seed| seed);
let simulate = |churn, providers, changes| par_map(seeds.extract(0, if providers > 1000 { max(2, div(runs, 4)) } else { runs }), |seed| {
    simulate_market(rules + churn + #{ providers: providers, users: round(users_each * providers), seed: seed } + changes)
});
let exponential_churn = |rate| #{ up: exponential(1 / rate), down: exponential(1 / rate) };
let pareto_churn = |shape| #{ up: pareto(shape, 300), down: uniform(10, 190) };
let rate = rates[div(rates.len() - 1, 2)];
let shape = shapes[div(shapes.len() - 1, 2)];
let group_names = map(groups, |factor| `× ${factor}`);

let churns = [["exponential", exponential_churn.call(rate)], ["Pareto", pareto_churn.call(shape)]];
if !generated {
    section("The trace");
    let t = read_trace(input, read);
    show(t);
    let seconds = step ?? (t.to - t.from) / steps;
    let s = t.summary();
    sizes = table(#{ n: clamp(sizes, 1, s.hosts) }).group_by("n", |g| #{}).n.map(|n| n.to_int());
    note(`A step is ${format_duration(seconds)}, so a job takes ${format_duration(2 * seconds)} to ${format_duration(8 * seconds)}. Providers are the first hosts by name, and are away while their state is unknown.`);
    churns = [["trace", #{ trace: t, step: seconds }]];
    if s.failures > 0 && s.down > 0 && s.up > 0 {
        note("Beside it run providers with exponential stays and absences of the trace's means, which all start up.");
        churns.push(["exponential", #{ up: exponential(s.mttf / seconds), down: exponential(s.mttr / seconds) }]);
    }
}
let small = sizes[0];


let sweep = [];
if generated {
    section("Churn and failures"); // Figures 2 and 3
    note(`${format_count(small, "provider")} all start up. Under exponential churn they stay and are away for 1/λ steps on average. `
        + "Under Pareto churn they stay for at least 300 steps, and are away for 10 to 190. A provider that leaves fails its job, which is refunded and queued again.");
    for kind in [["exponential", "λ", rates, exponential_churn], ["Pareto", "α", shapes, pareto_churn]] {
        let cases = map(kind[2], |x| #{ name: `${kind[1]} = ${x}`, kind: kind[0], x: x, runs: simulate.call(kind[3].call(x), small, #{}) });
        sweep += cases;
        let departed = concat(map(cases, |c| over_runs(c.runs, |run| cumsum(run.steps.departures), 1).add_column("case", c.name)));
        show(plot(departed, #{ x: "step", y: "mean", low: "low", high: "high", by: "case", y_label: "departures so far" }), #{ title: `Departures under ${kind[0]} churn`, caption: "Means over the runs, with 95% intervals." });
        let again = [];
        for c in cases {
            for times in 1..=3 { again.push(interval(c.runs, |run| resubmitted(run, times)) + #{ name: c.name, times: `${times} or more` }) }
        }
        show(plot(table(again), #{ x: "times", y: "mean", low: "low", high: "high", by: "name", x_label: "resubmissions", y_label: "jobs" }), #{ title: `Jobs resubmitted under ${kind[0]} churn` });
    }
    show(table(map(sweep, |c| result([["churn", c.name], ["participation", shown(c.runs, |run| 100 * run.participation) + "%"]]
        + map(["departures", "failures"], |measure| [measure, shown(c.runs, |run| run[measure])])
        + [["resubmitted", shown(c.runs, |run| resubmitted(run, 1))], ["twice", shown(c.runs, |run| resubmitted(run, 2))], ["completed", shown(c.runs, |run| run.completed)]]))), #{
        title: "The sweep over churn", caption: `Means of ${runs} runs, with their 95% intervals.`,
    });
    record("sweep", table(map(sweep, |c| result([["churn", c.kind], ["parameter", c.x]] + means(c.runs, ["participation", "departures", "failures", "completed"])))));
}


section("The market over time"); // Figures 4 and 5

let main = [];
for providers in sizes {
    let cases = map(churns, |churn| #{ churn: churn[0], providers: providers, runs: simulate.call(churn[1], providers, #{}) });
    main += cases;
    let curves = |read, width| concat(map(cases, |c| over_runs(c.runs, read, width).add_column("churn", c.churn)));
    let bands = #{ x: "step", y: "mean", low: "low", high: "high", by: "churn" };
    let among = format_count(providers, "provider");
    show(plot(table(curves.call(|run| run.steps.participation, 1), #{ units: #{ mean: "share", low: "share", high: "share" } }), bands + #{ y_label: "providers taking part" }), #{ title: `Participation of ${among}` });
    show(plot(curves.call(|run| run.steps.revenue, 10), bands + #{ y_label: "revenue a step" }), #{ title: `Revenue of ${among}`, caption: "Means of ten steps. Each replenishment lifts the bids." });
    for c in cases { show(plot_shares(c.runs, group_names), #{ title: `CPU by budget group: ${among}, ${c.churn} churn` }) }
}
show(table(map(main, |c| result([
    ["providers", c.providers], ["churn", c.churn], ["participation", shown(c.runs, |run| 100 * run.participation) + "%"], ["at its lowest", shown(c.runs, |run| 100 * min(run.steps.participation)) + "%"],
    ["failures", shown(c.runs, |run| run.failures)], ["completed", shown(c.runs, |run| run.completed)], ["revenue (millions)", shown(c.runs, |run| run.revenue / 1e6)],
])), #{ units: #{ providers: "count" } }), #{ title: "The main cases", caption: "Means of the runs, with their 95% intervals." });
record("main", table(map(main, |c| result([["providers", c.providers], ["churn", c.churn]] + means(c.runs, ["participation", "departures", "failures", "completed", "revenue"])))));
let of_runs = |c, measure| mean(map(c.runs, |run| run[measure]));
for c in main.filter(|c| c.providers == small) {
    finding(`Under ${c.churn} churn, ${format_share(round(of_runs.call(c, "participation"), 3))} of ${format_count(small, "provider")} take part on average; `
        + `${format_number(round(of_runs.call(c, "failures")))} jobs fail and ${format_number(round(of_runs.call(c, "completed")))} complete.`);
}


section("Who gets the CPU");

let churn = churns[if generated { 1 } else { 0 }];
let usual = main.filter(|c| c.providers == small && c.churn == churn[0])[0].runs;
let fifth = div(steps, 5);
let valuations = [["this study's", usual]] + map(["per_period", "by_group", "per_queued_work", "per_job"], |name| [name, simulate.call(churn[1], small, #{ valuation: name })]);
let listed = |shares| format_list(map(shares, |share| `${format_number(round(100 * share))}%`));
show(table(map(valuations, |v| result([
    ["valuation", v[0]], ["first fifth of the steps", listed.call(shares(v[1], 0, fifth))], ["last fifth", listed.call(shares(v[1], steps - fifth, steps))], ["mean price", shown(v[1], |run| run.price ?? 0)],
]))), #{
    title: "Shares of the CPU by valuation",
    caption: `For the groups ${format_list(group_names)}, under ${churn[0]} churn. The presets value a step at the balance over the period, at a fixed multiple of the group's factor, `
        + "at the balance over the queued work, and at the balance over the next job.",
});
record("shares", table(map(valuations, |v| result([["valuation", v[0]], ["early", shares(v[1], 0, fifth)], ["late", shares(v[1], steps - fifth, steps)]]))));
let richest = argmax(groups);
let late = map(valuations.extract(1), |v| shares(v[1], steps - fifth, steps)[richest]);
finding(`The richest group gets ${format_share(round(shares(usual, 0, fifth)[richest], 2))} of the CPU early and ${format_share(round(shares(usual, steps - fifth, steps)[richest], 2))} late. `
    + `That is the valuation's doing: under the four presets, its late share runs from ${format_share(round(min(late), 2))} to ${format_share(round(max(late), 2))}.`);

let kept = mean(map(usual, |run| queue_left(run, richest)[-1]));
let light = map(churns, |churn| [churn[0], simulate.call(churn[1], small, #{ jobs: empirical(1..=round(light_jobs).to_int()) })]);
note(`The paper has poorer groups get in as richer ones' queues empty. Here the richest still has ${format_share(round(kept, 2))} of its jobs queued at the end, `
    + `so the runs below give each user 1 to ${light_jobs} jobs instead.`);
let emptied = |runs, group| {
    let ends = map(runs, |run| queue_left(run, group) <= 0.05);
    if ends.all(|is_empty| any(is_empty)) { round(mean(map(ends, |is_empty| argmax(is_empty)))) }
};
let handover = table(map(light, |c| result([["churn", c[0]]] + map(0..groups.len(), |group| [`group ${group + 1}, ${group_names[group]}`, emptied.call(c[1], group)]))));
show(handover, #{ title: "The step at which a group's queue is down to 5%, under the light load", caption: "Means of the runs; missing where it was not in some run." });
record("handover", handover);
show(plot_shares(light.filter(|c| c[0] == churn[0])[0][1], group_names), #{ title: `CPU by budget group under the light load and ${churn[0]} churn` });


section("What if");

let usual_price = mean(map(usual, |run| run.price ?? 0));
let changes = [
    if price == "first" { ["second price", #{ price: "second" }] } else { ["first price", #{ price: "first" }] },
    [`a reserve of ${format_number(round(usual_price))}, the mean price`, #{ reserve: round(usual_price) }],
    if departure == "abrupt" { ["graceful departure", #{ departure: "graceful" }] } else { ["abrupt departure", #{ departure: "abrupt" }] },
    ["truthful bids", #{ bid: "truthful" }],
];
let effects = table(map(changes, |change| {
    let changed = simulate.call(churn[1], small, change[1]);
    result([["change", change[0]]] + map(["revenue", "completed", "failures"], |measure| {
        let before = vector(map(usual, |run| run[measure]));
        let change = quietly(|| compare(map(changed, |run| run[measure]), before, #{ paired: true }));
        let percent = |x| format_number(round(100 * x / mean(before), 1));
        [measure, if mean(before) > 0 { `${percent.call(change.difference)} ± ${percent.call(change.ci[1] - change.difference)}%` }]
    }))
}));
show(effects, #{ title: "The effect of one change of rule", caption: `Paired runs with ${format_count(small, "provider")} under ${churn[0]} churn, with 95% intervals.` });
record("what_if", effects);


// The paper's figures are for its own settings.
if generated && steps == 1000 && rate == 0.01 && shape == 1.03 && departure == "abrupt" {
    for c in main {
        let among = `${format_number(c.providers)} providers`;
        if c.churn == "exponential" {
            claim(`Exponential churn: mean participation, ${among}`, #{ published: 0.52, computed: of_runs.call(c, "participation"), tolerance: 0.015, basis: "parameters", unit: "share" });
        } else {
            let lowest = vector(map(c.runs, |run| min(run.steps.participation)));
            claim(`Pareto churn: lowest participation, ${among}`, #{ published: 0.8, computed: mean(lowest), tolerance: 0.025, basis: "parameters", unit: "share" });
            claim(`Pareto churn: runs that never fall below 80%, ${among}`, #{ published: 1, computed: mean(lowest >= 0.8), tolerance: 0.05, basis: "parameters", unit: "share" });
        }
    }
    // A claim of direction is the share of pairs of runs in which it holds.
    let direction = |name, more, fewer, read| claim(name, #{
        published: 1, computed: mean(vector(map(more, read)) > vector(map(fewer, read))), tolerance: 0.05, basis: "parameters", unit: "share",
    });
    for kind in [["exponential", "λ"], ["Pareto", "α"]] {
        let cases = sweep.filter(|c| c.kind == kind[0]);
        if cases.len() < 2 { continue }
        let least = cases[argmin(map(cases, |c| c.x))].runs;
        let most = cases[argmax(map(cases, |c| c.x))].runs;
        direction.call(`Runs in which a larger ${kind[1]} gives more departures`, most, least, |run| run.departures);
        direction.call(`Runs in which a smaller ${kind[1]} gives more resubmissions`, least, most, |run| resubmitted(run, 1));
    }
    direction.call("Runs in which Pareto churn completes more jobs", main[1].runs, main[0].runs, |run| run.completed);
    if most_jobs == 150 && users_each == 10 {
        claim("Runs in which the richest group's queue empties", #{ published: 1, computed: mean(map(usual, |run| queue_left(run, richest)[-1] <= 0.05)), tolerance: 0.05, basis: "parameters", unit: "share" });
    }
}


fn resubmitted(run, times) {
    sum(run.resubmissions.jobs[run.resubmissions.times == times])
}

fn queue_left(run, group) {
    let queued = run.groups.queued[run.groups.group == group];
    queued / max(1, queued[0])
}

fn means(runs, measures) {
    map(measures, |measure| [measure, mean(map(runs, |run| run[measure]))])
}

fn interval(runs, read) {
    let values = map(runs, read);
    let ends = quietly(|| mean_ci(values));
    #{ mean: mean(values), low: max(0.0, ends[0]), high: ends[1] }
}

fn shown(runs, read) {
    let found = interval(runs, read);
    let digits = if found.mean >= 100 { 0 } else { 1 };
    `${format_number(round(found.mean, digits))} ± ${format_number(round(found.high - found.mean, digits))}`
}

// The mean of a series over the runs, with its interval, at up to 200 steps. Each point is the mean of `width` steps.
fn over_runs(runs, read, width) {
    let totals = map(runs, |run| concat([[0], cumsum(read.call(run))]));
    let last = totals[0].len() - 1;
    table(map(range(width, last + 1, max(width, div(last, 200))), |end| {
        interval(totals, |total| (total[end] - total[end - width]) / width) + #{ step: end - (width + 1) / 2 }
    }))
}

// Each group's share of the CPU in use from one step until another, over all the runs.
fn shares(runs, from, to) {
    let used = map(0..=max(runs[0].groups.group).to_int(), |group| sum(map(runs, |run| {
        sum(run.groups.running[(run.groups.group == group) & (run.groups.step >= from) & (run.groups.step < to)])
    })));
    vector(used) / max(1, sum(used))
}

fn plot_shares(runs, names) {
    let all = runs[0].groups;
    let running = runs.reduce(|total, run| total + run.groups.running, 0);
    let in_use = runs.reduce(|total, run| total + run.steps.running, 0)[all.step];
    let curves = table(#{ step: all.step, share: running / in_use, group: map(all.group, |group| `group ${group + 1}, ${names[group]}`) }, #{ units: #{ share: "share" } });
    quietly(|| plot(curves[in_use > 0], #{ x: "step", y: "share", by: "group", y_label: "share of the CPU in use" }))
}
