//! Generated failure logs whose truth is known. Most have 256 hosts in 16 racks, and about 600 failures in 360 days.

/// The kinds of log. `has` lists the effects that are really there, and `must_find` the one that needs a stated power.
/// A kind's `seed` is its place in the list, so new kinds go at the end.
fn kinds() {
    let rare = exponential(days(6000));
    let heavy_tailed = |sigma| lognormal(ln(hours(20)) - sigma ** 2 / 2, sigma);
    let listed = [
        #{ name: "steady", up: exponential(days(150)), scale: days(150) },
        #{ name: "Weibull(0.5)", up: weibull(0.5, days(75)), scale: days(75) },
        #{ name: "repeat failures", up: hyper_exp([0.3, 0.7], [hours(6), days(214)]) },
        #{ name: "unequal hosts", frailty: gamma(2, 0.5), has: ["lemons", "bad record"] },
        #{ name: "rack-wide bursts", burst_share: 0.4, has: ["bursts"] },
        #{
            name: "all three", frailty: gamma(2, 0.5), repeats: 0.3, burst_share: 0.3,
            has: ["lemons", "bad record", "bursts"],
        },
        #{ name: "heavy-tailed repairs", up: exponential(days(150)), down: heavy_tailed.call(2), scale: days(150) },
        #{ name: "often down", hosts: 64, up: exponential(days(5)), down: exponential(days(5)), scale: days(5) },
        #{ name: "15 failures", up: rare },
        #{ name: "15 failures, uneven repairs", up: rare, down: heavy_tailed.call(1.4) },
        #{ name: "growing fleet", grows: true },
        #{ name: "rate doubles", rise: 2, has: ["trend"], must_find: "trend" },
        #{ name: "one rack twice as bad", bad_rack: 2, has: ["racks", "lemons", "bad record"], must_find: "racks" },
        #{ name: "five lemons", lemons: 5, has: ["lemons", "bad record"], must_find: "lemons" },
        #{ name: "five lemons, repeats", lemons: 5, repeats: 0.3, has: ["lemons", "bad record"], must_find: "lemons" },
        #{ name: "lognormal uptimes", up: lognormal(ln(days(150)) - 2, 2) },
    ];
    let plain = #{
        hosts: 256, up: (), down: exponential(hours(20)), scale: (), frailty: (), repeats: 0, burst_share: 0,
        grows: false, rise: 1, bad_rack: 1, lemons: 0, has: [], must_find: (),
    };
    listed.map(|kind, place| plain + kind + #{ seed: place + 1 })
}

/// One log of this kind, as a trace with the attribute `rack`.
fn draw(kind) {
    generate(kind, days(360), |hosts| kind.frailty.sample(hosts))
}

/// A log so long that its estimates serve as the truth. Unequal hosts get evenly spaced quantiles, not random draws.
fn endless(kind) {
    const FAILURES = 300000;
    let cycle = (kind.up?.mean() ?? days(150)) + kind.down.mean();
    generate(kind, FAILURES * cycle / kind.hosts, |hosts| kind.frailty.quantile((vector(0..hosts) + 0.5) / hosts))
}

private fn generate(kind, span, frailties) {
    let racks = floor(vector(0..kind.hosts) * 16 / kind.hosts);
    if kind.up != () {
        let fleet = #{ hosts: kind.hosts, up: kind.up, down: kind.down, span: span, from: "2024-01-01" };
        return generate_trace(fleet).add_attribute("rack", racks);
    }
    let weights = 1 + (kind.bad_rack - 1) * (racks == 0);
    if kind.frailty != () { weights = shuffled(frailties.call(kind.hosts)) }
    if kind.lemons > 0 { weights = shuffled(1 + 7 * (vector(0..kind.hosts) < kind.lemons)) }
    // A growing fleet starts with a quarter of its hosts, and gains the others at a steady pace.
    let joins = span * shuffled(linspace(-1 / 3, if kind.grows { 0.99 } else { -0.1 }, kind.hosts));

    let outages = own_outages(kind, span, weights);
    if kind.repeats > 0 { outages = concat([outages, repeats_of(outages, kind)]) }
    if kind.burst_share > 0 { outages = concat([outages, burst_outages(kind, span)]) }
    outages = outages[outages.start > joins[outages.host]];

    let opens = date("2024-01-01");
    let rows = table(#{ host: outages.host, start: opens + outages.start, end: opens + outages.end });
    let fleet = table(#{ host: vector(0..kind.hosts), rack: racks, from: opens + clamp(joins, -days(30), span) });
    quietly(|| trace(rows, #{ layout: "outages", fleet: fleet, from: opens, to: opens + span }))
}

// A Poisson process. It starts a month before the log, so that some hosts are down when that opens.
private fn poisson_times(rate, span) {
    let expected = rate * (span + days(30));
    let times = cumsum(exponential(1 / rate).sample(ceiling(expected + 10 * sqrt(expected) + 10))) - days(30);
    times[times < span]
}

// Failures are drawn at the highest rate that any host reaches, and thinned to each host's own at that time.
private fn own_outages(kind, span, weights) {
    let rate = (1 - kind.burst_share) * (1 - kind.repeats) / days(150) / sqrt(kind.rise);
    let highest = max(weights) * kind.rise;
    let times = poisson_times(kind.hosts * rate * highest, span);
    let hosts = floor(uniform(0, kind.hosts).sample(times.len()));
    let is_kept = uniform(0, highest).sample(times.len()) < weights[hosts] * exp(ln(kind.rise) * times / span);
    with_repairs(hosts[is_kept], times[is_kept], kind)
}

// Each outage may be followed by another within hours, and so may that one.
private fn repeats_of(outages, kind) {
    let earlier = outages[uniform(0, 1).sample(outages.len()) < kind.repeats];
    let repeats = with_repairs(earlier.host, earlier.end + exponential(hours(6)).sample(earlier.len()), kind);
    if repeats.len() == 0 { repeats } else { concat([repeats, repeats_of(repeats, kind)]) }
}

// A burst takes down all 16 hosts of a rack at once, and they come back together.
private fn burst_outages(kind, span) {
    let times = poisson_times(kind.burst_share * kind.hosts / 16 / days(150), span);
    let bursts = with_repairs(16 * floor(uniform(0, kind.hosts / 16).sample(times.len())), times, kind);
    concat(map(0..16, |slot| bursts.add_column("host", bursts.host + slot)))
}

private fn with_repairs(hosts, starts, kind) {
    table(#{ host: hosts, start: starts, end: starts + kind.down.sample(starts.len()) })
}
