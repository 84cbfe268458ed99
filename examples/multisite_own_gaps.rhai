// The multi-site study with one step replaced. The paper draws each positive gap afresh. Here most gaps stay near the
// one before, so busy and quiet spells last.

import "std/multisite" as multisite;
import "std/multisite/method" as method;

let published = multisite::model("MSI3");
let afresh = published.multiples;
let lasting = published + #{
    multiples: |past| {
        if past.multiple == () { return afresh }
        mixture([0.2, 0.8], [afresh, uniform(0.8, 1.2) * past.multiple])
    },
};

let rows = map([["as published", published], ["with lasting gaps", lasting]], |model| {
    let runs = method::run_model(model[1], 1000, #{ runs: 40 });
    result([
        ["model", model[0]], ["autocorrelation", runs.acf_1.median],
        ["Hurst", runs.hurst.median], ["Hurst, shuffled", runs.hurst_shuffled.median],
    ])
});
show(table(rows), #{ caption: "The figures are medians of 40 runs of 1,000 failures." });
