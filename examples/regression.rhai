// Which racks fail more, and does a host that has failed before fail again sooner? A Cox model gives each effect with
// the other held equal. The uptimes of one host are not independent, so the host is the cluster.

let t = read_trace("examples/outages.csv", #{ layout: "outages", attributes: "rack" });
let uptimes = t.uptime_table();
let uptimes = uptimes.add_column("failed_before", uptimes.previous_failures > 0);

let model = cox(uptimes, #{ time: "length", event: "failed", terms: ["rack", "failed_before"], cluster: "host" });
show(model.terms, #{ title: "Does each column matter?" });
show(plot(model, #{ title: "Hazard ratios" }));
show(model.plot_adjusted_survival("rack", #{ title: "Uptimes by rack" }));
show(model.proportionality_test().terms, #{ title: "Does any ratio change with the length of the uptime?" });
