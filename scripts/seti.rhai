// Finds groups of hosts with similar availability, fits a model to each group, and simulates a broker that spreads
// jobs over them. It follows the study of SETI@home by Javadi, Kondo, Vincent and Anderson (2011).
// "Section", "Table" and "Figure" in comments are the paper's.

import "std/seti/method" as method;
import "std/seti/published" as published;
import "std/seti/report" as report;

let input = param("input", "", "The trace to study; without one, hosts are generated from the paper's models");
let read = param("read", #{}, "Options for read_trace");
let dataset = param("dataset", "", "Set to \"seti\" if the input is the paper's own trace, to check the paper's claims",
    #{ choices: ["", "seti"] });
let scale = param("scale", "quick", "The size of the study; \"paper\" has 230,000 hosts, and 250,000 jobs in every run",
    #{ choices: ["quick", "paper"] });
let hosts = param("hosts", if scale == "paper" { 230000 } else { 5000 }, "About how many hosts to generate",
    #{ above: 0 });
let long_lived = param("long_lived", if scale == "paper" { 0.76 } else { 0 },
    "The share of generated hosts that have a long life and a trend; they make the trace large", #{ min: 0, below: 1 });
let not_random = param("not_random", 0.2,
    "The share of the other generated hosts that have a trend, autocorrelation or a periodic pattern",
    #{ min: 0, max: 1 });
let benchmark_every = param("benchmark_every", days(5), "The uptime after which a host pauses to run a benchmark");
let benchmark_gap = param("benchmark_gap", minutes(2), "The longest outage that is removed as such a pause");
let least = param("least", 30, "The fewest uptimes and downtimes that a host needs to be tested", #{ min: 0 });
let tests = param("tests", ["runs", "runs_up_down", "kendall"], "The tests of randomness, as screen_hosts takes them");
let significance = param("significance", 0.05, "The significance level of each test", #{ above: 0, below: 1 });
let least_hosts = param("least_hosts", 12, "The study stops if fewer hosts than this pass the tests");
let size = param("size", 30, "How many uptimes k-means samples from each host", #{ min: 2 });
let metric = param("metric", "cvm", "The distance between two hosts' uptimes, for k-means: Cramér-von Mises, "
    + "Kolmogorov-Smirnov, Kuiper or Anderson-Darling", #{ choices: ["cvm", "ks", "kuiper", "ad"], closure: true });
let tree_hosts = param("tree_hosts", 800, "How many hosts are in the hierarchical clustering that k-means starts from",
    #{ min: 3 });
let compared_hosts = param("compared_hosts", 10000, "The most hosts on which the distances are compared", #{ min: 7 });
let most = param("most", 10, "The largest number of clusters to try", #{ min: 2 });
let clusterer = param("method", "mixture", "The clustering that the models are fitted to; the paper uses k-means",
    #{ choices: ["mixture", "kmeans"] });
let phases = param("phases", 3, "The number of phases in the hyperexponential distribution of downtimes", #{ min: 1 });
let simulate = param("simulate", true, "Whether to simulate jobs after fitting the models");
let replay = param("replay", input != "", "Whether to simulate on the trace itself too; by default only with an input");
let runs = param("runs", 1000, "How many times to simulate one large job on each cluster", #{ min: 2 });
let rates = param("rates", [0.5, 1, 1.4, 1.65, 1.75],
    "Arrival rates to try, in jobs an hour; for shorter tasks they are raised to keep the same load",
    #{ above: 0, min_items: 1 });
let curve_policies = param("curve_policies", ["bernoulli", "billiard", "random"],
    "The routing policies to try at each of those rates", #{ min_items: 1 });
let busy_rate = param("busy_rate", 1.65, "The jobs an hour at which all routing policies are compared", #{ above: 0 });
let fluid_jobs = param("fluid_jobs", 250000, "Jobs in each run in which a cluster is one fast server (fluid service)",
    #{ min: 10 });
let pinned_jobs = param("pinned_jobs", if scale == "paper" { 250000 } else { 8000 },
    "Jobs in each run in which tasks stay on their nodes (pinned service); up to three times as many at busy_rate",
    #{ min: 10 });
let remedy_rate = param("remedy_rate", 1, "The jobs an hour at which remedies for slow tasks are tried", #{ above: 0 });
let remedy_jobs = param("remedy_jobs", min(200, pinned_jobs), "Jobs in each run that tries a remedy", #{ min: 10 });

let generated = input == "";
let origin = if generated { "generated" } else if dataset == "seti" { "seti" } else { "other" };
report::title(input);

section("The paper and the data"); // Section 3
report::introduction(origin);
let population = #{ hosts: hosts, not_random: not_random, long_lived: long_lived, benchmark_every: benchmark_every };
let t = if generated { method::generate(population) } else { read_trace(input, read) };
// At full size the trace takes 2 GB, so `take` passes it on without keeping a copy.
let cleaned = method::clean(t.take(), #{ benchmark_every: benchmark_every, benchmark_gap: benchmark_gap });

section("Which hosts are random"); // Table 1, Figure 3
let screening = #{ least: least, tests: tests, significance: significance, least_hosts: least_hosts };
let screened = method::screen(cleaned.trace.take(), screening + #{ by: if generated { "kind" } });
let t = screened.random;
report::screening(screened, origin);

section("Clusters by k-means"); // Sections 7.0.2 and 7.0.3, Figure 4
let planted = if generated { method::planted_partition(t) };
let by_distance = method::cluster(t, #{ metric: metric, size: size, tree_hosts: tree_hosts, most: most });
report::kmeans_clusters(by_distance);
let variants = method::sensitivity(by_distance, #{ hosts: compared_hosts, truth: planted });
let jointly = method::cluster_jointly(by_distance);
report::joint_clustering(jointly);

section("Clusters by a mixture model");
let by_likelihood = fit_mixture(t.uptimes_by_host(), #{ most: most });
report::likelihood(by_likelihood, by_distance, if generated { method::recovery(by_distance, by_likelihood, planted) });

section("The distributions of each cluster"); // Table 4, Figures 5 to 7
let partition = if clusterer == "kmeans" { by_distance.best } else { by_likelihood };
let fitted = method::fit_clusters(t, partition, #{ phases: phases });
let p_values = method::p_values(fitted);
report::cluster_models(fitted, clusterer, by_distance);
let pooled = if generated { method::pool_published_models() } else if origin == "seti" { method::pool(fitted) };
let figures = method::discovery_figures(screened, by_distance, jointly, pooled);

section("Clusters and host attributes"); // Section 7.2, Figure 8
let ignored = if generated { ["kind", "planted"] } else { [] };
report::attributes(method::compare_attributes(t, partition, #{ ignore: ignored }), origin);

if simulate {
    section("One job on one cluster"); // Section 8.1, Table 5, Figure 10
    // Without an input, simulate the paper's published models. With one, simulate the models fitted to it.
    let clusters = if generated { method::published_clusters(t, published::works()) } else { fitted.clusters };
    let jobs = method::divisible_jobs(clusters, #{ runs: runs, replay: replay, equal_parts: generated });
    report::divisible_jobs(jobs, origin, if generated { published::completion_hours() });
    if generated { report::published_jobs(jobs, published::completion_hours()) }

    section("Brokering jobs over the clusters"); // Section 8.2, Table 6, Figure 11
    let lengths = #{ fluid_jobs: fluid_jobs, pinned_jobs: pinned_jobs };
    let grid = method::make_grid(clusters, published::tasks(), lengths + #{ replay: replay });
    report::broker_curves(method::broker_curves(grid, #{ rates: rates, policies: curve_policies }));
    let busy = method::compare_policies(grid, #{ rate: busy_rate });
    report::policies(busy, origin);
    figures += method::simulation_figures(jobs, busy);

    section("Remedies for slow tasks"); // Not in the paper
    let trial = #{ rate: remedy_rate, jobs: remedy_jobs };
    report::remedies(method::try_remedies(grid, method::usual_remedies(), trial));
}

section("Goodness of fit"); // Tables 2 and 3
report::goodness_of_fit(fitted, p_values);

section("Sensitivity of k-means"); // Section 7.0.2
report::sensitivity(variants);

section("How the trace was cleaned"); // Section 3
report::cleaning(cleaned, origin);

claims(published::claims(origin), figures);
