//! `availab sweep` on one machine. `tests/acceptance/test_slurm.py` has the cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::process::{Command, Stdio};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{BINARY, Folder, Ran, assert_close};

const STUDY: &str = r#"
let name = param("name", "a", "");
let x = param("x", 1, "");
let offset = param("offset", 100, "");
let noise = uniform(0, 1).sample(1)[0];
if x == 13 { throw "unlucky"; }
record("y", offset + x * noise + name.len());
record("noise", noise);
"#;

fn study() -> Folder {
    let folder = Folder::new();
    folder.write("s.rhai", STUDY);
    folder
}

fn sweep(folder: &Folder, arguments: &str) -> Ran {
    let arguments = shlex::split(&format!("sweep s.rhai {arguments}")).unwrap();
    folder.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
}

type Row = BTreeMap<String, String>;

fn rows(folder: &Folder, file: &str) -> Vec<Row> {
    csv::Reader::from_path(folder.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn stored(folder: &Folder, sweep: &str) -> usize {
    let files = folder.path(sweep).join("points").read_dir().into_iter().flatten();
    files.filter(|file| !file.as_ref().unwrap().file_name().to_string_lossy().starts_with('.')).count()
}

#[test]
fn rows_come_in_grid_order_with_paired_seeds_and_each_is_a_plain_run() {
    let folder = study();
    sweep(&folder, "--vary name=b,aa --vary x=3,1..=2 --reps 2 --set offset=7 --seed 9 --out w").ok();
    assert!(folder.read("w/results.csv").starts_with("name,x,rep,seed,y,noise,offset,error\n"));
    let all = rows(&folder, "w/results.csv");
    let order: Vec<String> = all.iter().map(|row| format!("{}{}{}", row["name"], row["x"], row["rep"])).collect();
    assert_eq!(order.join(" "), "b30 b31 b10 b11 b20 b21 aa30 aa31 aa10 aa11 aa20 aa21");
    let draws: BTreeSet<[&str; 3]> = all.iter().map(|row| ["rep", "seed", "noise"].map(|name| &*row[name])).collect();
    assert_eq!((draws.len(), &*all[0]["seed"]), (2, "9"));
    assert_ne!(all[0]["noise"], all[1]["noise"]);

    let settings = ["--set", "name=aa", "--set", "x=2", "--set", "offset=7", "--seed", &all[11]["seed"]];
    folder.run(&[&["run", "s.rhai", "--out", "alone"], &settings[..]].concat()).ok();
    let alone: Value = serde_json::from_str(&folder.read("alone/results.json")).unwrap();
    assert_eq!(alone["records"]["y"], number(&all[11], "y"));
}

#[test]
fn the_summary_has_t_intervals_of_means_and_of_paired_changes() {
    let folder = study();
    sweep(&folder, "--vary x=1,3 --reps 5 --out w").ok();
    let noise: Vec<f64> = rows(&folder, "w/results.csv")[..5].iter().map(|row| number(row, "noise")).collect();
    let mean = noise.iter().sum::<f64>() / 5.0;
    let sd = (noise.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 4.0).sqrt();
    // The 97.5% point of t with 4 degrees of freedom, from tables.
    let half = 2.776445105 * sd / 5_f64.sqrt();
    let summary = rows(&folder, "w/summary.csv");
    let row = summary.iter().find(|row| row["x"] == "3" && row["record"] == "y").unwrap();
    let found =
        ["runs", "mean", "low", "high", "sd", "change", "change_low", "change_high"].map(|name| number(row, name));
    let [y, low, high] = [mean, mean - half, mean + half].map(|noise| 101.0 + 3.0 * noise);
    let expected = json!([5, y, low, high, 3.0 * sd, 2.0 * mean, 2.0 * (mean - half), 2.0 * (mean + half)]);
    assert_close(&json!(found), &expected, 1e-8);
    assert_eq!(row["against"], "x=1");
    assert!(folder.read("w/report.html").contains("<svg") && !folder.list("w/figures").is_empty());
}

#[test]
fn a_failed_run_is_reported_and_the_rest_go_on() {
    let folder = study();
    for _ in 0..2 {
        sweep(&folder, "--vary x=12..=14 --out w").failed_with(1, &["x=13", "unlucky", "1 of 3 runs failed"]);
        let all = rows(&folder, "w/results.csv");
        let outcomes: Vec<_> = all.iter().map(|row| (row["y"].is_empty(), row["error"].contains("unlucky"))).collect();
        assert_eq!(outcomes, [(false, false), (true, true), (false, false)]);
        assert!(folder.read("w/report.html").contains("unlucky"));
    }
}

#[test]
fn a_sweep_grows_without_doing_a_run_twice() {
    let folder = study();
    sweep(&folder, "--vary x=1,3 --reps 2 --out w").ok();
    let point = format!("w/points/{}", folder.list("w/points")[0]);
    let written = || folder.path(&point).metadata().unwrap().modified().unwrap();
    let before = written();
    assert!(sweep(&folder, "--vary x=1..=3 --reps 3 --out w").ok().stderr.contains("4 stored already"));
    sweep(&folder, "--vary x=1..=3 --reps 3 --out fresh").ok();
    assert_eq!((folder.read("w/results.csv"), written()), (folder.read("fresh/results.csv"), before));

    let usual = sweep(&folder, "--vary x=1,3 --quiet").ok().stdout;
    assert_eq!(sweep(&folder, "--vary x=1,3 --reps 2 --quiet").ok().stdout, usual);
    assert_ne!(sweep(&folder, "--vary x=1,3 --seed 2 --quiet").ok().stdout, usual);
}

#[test]
fn a_changed_script_import_or_input_is_refused_and_nothing_is_lost() {
    let script = r#"import "lib" as lib; record("n", lib::one() + param("x", 0, "") + read_trace("data", #{ layout: "sessions" }).summary().hosts);"#;
    let files = [("s.rhai", script), ("lib.rhai", "fn one() { 1 }"), ("data/a.csv", "host,start,end\na,0,10\n")];
    let folder = Folder::new();
    let restore = || files.map(|(name, text)| folder.write(name, text));
    restore();
    sweep(&folder, "--vary x=1,2 --reps 2 --out w").ok();
    let results = folder.read("w/results.csv");
    for (arguments, words) in [
        ("--vary x=1,2 --reps 2 --seed 2", "its seed is 1"),
        ("--vary x=1 --reps 2", "it also has x=2"),
        ("--vary x=1,2", "it has --reps 2"),
        ("--set x=1 --reps 2", "no --set for `x`"),
    ] {
        sweep(&folder, &format!("{arguments} --out w")).failed_with(1, &[words, "--restart"]);
    }
    for (name, text, words) in [
        ("s.rhai", &*format!("{script} "), "s.rhai has changed"),
        ("lib.rhai", "fn one() { 2 }", "lib.rhai has changed"),
        ("data/a.csv", "host,start,end\na,0,11\n", "a.csv has changed"),
        ("data/b.csv", "host,start,end\nb,0,10\n", "b.csv is new"),
    ] {
        restore();
        sweep(folder.write(name, text), "--vary x=1..=3 --reps 2 --out w").failed_with(1, &[words, "--restart"]);
    }
    assert_eq!((folder.read("w/results.csv"), stored(&folder, "w")), (results, 4));
    sweep(&folder, "--vary x=1 --out w --restart").ok();
    assert_eq!((&*rows(&folder, "w/results.csv")[0]["n"], stored(&folder, "w")), ("4", 1));
}

#[test]
fn shards_counted_either_way_give_the_same_table() {
    let folder = study();
    let grid = "--vary x=1..=4 --reps 2";
    sweep(&folder, &format!("{grid} --out whole --threads 5")).ok();
    for shard in 0..3 {
        assert!(!folder.path("in-turn/results.csv").exists());
        sweep(&folder, &format!("{grid} --out in-turn --shard {shard}/3")).ok();
        assert_eq!(stored(&folder, "in-turn"), [3, 6, 8][shard]);
    }
    std::thread::scope(|scope| {
        for shard in 1..=4 {
            let folder = &folder;
            scope.spawn(move || sweep(folder, &format!("{grid} --out at-once --shard {shard}/4")).ok());
        }
    });
    for name in ["in-turn", "at-once"] {
        assert_eq!(folder.read(&format!("{name}/results.csv")), folder.read("whole/results.csv"));
    }
}

#[test]
fn a_sweep_killed_at_random_moments_resumes_to_the_same_table() {
    let folder = study();
    let grid = "--vary x=1..=12 --vary name=a,bb --reps 5";
    sweep(&folder, &format!("{grid} --out calm")).ok();
    let mut draws = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut counts = BTreeSet::new();
    // From before the folder exists to while the outputs are written.
    for awaited in [0; 6].into_iter().chain((1..120).step_by(7)).chain([120; 6]) {
        let mut command = Command::new(BINARY);
        command.args(format!("sweep s.rhai {grid} --out killed --threads 2").split(' ')).current_dir(folder.path("."));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while stored(&folder, "killed") < awaited && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros(draws.random_range(0..20_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        counts.insert(stored(&folder, "killed"));
    }
    assert!(counts.len() > 2, "it was never stopped midway: {counts:?}");
    sweep(&folder, &format!("{grid} --out killed")).ok();
    for file in ["results.csv", "summary.csv"] {
        assert_eq!(folder.read(&format!("killed/{file}")), folder.read(&format!("calm/{file}")));
    }
}

#[test]
fn values_stay_text_in_the_run_the_table_and_the_page() {
    let folder = study();
    let names = ["$(touch hit)", "a,\"b\"", "<script>x</script>", "=1+1", "é 1..3"];
    let typed = names.map(|name| json!(name).to_string()).join(",");
    folder.run(&["sweep", "s.rhai", "--vary", &format!("name={typed}"), "--set", "x=0", "--out", "w"]).ok();
    let all = rows(&folder, "w/results.csv");
    for (row, name) in all.iter().zip(names) {
        assert_eq!((&*row["name"], number(row, "y")), (&*name.replace('=', "'="), 100.0 + name.chars().count() as f64));
    }
    assert!(all.len() == 5 && !folder.read("w/report.html").contains("<script>x"));
}

#[test]
fn records_are_flattened_and_no_column_or_file_overwrites_another() {
    let folder = Folder::new();
    let script = r#"let x = param("x", 1, ""); record("x", 2 * x); record("seed", x > 1); record("long", linspace(0, 1, 101));
        record("t", table(#{ name: ["a", "b"], v: [x, 5] })); write_law(exponential(x), "law.json");"#;
    assert!(sweep(folder.write("s.rhai", script), "--vary x=1,2 --out w").ok().stderr.contains("`long`"));
    let row = &rows(&folder, "w/results.csv")[1];
    assert_eq!(["x", "record.x", "seed", "run.seed", "t[a].v"].map(|name| &*row[name]), ["2", "4", "true", "1", "2"]);
    assert_eq!(folder.eval(&format!(r#"read_law("w/{}/law.json").mean()"#, row["files"])), 2.0);
    assert!(!folder.path("law.json").exists());
}

#[test]
fn wrong_usage_is_refused_before_anything_runs() {
    let folder = study();
    for (arguments, words) in [
        ("--vary nam=a", "`name`"),
        ("--vary seed=1,2", "--reps"),
        ("--vary x=1 --vary x=2", "varied twice"),
        ("--vary x=1 --set x=2", "--set"),
        ("--vary x=1..=2000 --reps 2000", "too many"),
        ("--reps 2 --shard 3/2", "I/N"),
        ("--reps 2 --slurm -- --array=1-3", "--tasks"),
    ] {
        sweep(&folder, arguments).failed_with(2, &[words]);
    }
    assert_eq!(folder.list("."), ["s.rhai"]);
    sweep(folder.write("mine/results.csv", "kept"), "--reps 2 --out mine").failed_with(1, &["not from a sweep"]);
    assert_eq!(folder.read("mine/results.csv"), "kept");
}

#[test]
fn copied_shards_must_have_read_the_same_data() {
    for (second, is_same) in [("v\n1\n", true), ("v\n100\n", false)] {
        let folder = Folder::new();
        folder.write("s.rhai", r#"record("y", param("x", 1, "") * read_table("in.csv").v[0]);"#);
        sweep(folder.write("in.csv", "v\n1\n"), "--vary x=1..=4 --out a --shard 1/2").ok();
        sweep(folder.write("in.csv", second), "--vary x=1..=4 --out b --shard 2/2").ok();
        for part in ["points", "inputs"] {
            for name in folder.list(&format!("b/{part}")) {
                folder.write(&format!("a/{part}/{name}"), folder.read(&format!("b/{part}/{name}")));
            }
        }
        let joined = sweep(&folder, "--vary x=1..=4 --out a");
        if is_same {
            assert!(joined.ok().stderr.contains("4 stored already"));
        } else {
            joined.failed_with(1, &["different versions of in.csv"]);
        }
    }
}

#[test]
fn an_optional_input_that_appears_is_a_change() {
    for path in ["extra.csv", "ex*.csv"] {
        let folder = Folder::new();
        let read = format!(r#"try {{ read_trace("{path}", #{{ layout: "sessions" }}); y = 0; }} catch {{}}"#);
        folder.write("s.rhai", format!(r#"let y = param("x", 1, ""); {read} record("y", y);"#));
        sweep(&folder, "--vary x=1 --out w").ok();
        sweep(&folder, "--vary x=1,2 --out w").ok();
        folder.write("extra.csv", "host,start,end\na,0,1\n");
        sweep(&folder, "--vary x=1..=3 --out w").failed_with(1, &["extra.csv is new"]);
    }
}

#[test]
fn a_value_that_only_failed_can_go_and_a_restart_spares_other_files() {
    let folder = study();
    sweep(&folder, "--vary x=1,13 --out w").failed_with(1, &["unlucky"]);
    let mine = ["files", "points", "inputs", "source"].map(|part| format!("w/{part}/mine.txt"));
    for file in &mine {
        folder.write(file, "kept");
    }
    assert!(sweep(&folder, "--vary x=1,3 --out w").ok().stderr.contains("1 stored already"));
    assert!(!sweep(&folder, "--vary x=1,3 --out w --restart").ok().stderr.contains("stored already"));
    assert!(mine.iter().all(|file| folder.read(file) == "kept"));
}

#[test]
fn values_that_the_means_leave_out_are_named() {
    let folder = Folder::new();
    let script =
        r#"let x = param("x", 1, ""); record("wait", 1.0 / x); record("odd", if x > 0 { x } else { "none" });"#;
    let ran = sweep(folder.write("s.rhai", script), "--vary x=0..=2 --reps 2").ok();
    assert!(ran.stdout.contains("`wait` is missing or infinite in 2 runs") && ran.stderr.contains("`odd`"), "{ran:?}");
}
