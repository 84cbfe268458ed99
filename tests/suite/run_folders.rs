//! A run's folder is the old run or the new one, whole, and replacing it loses nothing else.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{BINARY, Folder};

const TABLES: usize = 150;

fn project() -> Folder {
    let folder = Folder::new();
    let study = format!(
        r#"let x = param("x", 0, ""); for i in 0..{TABLES} {{ show(table(#{{ x: [x] }}), #{{ title: `t${{i}}` }}) }}"#
    );
    folder.write("study.rhai", study).run(&["run", "study.rhai", "--quiet", "--out=runs/a"]).ok();
    folder
}

fn drafts(folder: &Folder, within: &str) -> usize {
    folder.list(within).iter().filter(|name| name.starts_with(".availab-")).count()
}

/// Kills a run that long after it has begun to store itself. Says whether it was still going.
fn kill_while_storing(folder: &Folder, from: &str, out: &str, x: usize, delay: Duration) -> bool {
    let (study, started) = (folder.path("study.rhai"), Instant::now());
    let hidden =
        || [folder.list("runs"), folder.list("runs/a")].concat().into_iter().filter(|name| name.starts_with('.'));
    let earlier: Vec<String> = hidden().collect();
    let mut run = Command::new(BINARY);
    run.current_dir(folder.path(from)).arg("run").arg(study).args([
        "--quiet",
        "--set",
        &format!("x={x}"),
        "--out",
        out,
    ]);
    let mut run = run.stdout(Stdio::null()).spawn().unwrap();
    while hidden().all(|name| earlier.contains(&name)) && run.try_wait().unwrap().is_none() {
        assert!(started.elapsed() < Duration::from_secs(300));
    }
    std::thread::sleep(delay);
    run.kill().unwrap();
    !run.wait().unwrap().success()
}

fn distinct_tables(folder: &Folder) -> Vec<String> {
    let names = folder.list("runs/a/tables");
    let mut tables: Vec<String> = names.iter().map(|name| folder.read(&format!("runs/a/tables/{name}"))).collect();
    tables.dedup();
    tables
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_run_leaves_the_old_folder_or_the_new_one() {
    use std::os::unix::fs::MetadataExt;
    let (folder, mut kills) = (project(), 0);
    folder.write("runs/a/notes/mine.txt", "keep");
    for x in 1..25 {
        kills += usize::from(kill_while_storing(&folder, ".", "runs/a", x, Duration::from_micros(60 * (x * x) as u64)));
        let manifest: Value = serde_json::from_str(&folder.read("runs/a/run.json")).unwrap();
        assert_eq!(distinct_tables(&folder), [format!("x\n{}\n", manifest["parameters"]["x"])]);
        assert_eq!(
            (folder.list("runs/a/tables").len(), folder.read("runs/a/notes/mine.txt").as_str()),
            (TABLES, "keep")
        );
    }
    assert!(kills > 0);
    folder.run(&["verify", "runs/a"]).ok();
    let identity = || folder.path("runs/a").metadata().unwrap().ino();
    let before = identity();
    // A draft with no lock may be one that another run is just making, so it is cleared only after a minute.
    for draft in folder.list("runs").iter().filter(|name| name.starts_with('.')) {
        let draft = folder.path("runs").join(draft);
        if !draft.join("lock").exists() {
            let earlier = std::time::SystemTime::now() - Duration::from_secs(120);
            std::fs::File::open(draft).unwrap().set_modified(earlier).unwrap();
        }
    }
    folder.run(&["run", "study.rhai", "--out=runs/a"]).ok();
    assert_eq!((drafts(&folder, "runs"), drafts(&folder, "runs/a"), identity()), (0, 0, before));
}

/// The current folder is not swapped, and so stands in for a file system that cannot swap.
#[test]
fn where_folders_cannot_be_swapped_a_killed_run_is_marked_and_never_mixed() {
    let folder = project();
    for x in 1..25 {
        kill_while_storing(&folder, "runs/a", ".", x, Duration::from_micros(40 * (x * x) as u64));
        assert!(distinct_tables(&folder).len() <= 1);
        if folder.read("runs/a/run.json").contains("is_unfinished") {
            folder.run(&["verify", "runs/a"]).failed_with(1, &["stopped while it was being stored"]);
        } else {
            assert_eq!(folder.list("runs/a/tables").len(), TABLES);
        }
    }
    folder.run(&["run", "study.rhai", "--out=runs/a"]).ok();
    folder.run(&["verify", "runs/a"]).ok();
}

#[test]
fn verify_checks_the_files_too() {
    let folder = project();
    folder.write("runs/a/tables/t7.csv", "x\n5\n");
    std::fs::remove_file(folder.path("runs/a/report.html")).unwrap();
    let said = folder.run(&["verify", "runs/a"]).failed_with(1, &["2 of its files"]).stdout;
    assert!(said.contains("tables/t7.csv is not as") && said.contains("report.html is missing"), "{said}");
}

#[test]
fn a_run_does_not_remove_what_it_read_or_what_was_edited() {
    let folder = project();
    let before = folder.read("runs/a/run.json");
    for (code, how) in [
        (r#"show(read_table("runs/../runs/a/tables/t3.csv"))"#, "read"),
        (r#"write_table(table(#{ y: [1] }), "runs/a/tables/t4.csv")"#, "wrote"),
    ] {
        folder
            .write("next.rhai", code)
            .run(&["run", "next.rhai", "--out=runs/a"])
            .failed_with(1, &[how, "would be lost"]);
    }
    assert_eq!((folder.read("runs/a/tables/t3.csv"), folder.read("runs/a/run.json")), ("x\n0\n".into(), before));

    folder.run(&["run", "runs/a/source/study.rhai", "--out=runs/a"]).ok();
    folder.write("runs/a/source/study.rhai", "record(\"mine\", 1)");
    for study in ["study.rhai", "runs/a/source/study.rhai"] {
        folder.run(&["run", study, "--out=runs/a"]).failed_with(1, &["source/study.rhai was edited"]);
    }
    assert_eq!(folder.read("runs/a/source/study.rhai"), "record(\"mine\", 1)");
}

#[test]
fn only_drafts_that_no_process_holds_are_cleared() {
    let folder = project();
    folder.write("runs/.availab-AbC123/run/report.html", "").write("runs/.availab-config/settings", "");
    // Another machine's, which may be in use whatever its lock says here.
    folder.write("runs/.availab-00000000-AbC123/lock", "");
    folder.run(&["run", "study.rhai", "--out=runs/b"]).ok();
    assert_eq!(folder.list("runs"), [".availab-00000000-AbC123", ".availab-config", "a", "b"]);
}
