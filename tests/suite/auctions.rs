//! A market's own mechanisms, reserves and reluctance, what its rules see, and its tables by user, provider and job.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::market::{column, worked};
use crate::support::{Folder, assert_like, eval, fails, gives};

const IMPORT: &str = r#"import "std/auctions" as auctions;"#;

/// The provider is away in step 3. User 0 wins at 800 in steps 0 and 4, user 1 at 500 in step 8, and user 2 at 0 in 12.
fn interrupted(more: &str) -> String {
    let t = r#"trace(#{ host: ["a", "a"], start: [0, 4], end: [3, 20] }, #{ layout: "sessions" })"#;
    worked(&format!(r#"trace: {t}, step: 1, steps: 14, mechanism: "second_price", {more}"#))
}

/// Each map takes one of every list of choices.
fn random_settings(count: usize, choices: &[&[&str]]) -> Vec<String> {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(2);
    let common: [&[&str]; 7] = [
        &["", "up: exponential(9), down: exponential(4),"],
        &["", r#"departure: "graceful","#],
        &["", "speeds: uniform(0.3, 3),"],
        &["groups: [1],", "groups: [0, 0.333, 7],", ""],
        &["budget: 1000,", "budget: 0.4,"],
        &["", "reserve: 0.015,", "reserve: 3,", r#"reserve: "declining","#, "reserve: |s| floor(4 * s.random()),"],
        &["", "reluctance: exponential(2),", "appeal: |s| s.reputation,"],
    ];
    let setting = |seed| {
        let options: String = common.iter().chain(choices).map(|options| *options.choose(&mut rng).unwrap()).collect();
        let [providers, users, period] = [1..9, 4..40, 1..30].map(|range| rng.random_range(range));
        let sizes = format!("providers: {providers}, users: {users}, period: {period}, jobs: uniform(0, 9), steps: 50");
        format!("#{{ {options} {sizes}, by_job: true, seed: {seed} }}")
    };
    (0..count).map(setting).collect()
}

fn run_all(settings: &[String], changes: &str) -> Vec<Value> {
    let all = settings.join(",");
    let runs = eval(&format!("{IMPORT} map([{all}], |options| simulate_market(options + #{{ {changes} }}))"));
    runs.as_array().unwrap().clone()
}

#[test]
fn second_price_as_a_closure_gives_exactly_the_built_in_result() {
    // Equal budgets and whole bids make many ties, with each other and with the reserves.
    let bidders =
        ["", r#"valuation: "by_group","#, r#"valuation: "per_job","#, "bid: |s| 3,", "bid: |s| floor(4 * s.random()),"];
    let settings = random_settings(80, &[&bidders]);
    let built_in = run_all(&settings, r#"price: "second""#);
    for mechanism in ["auctions::second_price()", r#""second_price""#] {
        for ((own, usual), setting) in
            run_all(&settings, &format!("mechanism: {mechanism}")).iter().zip(&built_in).zip(&settings)
        {
            assert!(own == usual, "{mechanism} differs under {setting}");
        }
    }
    assert!(built_in.iter().filter(|run| run["revenue"].as_f64().unwrap() > 0.0).count() > 40);
}

#[test]
fn money_and_jobs_add_up_under_any_mechanism() {
    let mechanisms = [
        "",
        "mechanism: auctions::double_auction(0),",
        "mechanism: auctions::double_auction(0.37),",
        "mechanism: auctions::double_auction(1),",
        "mechanism: auctions::posted_price(3.005),",
    ];
    let settings = random_settings(80, &[&mechanisms, &["", "bid: |s| 1e300,"]]);
    let mut with_revenue = 0;
    for (run, setting) in run_all(&settings, "").iter().zip(&settings) {
        let total = |table: &str, name| column(&run[table], name).iter().sum::<i64>();
        let last = |name| column(&run["steps"], name)[49];
        let jobs_in = |state: &str| -> Value {
            run["by_job"].as_array().unwrap().iter().filter(|job| job["state"] == state).cloned().collect()
        };
        let cost_of = |state| column(&jobs_in(state), "cost").iter().sum::<i64>();
        let revenue = total("steps", "revenue");
        assert_eq!(total("by_user", "balance") + cost_of("running") + revenue, last("issued"), "{setting}");
        assert_eq!(cost_of("running"), last("escrow"), "{setting}");
        assert_eq!(
            [total("by_user", "spent"), total("by_provider", "revenue"), cost_of("completed")],
            [revenue; 3],
            "{setting}"
        );
        assert!(column(&run["steps"], "least_balance").iter().all(|&least| least >= 0), "{setting}");
        for (of_step, of_user, of_provider) in
            [("sales", "wins", "sales"), ("completed", "completed", "completed"), ("failures", "failures", "failures")]
        {
            assert_eq!(
                [total("by_user", of_user), total("by_provider", of_provider)],
                [total("steps", of_step); 2],
                "{setting}"
            );
        }
        assert_eq!(100 * jobs_in("queued").as_array().unwrap().len() as i64, last("queued"), "{setting}");
        assert_eq!(total("by_job", "failures"), total("steps", "failures"), "{setting}");
        assert_eq!(total("by_job", "wait"), total("steps", "queued"), "{setting}");
        with_revenue += usize::from(revenue > 0);
    }
    assert!(with_revenue > 40, "{with_revenue} runs had revenue");
}

#[test]
fn the_tables_welfare_and_fairness_match_a_case_worked_by_hand() {
    gives!(&interrupted("by_job: true"), {
        "welfare": 7000, "revenue": 5200, "fairness": 2.0 / 3.0, "mean_wait": 4.5,
        "by_user": [
            {"wins": 2, "failures": 1, "work": 4, "mean_wait": 1, "value": 3800, "surplus": 600, "balance": 91800},
            {"wins": 1, "completed": 1, "mean_wait": 8, "value": 3200, "spent": 2000, "surplus": 1200},
            {"jobs": 1, "wins": 1, "completed": 0, "mean_wait": null, "value": 0, "balance": 50000},
        ],
        "by_provider": [{"sales": 4, "completed": 2, "failures": 1, "reputation": 0.6, "revenue": 5200}],
        "by_job": [
            {"user": 0, "state": "completed", "wait": 1, "failures": 1, "start": 4, "end": 8, "cost": 3200},
            {"user": 1, "state": "completed", "wait": 8, "price": 500, "value": 3200},
            {"user": 2, "state": "running", "wait": 12, "start": 12, "end": null},
        ],
    });
    gives!(&worked("reserve: 1000"), {"welfare": 0, "fairness": null, "mean_wait": null});
    gives!(&format!("{}.by_job[0]", interrupted("by_job: true").replace("steps: 14", "steps: 4")),
        {"state": "queued", "wait": 1, "provider": null});
}

#[test]
fn bidders_see_past_prices_their_own_wins_and_reputations() {
    let run = interrupted("bid: |s| { seen.push(s); s.value }");
    gives!(&format!("let seen = []; {run}; seen"), [
        {"step": 0, "prices": [], "last_price": 0, "wins": [0, 0, 0], "reputation": [0.5, 0.5, 0.5]},
        {"step": 4, "prices": [800], "wins": [1, 0, 0], "last_win_price": [800, 0, 0], "spent": [0, 0, 0],
         "provider_failures": [1, 1, 1], "reputation": vec![1.0 / 3.0; 3]},
        {"step": 8, "user": [1, 2], "since_win": [8, 8], "provider_completed": [1, 1],
         "provider_revenue": [3200, 3200]},
        {"step": 12, "prices": [800, 800, 500], "last_price": 500, "last_sale_price": [500], "reputation": [0.6]},
    ]);
    let alone = worked("users: 1, groups: [1], jobs: 3, steps: 9, bid: |s| { seen.push([s.since_win, s.spent]); 7 }");
    gives!(&format!("let seen = []; {alone}; seen"), [[[0], [0]], [[4], [28]], [[4], [56]]]);
}

#[test]
fn the_double_auction_and_the_posted_price_match_cases_worked_by_hand() {
    // Bids of 950, 800 and 500 meet reserves of 100, 400 and 700, so two pairs trade at any price from 500 to 700.
    let sales = |mechanism: &str, more: &str| {
        let rules = format!("providers: 3, steps: 1, by_job: true, reserve: |s| 100 + 300 * s.provider, {more}");
        let run = worked(&format!("mechanism: auctions::{mechanism}, {rules}"));
        format!("{IMPORT} let jobs = {run}.by_job; [jobs.provider, jobs.price]")
    };
    for (k, price) in [(0.0, 500), (0.25, 550), (1.0, 700)] {
        gives!(&sales(&format!("double_auction({k})"), ""), [[0, 1, null], [price, price, null]]);
    }
    gives!(&sales("double_auction(0.5)", "bid: |s| 99"), [[null, null, null], [null, null, null]]);
    gives!(&sales("posted_price(900)", ""), [[0, null, null], [900, null, null]]);
    gives!(&sales("posted_price(99)", ""), [[null, null, null], [null, null, null]]);
    fails(&sales("double_auction(2)", ""), &["from 0 to 1"]);

    // A posted price serves the two users who can pay it alike, and never the third.
    let run = worked(
        "jobs: 1e4, length: 1, steps: 2000, period: 1, bid: |s| 3 - s.user, mechanism: auctions::posted_price(2)",
    );
    gives!(&format!("{IMPORT} {run}.by_user.wins"), within 0.08, [1000, 1000, 0]);
    let alone = "providers: 2, users: 1, groups: [1], jobs: 1e4, length: 1, steps: 2000";
    let run = worked(&format!("{alone}, mechanism: auctions::double_auction(0)"));
    gives!(&format!("{IMPORT} {run}.by_provider.sales"), within 0.08, [1000, 1000]);
}

#[test]
fn a_job_sold_to_another_provider_runs_at_its_speed_and_keeps_its_value() {
    let mechanism = "|s| if s.step == 0 { #{ user: 2, provider: 1, price: 10 } } else { [] }";
    let run = worked(&format!(
        "providers: 2, speeds: [1, 2], appeal: |s| s.provider == 0, by_job: true, mechanism: {mechanism}"
    ));
    gives!(&format!("{run}.by_job[2]"), {"end": 2, "cost": 20, "value": 2000});
}

#[test]
fn a_declining_reserve_falls_by_a_tenth_in_each_step_unsold() {
    // The third user bids 500, which 800 × 0.9⁵ is the first to fall below.
    let run = worked(r#"reserve: "declining", price: "second", steps: 14, by_job: true"#);
    gives!(&format!("{run}.by_job"), [
        {"start": 0, "price": 800}, {"start": 4, "price": 800}, {"start": 13, "price": 472.39},
    ]);
}

#[test]
fn a_reluctant_provider_leaves_a_gap_after_each_job() {
    let gaps = |rule: &str| {
        let run = worked(&format!("steps: 14, by_job: true, reluctance: {rule}"));
        format!(
            "let m = {run}; [m.by_job.start, m.by_provider.withheld,
            m.steps.step[m.steps.withholding > 0], m.participation]"
        )
    };
    for rule in ["2", "constant(2.4)", "|s| 2"] {
        gives!(&gaps(rule), [[0, 6, 12], [4], [4, 5, 10, 11], 1]);
    }
    gives!(&gaps("|s| s.provider_completed"), [[0, 5, 11], [3], [4, 9, 10], 1]);
    assert_eq!(eval(&interrupted("reluctance: 0")), eval(&interrupted("")));
    fails(&worked("reluctance: normal(1, 1)"), &["`reluctance`", "negative"]);
    fails(&worked(r#"reluctance: "much""#), &["a number, a distribution or a closure"]);
}

#[test]
fn every_rule_keeps_state_that_starts_afresh_in_each_run() {
    let counting = |answer: &str| format!("#{{ state: #{{ n: 0 }}, choose: |s| {{ this.n += 1; {answer} }} }}");
    for (rules, prices) in [
        (format!(r#"bid: "truthful", valuation: {}"#, counting("this.n")), json!([1, 2, 3])),
        (format!("bid: {}", counting("this.n")), json!([1, 2, 3])),
        (format!(r#"price: "second", reserve: {}"#, counting("1000 - 200 * this.n")), json!([800, 600, 400])),
        (
            format!("mechanism: {}", counting("[#{ user: s.bids.user[0], provider: 0, price: this.n }]")),
            json!([1, 2, 3]),
        ),
        (format!("bid: |s| s.step, appeal: {}", counting("this.n % 2")), json!([0, 5, 10])),
        (format!("bid: |s| s.step, reluctance: {}", counting("this.n - 1")), json!([0, 4, 9])),
    ] {
        let market = "providers: 1, users: 3, groups: [1.9, 1.6, 1], jobs: 1, length: 4, steps: 11";
        let once = "let t = simulate_market(market).steps; t.price[t.sales > 0]";
        let twice = format!("const market = #{{ {market}, {rules} }}; map(0..2, |run| {{ {once} }})");
        assert_like(&eval(&twice), &json!([prices, prices]));
    }
}

#[test]
fn rules_see_only_the_past() {
    // The traces agree until step 30, when the first host leaves in one and stays in the other.
    let views = |last_ends: &str, departure: &str| {
        let rows = format!(
            r#"host: ["a", "b", "c", "a", "b", "c"], start: [0, 0, 2, 12, 20, 27], end: [9, 17, 25, {last_ends}]"#
        );
        eval(&format!(
            r#"{IMPORT} let seen = []; let sell = auctions::second_price();
            let watch = |name, s| seen.push(#{{ rule: name, view: s, draws: s.random() }});
            simulate_market(#{{
                trace: trace(#{{ {rows} }}, #{{ layout: "sessions" }}), step: 1, steps: 45, users: 8, seed: 3,
                departure: "{departure}",
                reluctance: |s| {{ watch.call("reluctance", s); s.random() }},
                reserve: |s| {{ watch.call("reserve", s); s.last_price / 2 }},
                appeal: |s| {{ watch.call("appeal", s); s.reputation }},
                valuation: |s| {{ watch.call("valuation", s); s.balance / s.period }},
                bid: |s| {{ watch.call("bid", s); s.value }},
                mechanism: |s| {{ watch.call("mechanism", s); sell.call(s) }},
            }});
            seen"#
        ))
    };
    let early = |views: &Value| -> Vec<Value> {
        views.as_array().unwrap().iter().filter(|seen| seen["view"]["step"].as_u64().unwrap() < 30).cloned().collect()
    };
    for departure in ["abrupt", "graceful"] {
        let (one, other) = (views("30, 33, 50", departure), views("90, 70, 31", departure));
        assert!(early(&one) == early(&other) && one != other);
        for rule in ["reluctance", "reserve", "appeal", "valuation", "bid", "mechanism"] {
            assert!(early(&one).iter().filter(|seen| seen["rule"] == rule).count() > 3, "{rule}");
        }
    }
}

#[test]
fn a_bad_answer_names_its_cause_its_line_and_its_step() {
    let sale = |columns: &str| ("mechanism", format!("#{{ {columns} }}"));
    for ((rule, answer), cause) in [
        (sale("user: [1, 1], provider: [0, 1], price: 5"), "user 1 win twice"),
        (sale("user: [0, 1], provider: [1, 1], price: 5"), "provider 1 twice"),
        (sale("user: 0, provider: 0, price: -1"), "cannot be negative"),
        (sale("user: [0, 1], provider: [0, 1], price: [5, ()]"), "user 1 is missing"),
        (sale("user: 0, provider: 0"), "has no `price`"),
        (sale("user: 2, provider: 0, price: 12500.01"), "beyond its balance of 50000"),
        (sale("user: 2, provider: 0, price: infinity()"), "beyond its balance"),
        (sale("user: 0, provider: 0, price: 1.99"), "below its reserve of 2"),
        (sale("user: [0, 1], provider: [0, 1], price: [5]"), "2 users, 2 providers and 1 price"),
        (sale("user: 0.5, provider: 0, price: 5"), "user 0.5, who made no bid"),
        (sale("user: 0, provider: 2, price: 5"), "provider 2, which is not on offer"),
        (sale("user: 0, provider: 0, prices: 5"), "did you mean `price`"),
        (("mechanism", "s.bids".into()), "has no `price`"),
        (("mechanism", "()".into()), "`[]` for no sale"),
        (("reserve", "-s.provider".into()), "the reserve of provider 1 is -1"),
        (("reserve", "[1, 2, 3]".into()), "3 values for 2 free providers"),
    ] {
        let reserve = if rule == "reserve" { "" } else { "reserve: 2," };
        let run = worked(&format!("providers: 2, {reserve} {rule}: rule"));
        let script = format!("let x = 1;\nlet rule = |s| {{ {answer} }};\n\n{run}");
        let ran = Folder::new().write("m.rhai", script).run(&["run", "m.rhai"]).failed_with(1, &[cause, "step 0"]);
        assert!(ran.stderr.contains("--> m.rhai:2:"), "{}", ran.stderr);
    }
    gives!(&worked("steps: 1, mechanism: |s| #{ user: 2, provider: 0, price: 12500 }"), {"price": 12500});
    fails(&worked(r#"mechanism: "second""#), &["second_price"]);
    fails(&worked("mechanism: #{ state: 1 }"), &["`mechanism` has no `choose`"]);
}
