// The generated grid at full size, as means over six seeds.
// The ranges guard against a change in the generator or the operators. They are no evidence about the paper.

import "std/entropia" as entropia;
import "std/volatile" as volatile;
import "expect" as expect;

let minute = 60 * entropia::speed_at(1500);
let grids = map(1..=6, |seed| entropia::grid(#{ seed: seed }));
let expected = #{
    interval: [2.85, 5.92, 0.3], no_cpu: [0.188, 0.033, 0.01], most_cpu: [0.553, 0.698, 0.01],
    failing_2h: [0.44, 0.28, 0.03], failing_5h: [0.69, 0.52, 0.03],
    best_nodes: [146, 180, 3], best_minutes: [7, 11, 2], nodes_2h: [91, 139, 5], nodes_5h: [50, 92, 6],
};

for (days, i) in ["weekday", "weekend"] {
    let measured = table(par_map(grids, |grid| {
        let work = grid.during(#{ days: days });
        let pool = volatile::pool(work);
        let best = volatile::best_size(pool, 36.9);
        #{
            interval: to_hours(mean(work.trace.uptimes().values)),
            no_cpu: 1 - work.time_above(0.01),
            most_cpu: work.time_above(0.9),
            failing_2h: task_failure_rate(pool.lengths, 120 * minute),
            failing_5h: task_failure_rate(pool.lengths, 300 * minute),
            best_nodes: best.nodes,
            best_minutes: best.size / minute,
            nodes_2h: volatile::equivalent_nodes(pool, 0.256e12, 36.9),
            nodes_5h: volatile::equivalent_nodes(pool, 0.673e12, 36.9),
        }
    }));
    for name in expected.keys() {
        expect::near(`${days} ${name}`, mean(measured[name]), expected[name][i], expected[name][2]);
    }
}

expect::near("no CPU, all the time", mean(map(grids, |grid| 1 - grid.time_above(0.01))), 0.155, 0.006);
let power = map(grids, |grid| volatile::cumulative_power(grid).by_rate);
expect::near("strongest 30%", mean(map(power, |held| held[66])), 0.568, 0.01);
expect::near("weakest 30%", mean(map(power, |held| 1 - held[154])), 0.14, 0.01);
