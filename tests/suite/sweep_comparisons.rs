//! `verify` and `diff` on sweeps.

use crate::support::{Folder, Ran};

const STUDY: &str = r#"
let x = param("x", 1, "");
let name = param("name", "a", "");
if x == 13 { throw "unlucky"; }
let y = x * read_table("factor.csv").factor[0] + param("offset", 0, "") * (x - 1);
record("y", y);
record("noise", uniform(0, 1).sample(1)[0]);
write_table(table(#{ y: [y] }), "y.csv");
"#;

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("work/s.rhai", STUDY).write("work/factor.csv", "factor\n10\n");
    folder
}

/// It starts in `work`, as its user would.
fn sweep(folder: &Folder, arguments: &str) -> Ran {
    let mut command = std::process::Command::new(crate::support::BINARY);
    command
        .current_dir(folder.path("work"))
        .args(["sweep", "s.rhai"])
        .args(arguments.split(' '))
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_sweep_is_verified_from_anywhere_and_left_as_it_was() {
    let folder = project();
    sweep(&folder, "--vary x=1,2,13 --reps 2 --out runs/a").failed_with(1, &["2 of 6 runs failed"]);
    let before = (folder.list("work"), folder.list("work/runs/a"), folder.list("work/runs/a/points"));
    folder.write("factor.csv", "factor\n1000\n").write("work/s.rhai", "throw 1");
    let said = folder.run(&["verify", "work/runs/a"]).ok().stdout;
    for words in [
        "Verified: the sweep",
        "8 records in 4 runs",
        "1 unchanged input file",
        "2 runs failed or not done",
        "edited since",
    ] {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!(before, (folder.list("work"), folder.list("work/runs/a"), folder.list("work/runs/a/points")));
}

#[test]
fn verifying_a_sweep_names_what_changed() {
    let folder = project();
    sweep(&folder, "--vary x=1,2 --out a").ok();
    let verify = || folder.run(&["verify", "work/a"]);

    folder.write("work/factor.csv", "factor\n11\n");
    let said = verify().failed_with(1, &["the sweep gives other results", "factor.csv has changed"]).stdout;
    assert!(said.lines().any(|line| ["x=2: y", "20", "22", "+10%"].iter().all(|cell| line.contains(cell))), "{said}");
    std::fs::remove_file(folder.path("work/factor.csv")).unwrap();
    verify().failed_with(1, &["the sweep read `factor.csv`, which cannot be found"]);
    folder.write("work/factor.csv", "factor\n10\n");

    let table = folder.read("work/a/results.csv");
    folder.write("work/a/results.csv", table.replace(",20,", ",21,"));
    assert!(verify().failed_with(1, &["1 of its files changed"]).stdout.contains("results.csv is not what"));
    folder.write("work/a/results.csv", table);

    folder.write("work/a/source/s.rhai", "// Something harmless.");
    assert!(verify().failed_with(1, &["1 of its files changed"]).stdout.contains("source/s.rhai is not the script"));
    folder.write("work/a/source/s.rhai", STUDY);

    let plan = folder.read("work/a/sweep.json");
    folder.write("work/a/sweep.json", plan.replace("unlucky", "lucky"));
    verify().failed_with(1, &["s.rhai was edited"]);
    folder.write("work/a/sweep.json", plan.replace("\"reps\": 1", "\"reps\": 0"));
    verify().failed_with(1, &["damaged"]);
    folder.write("work/a/sweep.json", plan);
    verify().ok();
}

#[test]
fn two_sweeps_are_compared_run_by_run_whatever_their_order() {
    let folder = project();
    sweep(&folder, "--vary x=1,2 --vary name=a,b --reps 2 --out a").ok();
    sweep(&folder, "--vary name=b,a --vary x=3,2,1 --reps 2 --out b").ok();
    sweep(&folder, "--vary x=1,2 --vary name=a --set offset=5 --out c").ok();
    sweep(&folder, "--vary name=a --out d").ok();
    let diff = |other: &str| folder.run(&["diff", "work/a", &format!("work/{other}")]);

    let same = diff("b").ok().stdout;
    assert!(
        same.contains("The sweeps have the same")
            && same.contains("8 runs that both sweeps have. The second has 4 more."),
        "{same}"
    );
    let said = diff("c").ok().stdout;
    let has_line = |cells: &[&str]| said.lines().any(|line| cells.iter().all(|cell| line.contains(cell)));
    assert!(has_line(&["offset", "0", "5"]) && has_line(&["x=2, name=a, rep 0: y", "20", "25", "+25%"]), "{said}");
    assert!(!has_line(&["x=1"]) && !has_line(&["noise"]) && has_line(&["The first has 6 more"]), "{said}");

    diff("d").failed_with(1, &["no run in common"]);
    folder.run(&["eval", "1", "--out", "work/run"]).ok();
    diff("run").failed_with(1, &["work/a is a sweep and work/run is a single run"]);
}
