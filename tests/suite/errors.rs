//! What availab says about each script in `tests/bad_scripts`.

use std::path::Path;

use crate::support::{BINARY, ROOT, Ran};

#[test]
fn each_bad_script_gets_its_recorded_message() {
    let folder = Path::new(ROOT).join("tests/bad_scripts");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut scripts: Vec<String> = files.filter(|name| name.ends_with(".rhai")).collect();
    scripts.sort();
    let message = |script: &String| {
        let output = std::process::Command::new(BINARY).args(["run", script]).current_dir(&folder).output().unwrap();
        Ran::from(output).failed_with(1, &["error"]).stderr
    };
    insta::assert_snapshot!("bad_scripts", scripts.iter().map(message).collect::<Vec<_>>().join("\n"));
}
