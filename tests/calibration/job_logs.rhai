//! Generated logs of jobs, for `suspect_hosts` and `mttf_by_size`. Jobs get neighbouring nodes, and each user keeps to
//! one rack, where the same nodes run job after job for days.

const RACKS = 3;
const RACK_SIZE = 16;
const DAYS = 90;
const BAD_NODE = 21;

fn verdict_names() {
    ["good node named", "good node named, no trace", "bad node named", "bad node named, no trace"]
}

/// A kind's `seed` is its place in the list, so new kinds go at the end.
fn kinds() {
    let plain = #{
        users_differ: false, retry_fails: (), repeats: 0, bursts: 0, per_node: 1, sizes: [1, 1, 2, 2, 4, 4, 8, 16],
        bad_rate: 1, bad_share: 0,
    };
    let users = #{ users_differ: true, retry_fails: 0.7 };
    let tangled = users + #{ repeats: 0.3, bursts: 3, per_node: 3 };
    let planted = #{ has: ["bad node named", "bad node named, no trace"], must_find: "bad node named" };
    let listed = [
        #{ name: "independent jobs" },
        users + #{ name: "users who differ and retry" },
        #{ name: "nodes that fail again", repeats: 0.3 },
        #{ name: "racks that fail", bursts: 3 },
        #{ name: "jobs that share nodes", per_node: 3, sizes: [1, 1, 1, 2] },
        tangled + #{ name: "jobs with all four" },
        tangled + planted + #{ name: "a node fails 15 times as often", bad_rate: 15 },
        tangled + planted + #{ name: "a node spoils half its jobs", bad_share: 0.5 },
        users + planted + #{ name: "a bad node in fixed groups of 4", bad_rate: 15, sizes: [4] },
    ];
    listed.map(|kind, place| plain + kind + #{ seed: 500 + place })
}

/// The mean time to failure of each size, over many logs.
fn truth_of(kind) {
    let tables = replicate(50, |seed| mttf_by_size(draw(kind).jobs), #{ seed: 3000 + kind.seed });
    let truth = #{};
    for size in concat(tables).group_by("size", |all| #{ mttf: sum(all.runtime) / sum(all.killed) }).rows() {
        truth[size.size] = size.mttf;
    }
    truth
}

fn statements(kind, truth) {
    let log = draw(kind);
    let bad = if "has" in kind { name_of(global::BAD_NODE) } else { "" };
    let found = #{};
    for way in [["", link_outages(log.jobs, log.trace).jobs], [", no trace", log.jobs]] {
        let suspects = suspect_hosts(way[1]).rows();
        let right = suspects.filter(|suspect| suspect.host == bad || bad in expand_hosts(suspect.alternatives)).len();
        found[`good node named${way[0]}`] = suspects.len() > min(right, 1);
        if bad != "" { found[`bad node named${way[0]}`] = right > 0 }
    }
    let holds = |size| size.low <= truth[size.size] && truth[size.size] <= (size.high ?? infinity());
    let held = mttf_by_size(log.jobs).rows().map(holds);
    found["time to failure"] = held.filter(|is_held| is_held).len() / held.len();
    found
}

private fn name_of(node) {
    `n${100 + node}`
}

/// The `jobs` of one cluster, and the `trace` of its outages.
fn draw(kind) {
    let jobs = [];
    let outages = [];
    for rack in 0..global::RACKS {
        let faults = faults_of(kind, rack);
        let starts = range(0, days(global::DAYS), days(3)) + minutes(37) * rack;
        for start in starts { jobs += session(kind, rack, start, start + days(3) - 1, faults) }
        outages += map(faults, |fault| #{ host: name_of(fault.node), start: fault.time, end: fault.time + 60 });
    }
    let window = #{ layout: "outages", from: 0, to: days(global::DAYS + 10) };
    #{ jobs: table(jobs), trace: quietly(|| trace(outages, window)) }
}

// Each node fails every 60 days. `bursts` is the mean number of times that the whole rack does.
private fn faults_of(kind, rack) {
    let span = days(global::DAYS + 1);
    let bursts = if kind.bursts > 0 { times_within(span, span / kind.bursts) } else { [] };
    let faults = [];
    for node in rack * global::RACK_SIZE..(rack + 1) * global::RACK_SIZE {
        for time in bursts { faults.push(#{ time: time, node: node }) }
        for first in times_within(span, days(60) / if node == global::BAD_NODE { kind.bad_rate } else { 1 }) {
            let time = first;
            loop {
                faults.push(#{ time: time, node: node });
                if uniform(0, 1).sample(1)[0] >= kind.repeats { break }
                time += minutes(20) + exponential(hours(4)).sample(1)[0];
            }
        }
    }
    faults
}

private fn times_within(span, mean_gap) {
    let times = cumsum(exponential(mean_gap).sample(ceiling(20 + 3 * span / mean_gap)));
    times[times < span].to_array()
}

// The rack is cut into blocks of neighbours, and each goes to one user for the whole session.
private fn session(kind, rack, from, to, faults) {
    let draws = uniform(0, 1).sample(2 * global::RACK_SIZE * kind.per_node + global::RACK_SIZE).to_array();
    let coming = faults.filter(|fault| from <= fault.time && fault.time < to);
    let jobs = [];
    let first = rack * global::RACK_SIZE;
    while first < (rack + 1) * global::RACK_SIZE {
        let wanted = kind.sizes[floor(draws.pop() * kind.sizes.len()).to_int()];
        let last = min(first + wanted, (rack + 1) * global::RACK_SIZE) - 1;
        let block = #{
            first: first, last: last, from: from, to: to,
            faults: coming.filter(|fault| first <= fault.node && fault.node <= last).map(|fault| fault.time),
        };
        for slot in 0..if first == last { kind.per_node } else { 1 } {
            // A user's jobs mostly go to one rack, so racks differ in how often their jobs fail.
            let user = floor(if draws.pop() < 0.8 { 3 * (rack + draws.pop()) } else { 9 * draws.pop() }).to_int();
            jobs += run_of_jobs(kind, block, user);
        }
        first = last + 1;
    }
    jobs
}

private fn run_of_jobs(kind, block, user) {
    const MOST_JOBS = 40;
    let usual = if kind.users_differ { [0.02, 0.05, 0.03, 0.1, 0.05, 0.2, 0.3, 0.5, 0.4][user] } else { 0.15 };
    let spoilt = if block.first <= global::BAD_NODE && global::BAD_NODE <= block.last { kind.bad_share } else { 0 };
    let draws = uniform(0, 1).sample(3 * MOST_JOBS);
    let job = #{
        user: `u${user}`, tasks: block.last - block.first + 1, hosts: `n[${100 + block.first}-${100 + block.last}]`,
        start: 0, end: block.from, state: "",
    };
    let jobs = [];
    for i in 0..MOST_JOBS {
        job.start = job.end + 120 + 1200 * draws[3 * i];
        if job.start >= block.to { break }
        let chance = if job.state == "FAILED" { kind.retry_fails ?? usual } else { usual };
        let fails = draws[3 * i + 1] >= (1 - chance) * (1 - spoilt);
        job.state = if fails { "FAILED" } else { "COMPLETED" };
        job.end = job.start - ln(draws[3 * i + 2]) * if fails { 3600 } else { 86400 };
        if job.end > block.to {
            job.end = block.to;
            job.state = "TIMEOUT";
        }
        for time in block.faults {
            if job.start <= time && time < job.end {
                job.end = time;
                job.state = "NODE_FAIL";
            }
        }
        jobs.push(job);
    }
    jobs
}
