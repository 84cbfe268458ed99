// Simulates a market in which providers auction their CPU time to users with different budgets, while the providers
// leave and return (churn). It follows the study of a grid market by Abdelkader and Arfa (2014).
// "Table" and "Figure" in comments are the paper's.

import "std/market/method" as method;
import "std/market/published" as published;
import "std/market/report" as report;

// The valuation is what one step of CPU time is worth to each bidder. The paper does not give one. Ours is the preset
// "per_period", which gives the same results as the closure `|s| s.balance / s.period`, but sooner. You can put a
// closure of your own in its place. `s` has these fields, with a value for each bidder: balance, factor, group, queued,
// queued_work, duration, bidders, speed and age.
let valuation = param("valuation", (), "What one step of CPU time is worth to a bidder: the name of a preset, or a "
    + "closure such as |s| s.balance / s.queued_work; by default the balance divided by the period")
    ?? "per_period";

let input = param("input", "", "A trace whose hosts are the providers; without one, the paper's churn is generated");
let read = param("read", #{}, "Options for read_trace");
let step = param("step", (), "With a trace: the seconds in a step; by default the steps span the trace", #{ above: 0 });
let steps = param("steps", 1000, "The number of time steps in a run", #{ min: 10 });
let sizes = param("sizes", [180, 2500], "The numbers of providers to simulate; the other experiments use the first. "
    + "With a trace, each is limited to its number of hosts", #{ above: 0, min_items: 1 });
let users_each = param("users_each", 10, "The number of users for each provider", #{ min: 1 });
let groups = param("groups", [1, 1.3, 1.6, 1.9], "The factor by which each group's budget is multiplied",
    #{ min_items: 1 });
let budget = param("budget", 50000, "The money that a user gets at the start of each period, times its group's factor");
let period = param("period", 100, "The steps between two payments of the budget", #{ min: 1 });
let most_jobs = param("most_jobs", 150, "Each user starts with 1 to this many jobs", #{ min: 1 });
let light_jobs = param("light_jobs", 15, "Under the light load, each user starts with 1 to this many jobs",
    #{ min: 1 });
let bid = param("bid", (), "How a bid follows from a value, as in |s| 0.8 * s.value; by default the equilibrium bid, "
    + "which is best for a user if all the others bid in the same way",
    #{ choices: ["equilibrium", "truthful"], closure: true });
let price = param("price", "first", "Whether the winner of an auction pays the highest bid or the second highest",
    #{ choices: ["first", "second"] });
let reserve = param("reserve", 0, "The reserve price: the least that a provider accepts for a step", #{ min: 0 });
let departure = param("departure", "abrupt", "Whether a provider that leaves fails its job or first finishes it",
    #{ choices: ["abrupt", "graceful"] });
let rates = param("rates", [0.005, 0.01, 0.015],
    "The rates λ of exponential uptimes and downtimes to try; the middle one is the main case",
    #{ above: 0, min_items: 1 });
let shapes = param("shapes", [0.515, 1.03, 1.545],
    "The shapes α of Pareto uptimes to try; the middle one is the main case", #{ above: 0, min_items: 1 });
let runs = param("runs", 20, "The runs of each case; a case with over 1,000 providers gets a quarter as many",
    #{ min: 2 });

let generated = input == "";
report::title(input);

section("The paper and the market"); // Tables I and II, Figure 1
let market = method::set_up(#{
    steps: steps, users_each: users_each, groups: groups, budget: budget, period: period, most_jobs: most_jobs,
    valuation: valuation, bid: bid, price: price, reserve: reserve, departure: departure, runs: runs,
});
report::introduction(market, generated);

let churn = if generated {
    method::published_churn(#{ rates: rates, shapes: shapes, sizes: sizes })
} else {
    method::churn_of_trace(read_trace(input, read), #{ steps: steps, step: step, sizes: sizes })
};
let providers = churn.sizes[0];

let sweep = method::sweep_churn(market, churn.sweep, providers);
if generated {
    section("Churn and failures"); // Figures 2 and 3
    report::sweep(sweep, market);
}

section("The market over time"); // Figures 4 and 5
let cases = method::main_cases(market, churn, sweep);
report::over_time(cases, market);

section("Who gets the CPU");
let usual = cases.find(|c| c.providers == providers && c.churn.name == churn.usual);
report::valuations(method::try_valuations(market, usual), usual, market);
let light = method::light_load(market, churn.main, providers, #{ most_jobs: light_jobs });
report::handover(light, usual, market);

section("What if the rules change");
report::effects(method::try_changes(market, usual, method::usual_changes(market, usual)), usual);

if !generated {
    section("How the trace was used");
    report::trace_of_providers(churn);
}

claims(published::claims(), method::figures_for_claims(sweep, cases, usual), #{
    settings: churn.settings + #{ providers: providers },
    no_verdict: if !generated { "the providers follow a trace, and not the paper's churn" },
});
