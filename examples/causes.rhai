// Each cause of failure has its own law of uptime, once failures of other causes count as censoring.

let t = read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 });

let rows = map(t.causes, |cause| {
    let f = fit(t.uptimes(#{ cause: cause }), "weibull");
    #{ cause: cause, shape: f.params.shape, low: f.ci.shape[0], high: f.ci.shape[1] }
});
let shapes = table(rows, #{ columns: ["cause", "shape", "low", "high"] });

show(shapes, #{ title: "Weibull shape by cause" });
show(plot(shapes, #{ x: "cause", y: "shape", low: "low", high: "high", kind: "points" }), #{
    title: "Weibull shape by cause, with 95% intervals",
    caption: "Below 1, a host is most likely to fail soon after it comes back.",
});
