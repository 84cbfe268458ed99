//! Is it beyond chance? A measure of a trace beside the same measure under a simulated null.

/// The one-sided Monte Carlo p-value of an `observed` measure among its `simulated` values. With 39 runs, one that
/// beats them all gets 0.025. Fewer runs cannot reach that by rank, so it is then given to a measure that lies beyond
/// Student's prediction interval. `step` is the least amount by which two values can differ, such as 1 for a count.
/// Example: chance::p_value(12, [3, 5, 4], 1)
fn p_value(observed, simulated, step) {
    let simulated = vector(simulated);
    let by_rank = (1 + sum(simulated >= observed)) / (1 + simulated.len());
    if by_rank <= 0.025 || observed <= max(simulated) { return by_rank }

    // A few runs can agree exactly by luck, so one more is imagined a step above them.
    let values = concat([simulated, [max(simulated) + step]]);
    let reach = (mean_ci(values)[1] - mean(values)) * sqrt(values.len() + 1);
    if observed > mean(values) + reach { 0.025 } else { by_rank }
}

/// Whether that p-value is at most 0.025, so that either of two such tests is wrong at most 5% of the time.
/// Example: chance::is_beyond(12, [3, 5, 4], 1)
fn is_beyond(observed, simulated, step) {
    p_value(observed, simulated, step) <= 0.025
}
