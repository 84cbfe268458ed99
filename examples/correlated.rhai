// Why correlation matters. One trace is replayed twice: with its hosts on one clock, and with each at its own
// offset. The rate of failures, the repairs and the jobs are the same; only "together" is taken away.
import "std/multisite" as multisite;

let hosts = 200;
let outcomes = table(replicate(12, |seed| {
    let times = generate_failures(multisite::model("MSI1"), #{ span: days(120) });
    // A few bursts are larger than this system, and strike every host that is up.
    let t = quietly(|| assign_failures(times, #{ hosts: hosts, down: exponential(hours(6)), joint_share: 0.97 }));
    let jobs = #{ arrivals: exponential(minutes(10)), tasks: 16, runtime: hours(1), jobs: 15000, seed: seed };
    // The confidence intervals come from the twelve traces, so it does no harm that one run is too short for its own.
    let runs = ["aligned", "independent"].map(|replay| {
        quietly(|| simulate_broker(jobs + #{ clusters: [#{ nodes: hosts, trace: t, replay: replay }] }))
    });
    #{
        "mean job time": runs.map(|run| run.mean),
        "wait to start, 99th percentile": runs.map(|run| quantile(run.waits, 0.99)),
    }
}));

for measure in outcomes.columns() {
    let sides = map(0..2, |side| outcomes[measure].map(|pair| pair[side]));
    let ci = compare(sides[0], sides[1], #{ paired: true }).ci;
    finding(`The ${measure}: ${format_duration(mean(sides[0]))} under correlated failures `
        + `and ${format_duration(mean(sides[1]))} under independent ones `
        + `(difference ${format_duration(ci[0])} to ${format_duration(ci[1])}, 95% interval).`);
}
note("Failures that come together spoil fewer jobs, since each burst hits the same few. "
    + "But they take away capacity all at once, so queues form that independent failures would never cause.");
