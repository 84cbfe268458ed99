// Why censoring matters: on a short trace, the uptimes that were seen to end are the short ones.

let truth = weibull(0.7, days(20));
let span = param("span", days(30), "The length of the trace");

let t = generate_trace(#{ hosts: 2000, up: truth, down: exponential(hours(2)), span: span });
let uptimes = t.uptimes(#{ unseen_starts: "drop" });

let laws = #{
    "the truth": truth,
    "fitted with censoring": fit(uptimes, "weibull").dist,
    "fitted to complete uptimes only": fit(uptimes.complete, "weibull").dist,
};
for name in laws.keys() {
    finding(`The mean uptime is ${format_duration(laws[name].mean())} by the law that is ${name}.`);
}
show(plot_survival(uptimes, #{ fits: laws }), #{ title: "Survival of uptimes" });
