// The PlanetLab study with one step replaced. The paper promises the present capacity times a low one of its recent
// ratios. This predictor promises a low quantile of the recent capacities themselves.

import "std/planetlab" as planetlab;
import "std/planetlab/method" as method;

let u = planetlab::nodes(#{ hosts: 12, span: hours(12) });
let plan = method::requirements(u, #{ levels: #{ cpu: [2] } });
let forecast = method::plan_forecast(u, plan, #{ confidences: [0.8, 0.9] });

let low_quantile = |past| quantile(past.means, 1 - past.confidence);

let scores = method::compare_predictors(u, forecast, low_quantile);
show(table(scores, #{ columns: [
    ["confidence", "confidence", "share"], "rule", ["miss_rate", "miss rate", "share"],
    ["promised", "share of the capacity promised", "share"],
] }), #{ caption: "A good rule misses no more often than its confidence allows, and promises most of what is free." });
