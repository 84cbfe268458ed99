// The published failure models at full size.
// The ranges guard against a change in the generator or the operators. They are no evidence about the paper.

import "std/comparing" as comparing;
import "std/multisite" as multisite;
import "expect" as expect;

let zeros = [0.932, 0.911, 0.744, 0.656, 0.952];
let simultaneous = [0.968, 0.929, 0.785, 0.728, 0.983];
let exponents = [0.59, 0.73, 0.73, 0.65, 0.54];
let mean_gaps = [10500, 14036, 18621, 130907];

for (system, i) in multisite::systems() {
    let model = multisite::model(system.name);
    let runs = table(replicate(if i < 4 { 400 } else { 100 }, |seed| {
        comparing::measures(generate_failures(model, #{ failures: system.failures, seed: seed }), #{ shuffles: 1 })
    }));
    let runs = runs[is_finite(runs.hurst)];
    expect::near(`${system.name} Hurst`, median(runs.hurst), exponents[i], 0.03);
    expect::near(`${system.name} Hurst, shuffled`, median(runs.hurst_shuffled), 0.5, 0.02);
    if i == 4 {
        expect::near("MSI5 zero gaps", median(runs.zero_share), zeros[i], 0.01);
        expect::near("MSI5 simultaneous", median(runs.failure_share), simultaneous[i], 0.01);
        continue;
    }
    let times = generate_failures(model, #{ failures: 1e6 });
    let gaps = diff(times);
    expect::near(`${system.name} zero gaps`, mean(gaps == 0), zeros[i], 0.01);
    expect::near(`${system.name} simultaneous`, simultaneity(times).failure_share, simultaneous[i], 0.01);
    expect::near(`${system.name} mean positive gap`, mean(gaps[gaps > 0]), mean_gaps[i], 0.02 * mean_gaps[i]);
    expect::near(`${system.name} basic value`, basic_value(gaps).value, model.basic_value, 0);
}

let found = replicate(500, |seed| {
    let lattice = 1200 * multisite::model("MSI1").multiples.sample(196);
    basic_value(concat([lattice, round(uniform(1, 20000).sample(4))])).value
});
expect::near("basic values found among 2% strays", sum(found == 1200), 500, 0);
