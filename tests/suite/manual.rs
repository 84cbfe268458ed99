//! Everything that the reference, the manual and `examples/` show must run.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Folder, ROOT};

#[test]
fn every_function_has_an_example_that_runs_and_calls_it() {
    let folder = Folder::with_examples();
    let index = folder.run(&["doc"]).ok().stdout;
    let names: BTreeSet<&str> = index.split_whitespace().filter_map(|word| Some(word.split_once('(')?.0)).collect();
    assert!(names.len() > 100);
    for name in names {
        let entry = folder.run(&["doc", name]).ok().stdout;
        let examples: Vec<&str> = entry.lines().filter_map(|line| line.strip_prefix("  Example: ")).collect();
        assert!(!examples.is_empty(), "{name}");
        for example in examples {
            assert!(example.contains(name) || name == "contains", "the example of {name} is {example}");
            let ran = folder.run(&["eval", example]);
            assert!(ran.status == Some(0) && (ran.stderr.is_empty() || name == "warn"), "{example}\n{}", ran.stderr);
        }
    }
}

#[test]
fn every_example_script_runs() {
    let folder = Folder::with_examples();
    let scripts: Vec<String> = folder.list("examples").into_iter().filter(|name| name.ends_with(".rhai")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        assert_eq!(folder.run(&["run", &format!("examples/{script}")]).ok().stderr, "", "{script}");
    }
}

/// A page's snippets run as one script, so a later one may use an earlier one's variables.
#[test]
fn every_snippet_of_the_manual_runs() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let script: String = text.split("```rhai").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        let ran = Folder::with_examples().write("page.rhai", script).run(&["run", "page.rhai"]);
        assert_eq!(ran.status, Some(0), "{}\n{}", page.display(), ran.stderr);
    }
}
