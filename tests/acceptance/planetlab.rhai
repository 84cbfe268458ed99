// The generated nodes at full size. The miss rates follow from the ranks that each rule takes, and the profiled periods
// are worked out again here. The other ranges hold the manual's figures in place, and are no evidence about the paper.

import "std/planetlab" as planetlab;
import "std/selection" as selection;
import "expect" as expect;

let u = planetlab::nodes();

for trial in [[0.7, 10, 9], [0.75, 8, 7], [0.8, 7, 6], [0.85, 5, 4], [0.9, 4, 3], [0.95, 2, 1]] {
    let p = predict_capacity(u, "cpu", #{ period: 60, history: minutes(30), confidence: trial[0] });
    expect::near(`published misses at ${trial[0]}`, p.published.miss_rate, trial[1] / 31, 0.01);
    expect::near(`calibrated misses at ${trial[0]}`, p.calibrated.miss_rate, trial[2] / 31, 0.01);
}
for trial in [[0.7, 0.31], [0.8, 0.212], [0.9, 0.113]] {
    let p = predict_capacity(u, "memory", #{ history: minutes(60), confidence: trial[0] });
    expect::near(`misses at ${trial[0]} with an hour's history`, p.published.miss_rate, trial[1], 0.01);
}

let need = #{ cpu: #{ at_least: 2 } };
let t = eligibility(u, need);
let periods = t.uptimes().values;
expect::check("median period", to_minutes(median(periods)), 1, 3);
expect::check("periods within 5 min", mean(periods <= 300), 0.75, 0.9);
for trial in [[15, 0.44, 0.46], [30, 0.65, 0.67], [60, 0.82, 0.85]] {
    expect::check(`gaps within ${trial[0]} s`, mean(selection::gaps(t) <= trial[0]), trial[1] - 0.03, trial[2] + 0.03);
}
expect::near("hours left after 5 min", to_hours(selection::residual_period(periods, 300)), 5.2, 0.5);

let basic = selection::per_host(t);
let profiled = median(selection::per_host(t.profiled()).median);
// A period counts whole if the one before it passed 30 minutes, and otherwise from its fifth minute on.
let medians = [];
for own in t.uptimes_by_host() {
    if own.len() == 0 { continue }
    let before = concat([[0], own.values])[..own.len()];
    let counted = if_else(before > 1800, own.values, own.values - 300);
    if any(counted > 0) { medians.push(median(counted[counted > 0])) }
}
expect::near("median profiled period", profiled, median(medians), 0);
expect::near("gain from profiling", profiled / median(basic.median), 53, 5);
let shrinkage = 1 - median(selection::set_sizes(t.profiled(), 15)) / median(selection::set_sizes(t, 15));
expect::check("smaller set", shrinkage, 0, 0.1);
let carried = eligibility(u, need, #{ lost: "carry" });
let carried_gain = median(selection::per_host(carried.profiled()).median) / median(selection::per_host(carried).median);
expect::near("gain with values carried", carried_gain, 1.02, 0.1);

let tolerant = eligibility(u, need, #{ tolerate: 30 });
let goodness = tolerant.per_host().goodness;
expect::near("gain from toleration", median(selection::per_host(tolerant).median / basic.median), 5.6, 0.6);
expect::check("goodness", median(goodness[is_finite(goodness)]), 0.99, 1);

for trial in [["low", "cpu"], ["high", "memory"]] {
    let shares = blame(u, planetlab::joint_requirements()[trial[0]]);
    let share = shares[shares.resource == trial[1]][0].share;
    expect::near(`${trial[1]} leads the blame at ${trial[0]}`, share, max(shares.share), 0);
}
