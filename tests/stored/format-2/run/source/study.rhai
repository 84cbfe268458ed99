import "lib/scale" as scale;
let wait = param("wait", hours(3), "The mean wait");
let name = param("name", "a", "A label");
if name == "bad" { throw "no such label"; }
let t = read_trace("log.csv", #{ layout: "sessions" });
record("failures", t.summary().failures);
record("waits", #{ doubled: scale::twice(wait), drawn: uniform(0, wait).sample(1)[0] });
show(table(#{ host: t.hosts, up: t.per_host().up }), #{ title: "Hosts" });
note("The log is made up.");
claim("The mean wait", #{ published: 10800, computed: wait, tolerance: 1, basis: "parameters" });
finding(`The label is ${name}.`);
