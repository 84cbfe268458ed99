//! Could chance explain it? Monte Carlo tests, which compare a measure of a trace with its values in a simulated null.

/// The one-sided Monte Carlo p-value of an `observed` measure among its `simulated` values. With 39 runs, a measure
/// that exceeds them all gets 0.025. With fewer runs its rank cannot give so small a p-value. The measure then gets
/// 0.025 if it lies above Student's prediction interval for the runs. `step` is the smallest amount by which two values
/// can differ, such as 1 for a count.
/// Example: chance::p_value(12, [3, 5, 4], 1)
fn p_value(observed, simulated, step) {
    let simulated = vector(simulated);
    let by_rank = (1 + sum(simulated >= observed)) / (1 + simulated.len());
    if by_rank <= 0.025 || observed <= max(simulated) { return by_rank }
    if reaches_beyond(observed, simulated, step) > 1 { 0.025 } else { by_rank }
}

// How far a measure lies above the mean of the runs, in half-widths of Student's 95% prediction interval.
private fn reaches_beyond(observed, simulated, step) {
    // A few runs can agree exactly by luck, so one more value is added, a step above them.
    let values = concat([simulated, [max(simulated) + step]]);
    (observed - mean(values)) / ((mean_ci(values)[1] - mean(values)) * sqrt(values.len() + 1))
}

/// Whether `chance::p_value` is at most 0.025. At that level, two such tests together give a false alarm at most 5% of
/// the time.
/// Example: chance::is_beyond(12, [3, 5, 4], 1)
fn is_beyond(observed, simulated, step) {
    p_value(observed, simulated, step) <= 0.025
}

/// Whether a measure lies so far above a few `simulated` values that more runs would hardly reach it. It must be three
/// times as far from their mean as the end of Student's 95% prediction interval.
/// Example: chance::is_far_beyond(40, [3, 5, 4, 4], 1)
fn is_far_beyond(observed, simulated, step) {
    reaches_beyond(observed, vector(simulated), step) > 3
}

/// Whether more runs could hardly change the verdict. That is so if the measure `is_far_beyond` the runs so far, or if
/// two of them reach it, since even 39 runs would then give a p-value above 0.05.
/// Example: chance::is_settled(4, [3, 5, 4, 4], 1)
fn is_settled(observed, simulated, step) {
    sum(vector(simulated) >= observed) >= 2 || is_far_beyond(observed, simulated, step)
}

/// A table with a row for each of `runs` calls of the closure `draw`. `is_enough` is `()` or a closure. It gets the
/// table of the first four runs, and if it returns true, no more are made.
/// Example: chance::simulate(39, |seed| #{ x: normal(0, 1).sample(1)[0] }, |runs| max(runs.x) < 5)
fn simulate(runs, draw, is_enough) {
    const FIRST = 4;
    if is_enough == () || runs <= FIRST { return table(replicate(runs, draw)) }
    let first = replicate(FIRST, draw);
    table(if is_enough.call(table(first)) { first } else { first + replicate(runs - FIRST, draw) })
}
