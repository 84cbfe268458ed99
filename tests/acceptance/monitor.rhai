// What monitor.sh recorded, against what the kernel says.

import "expect" as expect;

let u = read_usage(param("file", "", "The monitor's file"));
let steady = param("steady", "", "The exporter that ran throughout");
let stopped = param("stopped", "", "The one that was stopped after five rounds");
let cores = param("cores", 1, "This machine's cores");
let available = param("available", 1, "Its available bytes");

expect::near("step", u.step, 1, 0);
expect::near("samples of the steady node", sum(is_finite(u.series("cpu", steady))), 12, 0);
expect::check("least free cores", min(u.series("cpu", steady)), 0, cores);
expect::check("most free cores", max(u.series("cpu", steady)), 0, cores);
expect::near("free memory", mean(u.series("memory", steady)), available, 0.25 * available);

let answered = is_finite(u.series("memory", stopped));
expect::check("samples before the stop", run_lengths(answered)[0], 5, 6);
expect::near("lost probes after it", sum(!answered), 12 - run_lengths(answered)[0], 0);
let nodes = select_nodes(u, #{ memory: #{ at_least: 1e6 } }, #{ history: 3 });
expect::near("the steady node alone is selected", if nodes.host == [steady] { 1 } else { 0 }, 1, 0);
