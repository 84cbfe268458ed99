let system = #{ clusters: [#{ nodes: 4 }, #{ nodes: 2 }], arrivals: 60, tasks: 1, runtime: 30, jobs: 10 };
simulate_broker(system + #{ policy: |s| { this += 1; 0 } })
