//! What a pool of volatile hosts is worth to tasks of one size, after Kondo, Taufer, Brooks, Casanova and Chien.

/// What the formulas need of a work trace, or of a trace at full speed: its `hosts`, their mean delivered `rate` and
/// mean full `speed`, and the `lengths` of its uptimes in operations. One that was cut short counts as it stands.
/// The other functions take any map with these four.
/// Example: volatile::pool(read_trace("examples/outages.csv", #{ layout: "outages" })).rate
fn pool(source) {
    let work = if type_of(source) == "trace" { work_trace(source) } else { source };
    let s = work.summary();
    if !(s.operations > 0) { throw "no host did any work" }
    #{ hosts: s.hosts, rate: s.rate, speed: s.speed, lengths: work.operations().values }
}

/// Useful operations a second of the whole pool, for tasks of `size` operations (a number or a vector) that each
/// start after `overhead` seconds. A failed task counts as wholly wasted.
/// Example: volatile::work_rate(volatile::pool(read_trace("examples/outages.csv", #{ layout: "outages" })),
///     hours([1, 24]), 60)
fn work_rate(pool, size, overhead) {
    if overhead < 0 { throw `the overhead cannot be negative, but is ${overhead}` }
    let size = if type_of(size) == "array" { vector(size) } else { size };
    pool.hosts * pool.rate * (1 - task_failure_rate(pool.lengths, size)) / (1 + pool.rate * overhead / size)
}

/// How many dedicated nodes of the pool's mean speed would do as much, if they paid no overhead.
/// Example: volatile::equivalent_nodes(volatile::pool(read_trace("examples/outages.csv", #{ layout: "outages" })),
///     hours(1), 60)
fn equivalent_nodes(pool, size, overhead) {
    work_rate(pool, size, overhead) / pool.speed
}

/// The `size` with the highest work rate, that `work_rate`, the equivalent `nodes`, and the sizes from `low` to
/// `high` that come within 1% of it. `formula` is a closure that stands in for `work_rate`, and is given a vector of
/// sizes.
/// Example: volatile::best_size(volatile::pool(read_trace("examples/outages.csv", #{ layout: "outages" })), 60)
fn best_size(pool, overhead, formula) {
    if !(overhead > 0) { throw "without an overhead above 0, the smallest task is always best" }
    let longest = max(pool.lengths);
    let sizes = logspace(min(pool.rate * overhead, longest) / 1000, longest, 4000);
    let rates = vector(formula.call(pool, sizes, overhead));
    let near = sizes[rates >= 0.99 * max(rates)];
    result([
        ["size", sizes[argmax(rates)]], ["work_rate", max(rates)], ["nodes", max(rates) / pool.speed],
        ["low", min(near)], ["high", max(near)],
    ])
}

fn best_size(pool, overhead) {
    best_size(pool, overhead, |pool, size, overhead| work_rate(pool, size, overhead))
}

/// A row for each share of the `hosts`, from none to all: the share of the delivered rate that the most useful of them
/// hold (`by_rate`), and that the fastest hold (`by_speed`).
/// Example: volatile::cumulative_power(entropia::grid())[110]
fn cumulative_power(work) {
    let hosts = work.per_host();
    let hosts = hosts[hosts.known > 0];
    let held = |order| concat([[0], cumsum(sorted(hosts, order, #{ descending: true }).rate)]) / sum(hosts.rate);
    table(#{ hosts: linspace(0, 1, hosts.len() + 1), by_rate: held.call("rate"), by_speed: held.call("speed") },
        #{ columns: ["hosts", "by_rate", "by_speed"], units: #{ hosts: "share", by_rate: "share", by_speed: "share" } })
}
