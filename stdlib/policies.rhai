//! Broker policies to use or copy. Each function returns a value for the `policy` of `simulate_broker`.

/// Draws two clusters in proportion to their capacity, and takes the one that will clear its backlog sooner.
/// Example: simulate_broker(seti::workload(1, hours(2), hours(1))
///     + #{ clusters: seti::clusters(), jobs: 200, service: "fluid", policy: policies::power_of_two() }).routed
fn power_of_two() {
    |s| {
        let edges = cumsum(s.capacity) / sum(s.capacity);
        let a = sum(edges[..edges.len() - 1] <= s.random());
        let b = sum(edges[..edges.len() - 1] <= s.random());
        let delay = s.backlog / s.capacity;
        if delay[b] < delay[a] { b } else { a }
    }
}

/// Sends jobs to the largest cluster until its backlog would take `patience` seconds to clear, then spills over.
/// Example: simulate_broker(seti::workload(1, hours(2), hours(1))
///     + #{ clusters: seti::clusters(), jobs: 200, service: "fluid",
///     policy: policies::spill_over(minutes(10)) }).routed
fn spill_over(patience) {
    |s| {
        let delay = s.backlog / s.capacity;
        let has_room = delay <= patience;
        if any(has_room) { argmax(s.capacity * has_room) } else { argmin(delay) }
    }
}

/// Never looks at the queues, but remembers the tasks it has sent and keeps them in proportion to capacity.
/// Example: simulate_broker(seti::workload(1, hours(2), hours(1))
///     + #{ clusters: seti::clusters(), jobs: 200, service: "fluid", policy: policies::balanced_tasks() }).routed
fn balanced_tasks() {
    #{
        state: #{ sent: 0 },
        choose: |s| {
            let cluster = argmin((this.sent + s.tasks) / s.capacity);
            this.sent += s.tasks * (vector(0..s.capacity.len()) == cluster);
            cluster
        },
    }
}
