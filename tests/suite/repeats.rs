//! `run.json`, `verify` and `diff`.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Folder, assert_like};

const STUDY: &str = r#"
import "lib/scale" as scale;
let wait = param("wait", hours(3), "");
let t = read_trace("data", #{ layout: "sessions" });
record("hosts", t.summary().hosts);
record("draws", #{ scaled: scale::twice(exponential(wait).sample(5).mean()), fixed: 7 });
claim("Waits are short", #{ published: 10800, computed: wait, tolerance: 1, basis: "parameters" });
finding(`The wait is ${format_duration(wait)}.`);
"#;
const LOG: &str = "host,start,end\na,0,10\na,20,30\n";

/// A study with an import and a folder of inputs, run once into `project/first`.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("study.rhai", STUDY).write("lib/scale.rhai", "fn twice(x) { 2 * x }").write("data/a.csv", LOG);
    folder.run(&["run", "study.rhai", "--seed", "4", "--out", "first"]).ok();
    folder
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.iter().for_each(|word| assert!(text.contains(word), "no {word:?} in: {text}"));
}

#[test]
fn a_run_keeps_its_scripts_and_the_hashes_of_its_inputs() {
    let folder = project();
    let manifest: Value = serde_json::from_str(&folder.read("first/run.json")).unwrap();
    // By sha256sum.
    let input = json!({"bytes": 30, "sha256": "c2bbc96fb6840b14cf852af63838fd42b5252bfd9b3a16e4ef59f9fb22c7a519"});
    let version = env!("CARGO_PKG_VERSION");
    assert_like(
        &manifest,
        &json!({"format": 2, "availab": version, "seed": 4, "parameters": {"wait": 10800}, "inputs": [input]}),
    );
    let copies = manifest["scripts"].as_array().unwrap().iter();
    let copies: Vec<String> =
        copies.map(|script| folder.read(&format!("first/{}", script["copy"].as_str().unwrap()))).collect();
    assert_eq!(copies, [STUDY, "fn twice(x) { 2 * x }"]);
}

#[test]
fn verify_runs_the_copies_whatever_became_of_the_scripts() {
    let folder = project();
    assert_has(&folder.run(&["verify", "first", "--threads", "3"]).ok().stdout, &["Verified", "2 records", "1 claim"]);
    folder.write("lib/scale.rhai", "fn twice(x) { 3 * x }");
    assert_has(&folder.run(&["verify", "first/report.html"]).ok().stdout, &["Verified", "scale.rhai has been edited"]);
    std::fs::remove_file(folder.path("study.rhai")).unwrap();
    std::fs::remove_dir_all(folder.path("lib")).unwrap();
    folder.run(&["verify", "first"]).ok();
    folder.write("first/source/study.rhai", "1").run(&["verify", "first"]).failed_with(1, &["edited after the run"]);
}

#[test]
fn verify_names_the_input_that_changed() {
    let folder = project();
    let verify = || folder.run(&["verify", "first"]);
    folder.write("data/a.csv", LOG.replace("30", "31"));
    verify().failed_with(1, &["same results, but", "a.csv has changed, though it still has 30 bytes"]);
    folder.write("data/a.csv", LOG).write("data/b.csv", LOG.replace("\na", "\nb"));
    assert_has(&verify().failed_with(1, &["other results", "b.csv is new"]).stdout, &["hosts 1 2 +100%"]);
    folder.write("data/b.csv", "host,start,end\nb,9,x\n");
    verify().failed_with(1, &["no longer finishes", "b.csv is new"]);
    std::fs::remove_file(folder.path("data/a.csv")).unwrap();
    verify().failed_with(1, &["a.csv", "cannot be found"]);
}

#[test]
fn verify_finds_the_data_from_elsewhere_and_after_a_move() {
    let (folder, other) = (project(), Folder::new());
    other.run(&["verify", folder.path("first").to_str().unwrap()]).ok();
    std::fs::rename(folder.path("first"), other.path("moved")).unwrap();
    other.run(&["verify", "moved"]).failed_with(1, &["cannot be found"]);
    folder.run(&["verify", other.path("moved").to_str().unwrap()]).ok();
}

#[test]
fn verify_sees_the_last_digit_unless_given_a_tolerance() {
    let folder = Folder::new();
    folder.run(&["eval", r#"record("x", 0.1 + 0.2); show([1, 2], #{ title: "Pair" })"#, "--out", "run"]).ok();
    // As if another version had stored these numbers, so the manifest has their hash.
    let store = |name: &str, from: &str, to: &str| {
        let (old, hash) = (folder.read(name), |text: &str| hex::encode(Sha256::digest(text)));
        let new = old.replace(from, to);
        folder.write("run/run.json", folder.read("run/run.json").replace(&hash(&old), &hash(&new))).write(name, new);
    };
    store("run/results.json", "0.30000000000000004", "0.3");
    let ran = folder.run(&["verify", "run"]).failed_with(1, &["other results", "inputs are the same"]);
    assert_has(&ran.stdout, &["x 0.3 0.30000000000000004"]);
    folder.run(&["verify", "run", "--tolerance", "1e-12"]).ok();
    store("run/shown.json", "2", "3");
    assert_has(&folder.run(&["verify", "run", "--tolerance", "1e-12"]).failed_with(1, &[]).stdout, &["Pair"]);
}

#[test]
fn verify_leaves_the_files_that_a_study_writes() {
    let folder = Folder::new();
    let code = r#"write_law(weibull(0.5, 10), "out/law.json"); record("mean", read_law("out/law.json").mean())"#;
    folder.run(&["eval", code, "--out", "run"]).ok();
    folder.write("out/law.json", "mine").run(&["verify", "run"]).ok();
    assert_eq!(folder.read("out/law.json"), "mine");
}

#[test]
fn piped_input_is_verified_by_piping_it_again() {
    let folder = Folder::new();
    folder.run_with_input(&["analyze", "-", "--layout", "sessions", "--out", "run"], LOG).ok();
    folder.run_with_input(&["verify", "run"], LOG).ok();
    folder.run_with_input(&["verify", "run"], &LOG.replace("30", "40")).failed_with(1, &["standard input has changed"]);
}

#[test]
fn diff_shows_causes_and_effects_and_nothing_that_stayed() {
    let folder = project();
    folder.run(&["run", "study.rhai", "--seed", "4", "--out", "same"]).ok();
    assert_has(
        &folder.run(&["diff", "first", "same"]).ok().stdout,
        &["same scripts, inputs, parameters, seed and results"],
    );

    folder.run(&["run", "study.rhai", "--seed", "4", "--set", "wait=hours(6)", "--out", "longer"]).ok();
    let said = folder.run(&["diff", "first", "longer"]).ok().stdout;
    assert_has(
        &said,
        &["wait 10,800 21,600 +100%", "draws.scaled", "Waits are short: verdict agrees", "+ The wait is 6 h."],
    );
    assert!(!said.contains("hosts") && !said.contains("fixed"), "{said}");

    folder
        .write("lib/scale.rhai", "fn twice(x) { 3 * x }")
        .run(&["run", "study.rhai", "--seed", "4", "--out", "edited"])
        .ok();
    let said = folder.run(&["diff", "first", "edited"]).ok().stdout;
    assert_has(&said, &["-fn twice(x) { 2 * x } +fn twice(x) { 3 * x }", "+50%"]);
}

#[test]
fn diff_matches_rows_by_their_names() {
    let folder = Folder::new();
    folder.run(&["eval", r#"record("t", table(#{ name: ["a", "b"], x: [1, 2] }))"#, "--out", "one"]).ok();
    folder.run(&["eval", r#"record("t", table(#{ name: ["b", "a"], x: [3, 1] }))"#, "--out", "two"]).ok();
    let said = folder.run(&["diff", "one", "two"]).ok().stdout;
    assert_has(&said, &["t[b].x 2 3 +50%"]);
    assert!(!said.contains("t[a]"), "{said}");
}

#[test]
fn what_is_no_run_is_refused() {
    let folder = project();
    folder.run(&["verify", "data"]).failed_with(1, &["no run.json"]);
    folder.run(&["diff", "first", "absent"]).failed_with(1, &["absent"]);
    folder.run(&["verify", "first", "--seed", "2"]).failed_with(2, &["own seed"]);
    let manifest = folder.read("first/run.json");
    for (damaged, words) in [
        (manifest.replace("\"format\": 2", "\"format\": 3"), "newer availab"),
        (manifest.replace("source/study.rhai", "../study.rhai"), "outside the run's folder"),
        (manifest[..90].into(), "run.json"),
    ] {
        folder.write("first/run.json", damaged).run(&["verify", "first"]).failed_with(1, &[words]);
    }
}
