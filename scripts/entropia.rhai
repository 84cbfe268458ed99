// After Kondo, Taufer, Brooks, Casanova and Chien's study of a desktop grid: measure the work that hosts really
// deliver between failures, find the task size that wastes least, and say what dedicated cluster would do as much.
// "Section", "Figure" and "Equation" in comments are the paper's.

import "std/entropia" as entropia;
import "std/entropia/method" as method;
import "std/entropia/published" as published;
import "std/entropia/report" as report;

let input = param("input", "", "Samples, as from availab measure, or any trace; without one, a grid is generated");
let read = param("read", #{}, "Options for read_work or read_trace");
let speed = param("speed", (), "For a trace: the attribute that gives each host's speed; by default all are equal");
let overhead = param("overhead", 36.9, "Seconds before each task starts; the paper has both 36.9 and 35.9",
    #{ above: 0 });
let timezone = param("timezone", "", "The zone of the weekends; by default the one that the input was read in, or UTC");
let sizes = param("sizes", minutes([1, 5, 15, 60, 120, 300, 720]),
    "The task sizes to list and replay, in seconds on the reference host", #{ above: 0, min_items: 1 });
let slow_share = param("slow_share", 0.695, "The share of the hosts, slowest first, that is also studied alone",
    #{ min: 0, max: 1 });
let shape = param("shape", 0.6, "The Weibull shape of the generated uptimes", #{ above: 0 });

let generated = input == "";
let zone = if timezone != "" { timezone };
report::title(input);

section("The hosts"); // Figure 1
let source = if generated { entropia::grid(#{ shape: shape }) } else { method::read_either(input, read) };
// A task's size is told as its time on a dedicated reference host. The paper's has 1.5 GHz.
let grid = method::describe_grid(source, #{ speed: speed, reference: if generated { entropia::speed_at(1500) } });
report::overview(grid, generated);

if grid.has_samples {
    section("Gaps in the samples"); // Section 2.4, Figure 2
    let sampled = if generated { work_trace(entropia::raw_samples()) } else { grid.work };
    report::gaps(method::classify_gaps(sampled), overhead, generated);
}

section("Availability"); // Figures 3 and 4
let week = method::split_week(grid, #{ timezone: zone, whole: !generated });
let availability = method::measure_availability(week.parts);
report::parts_of_week(grid, week, availability);
if !generated { report::hours_of_day(method::by_hour(grid, #{ timezone: zone })) }

section("The best task size"); // Equation 1, Figures 5 to 7
let costs = #{ overhead: overhead };
let best = method::best_sizes(grid, week.parts, costs);
let curves = method::size_curves(grid, week.parts, best, costs + #{ sizes: sizes });
report::size_curves(grid, curves, overhead);
report::best_sizes(grid, best, availability, generated);
report::replays(method::replay_sizes(grid, week.parts, costs + #{ sizes: sizes }));

let power = method::cumulative_power(grid);
if power != () {
    section("Which hosts matter"); // Figures 7b and 8
    report::power(grid, power);
    let slow = method::slow_hosts(grid, week.parts, costs + #{ share: slow_share, sizes: unique(curves.size) });
    report::slow_hosts(slow);
}

let figures = #{};
if generated {
    section("Against the paper");
    let limits = method::equation_limits(grid, week.parts, published::results(), costs);
    report::limits(limits, overhead);
    figures = method::figures_for_claims(grid, availability, best, power, limits);
}
claims(published::claims(), figures, #{ no_verdict: if !generated { "this grid is not the paper's" } });
