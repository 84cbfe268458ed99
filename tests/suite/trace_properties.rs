//! Random logs against a second-by-second count, and through a file and back.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{Folder, assert_like};

const HOSTS: [&str; 4] = ["=1+1", "a,\"b\"", "# c", "'-d"];
const SPAN: usize = 40;

struct Row {
    host: usize,
    start: usize,
    end: usize,
    up: bool,
    cause: &'static str,
}

fn random_rows(rng: &mut ChaCha8Rng, shortest: usize) -> Vec<Row> {
    let row = |_| {
        let start = rng.random_range(0..SPAN - 8);
        let cause = ["", "disk", "@power"].choose(rng).unwrap();
        Row {
            host: rng.random_range(0..HOSTS.len()),
            start,
            end: start + rng.random_range(shortest..8),
            up: rng.random(),
            cause,
        }
    };
    (0..24).map(row).collect()
}

fn trace_code(rows: &[Row], layout: &str, options: &str) -> String {
    let row = |Row { host, start, end, up, cause }: &Row| {
        let state = format!("state: {:?}", if *up { "up" } else { "down" });
        let times = match layout {
            "intervals" => format!("start: {start}, end: {end}, {state}"),
            "outages" | "sessions" => format!("start: {start}, end: {end}"),
            _ => format!("time: {start}, {state}"),
        };
        format!("#{{ host: {:?}, rack: {}, cause: {cause:?}, {times} }}", HOSTS[*host], host % 2)
    };
    format!(
        r#"trace([{}], #{{ layout: "{layout}", attributes: "rack", {options} }})"#,
        rows.iter().map(row).collect::<Vec<_>>().join(", ")
    )
}

/// Paints each second of each host, outages last, and counts.
fn counted(rows: &[Row], layout: &str, window: std::ops::Range<usize>) -> Value {
    let (mut up, mut down, mut failures) = (0, 0, 0);
    for host in 0..HOSTS.len() {
        let own = || rows.iter().filter(|row| row.host == host);
        let Some(first) = own().map(|row| row.start).min() else { continue };
        let covered = |second: usize, wanted: &dyn Fn(&Row) -> bool| {
            own().any(|row| wanted(row) && (row.start..row.end).contains(&second))
        };
        let is_up = |second: usize| match layout {
            "outages" => Some(!covered(second, &|_| true)),
            "sessions" => (second >= first).then(|| covered(second, &|_| true)),
            "intervals" => covered(second, &|_| true).then(|| !covered(second, &|row| !row.up)),
            _ => own().filter(|row| row.start <= second).max_by_key(|row| (row.start, !row.up)).map(|row| row.up),
        };
        for second in window.clone() {
            up += usize::from(is_up(second) == Some(true));
            down += usize::from(is_up(second) == Some(false));
            failures += usize::from(is_up(second) == Some(false) && is_up(second - 1) != Some(false));
        }
    }
    json!({ "up": up, "down": down, "failures": failures })
}

fn eval_all(folder: &Folder, codes: &[String]) -> Vec<Value> {
    folder.write("many.rhai", format!("export const RESULTS = [{}];", codes.join(",\n")));
    folder.eval(r#"import "many" as many; many::RESULTS"#).as_array().unwrap().clone()
}

#[test]
fn summaries_agree_with_counting_seconds() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut codes, mut expected) = (Vec::new(), Vec::new());
    for layout in ["intervals", "outages", "sessions", "events"].repeat(60) {
        let (rows, from, to) = (random_rows(&mut rng, 1), rng.random_range(1..10), rng.random_range(20..SPAN));
        codes.push(format!("{}.summary()", trace_code(&rows, layout, &format!("from: {from}, to: {to}"))));
        codes.push(format!(
            "{}.window({from}, {to}).summary()",
            trace_code(&rows, layout, &format!("from: 0, to: {SPAN}"))
        ));
        expected.extend(vec![counted(&rows, layout, from..to); 2]);
    }
    eval_all(&Folder::new(), &codes).iter().zip(&expected).for_each(|(actual, expected)| assert_like(actual, expected));
}

#[test]
fn neither_row_order_nor_a_trip_through_a_file_changes_a_trace() {
    const EVERYTHING: &str = r#"[t, t.intervals(), t.per_host(), t.failure_times(), t.uptimes(#{ unseen_starts: "drop" }), t.downtimes(#{ unseen_starts: "drop" })]"#;
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut codes = Vec::new();
    for (case, layout) in
        ["intervals", "outages", "sessions", "events", "faults", "probes"].repeat(50).into_iter().enumerate()
    {
        let mut rows = random_rows(&mut rng, 0);
        let options = ["", "from: 5.25, to: 30", "from: 6, to: 20, fleet: 5"].choose(&mut rng).unwrap();
        let original = trace_code(&rows, layout, options);
        rows.shuffle(&mut rng);
        let file = ["t.csv", "t.csv.gz", "t.csv.zst", "t.parquet", "t.parquet"][case % 5];
        let reread = format!(r#"{{ write_trace({original}, "{file}"); read_trace("{file}") }}"#);
        codes.extend(
            [original, trace_code(&rows, layout, options), reread].map(|t| format!("{{ let t = {t}; {EVERYTHING} }}")),
        );
    }
    // A trace whose only causes lie outside its window has an empty `cause` column, which a file does not keep.
    let comparable = |value: &Value| value.to_string().replace(r#","cause":"""#, "");
    for (forms, code) in eval_all(&Folder::new(), &codes).chunks(3).zip(codes.iter().step_by(3)) {
        assert_eq!(forms[0], forms[1], "{code}");
        assert_eq!(comparable(&forms[0]), comparable(&forms[2]), "{code}");
    }
}

/// Each is tried on tidy traces too, so that it often has nothing to lose.
#[test]
fn a_layout_that_warns_of_no_loss_reads_back_the_same() {
    const FROM_ITS_START: &str = r#"[t.to - t.from, t.per_host(), t.failure_times() - t.from, t.uptimes(#{ unseen_starts: "drop" }), t.downtimes(#{ unseen_starts: "drop" }),
        t.intervals().add_column("start", t.intervals().start - t.from).add_column("end", t.intervals().end - t.from)]"#;
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for (written, file) in
        [("outages", "t.csv"), ("sessions", "t.parquet"), ("fta", "fta"), ("avt", "t.avt"), ("simgrid", "grid")]
    {
        let mut lossless = 0;
        for case in 0..60 {
            let mut rows = random_rows(&mut rng, case % 2);
            rows.truncate(rng.random_range(2..12));
            if ["avt", "simgrid"].contains(&written) {
                rows.iter_mut().for_each(|row| (row.cause, row.host) = ("", row.host / 2 * 3));
            } else if written == "fta" {
                rows.retain(|row| row.host != 1);
            }
            let layout =
                *["intervals", "outages", "outages", "sessions", "sessions", "events"].choose(&mut rng).unwrap();
            let options = *["", "", "from: 0, to: 40"].choose(&mut rng).unwrap();
            let original = trace_code(&rows, layout, options)
                .replace(if written == "avt" { r#"attributes: "rack","# } else { "?" }, "");
            let code = format!(
                r#"let t = {original}; write_trace(t, "{file}", #{{ layout: "{written}" }}); print({FROM_ITS_START}.len());
                let before = {FROM_ITS_START}; let t = read_trace("{file}", #{{ layout: "{written}" }}); [before, {FROM_ITS_START}]"#
            );
            let ran = Folder::new().run(&["eval", "--json", &code]);
            if ran.stderr.starts_with("6\n") {
                let both: Value = serde_json::from_str(&ran.ok().stdout.replace(r#","cause":"""#, "")).unwrap();
                assert_eq!(both[0], both[1], "{written}: {original}");
                lossless += 1;
            }
        }
        assert!(lossless >= 5, "{written}: {lossless}");
    }
}

#[test]
fn neither_the_order_of_files_nor_their_kinds_change_a_trace() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for layout in ["intervals", "outages", "sessions", "events", "faults", "probes"] {
        let rows = random_rows(&mut rng, 0);
        let whole = trace_code(&rows, layout, "");
        let mut endings = ["csv", "json", "parquet", "csv.zst"];
        let mut codes = vec![format!("{whole}.intervals()")];
        for folder in 0..4 {
            let mut parts: Vec<&[Row]> = rows.chunks(6).collect();
            parts.shuffle(&mut rng);
            endings.shuffle(&mut rng);
            let write = |(index, part): (usize, &&[Row])| {
                let code = trace_code(part, layout, "");
                format!(
                    r#"write_table(table({}), "{folder}/{index}.{}");"#,
                    &code["trace(".len()..=code.rfind(']').unwrap()],
                    endings[index]
                )
            };
            let writes: String = parts.iter().enumerate().map(write).collect();
            codes.push(format!(r#"{{ {writes} read_trace("{folder}", #{{ layout: "{layout}" }}).intervals() }}"#));
        }
        let traces = eval_all(&Folder::new(), &codes);
        assert!(traces.iter().all(|trace| *trace == traces[0]), "{whole}");
    }
}

#[test]
fn damaged_files_of_every_format_are_read_or_refused_but_never_panic() {
    const COPIES: usize = 150;
    let folder = Folder::with_examples();
    let exports = r#"let t = read_trace("examples/outages.csv", #{ layout: "outages", attributes: "rack" }).select(["a01", "b03"]);
        for name in ["t.parquet", "t.csv.zst", "t.avt"] { write_trace(t, name) }
        for layout in ["fta", "simgrid"] { write_trace(t, layout, #{ layout: layout }) }"#;
    folder.eval(exports);
    let own = |name| std::fs::read(folder.path(name)).unwrap();
    let saved = |name| (name, crate::containers::saved(name), "outages");
    let reply =
        r#"{"data":{"resultType":"matrix","result":[{"metric":{"instance":"a"},"values":[[1,"1"],[2,"0"],[3,"1"]]}]}}"#;
    let samples = [
        ("t.parquet", own("t.parquet"), "intervals"),
        ("t.csv.zst", own("t.csv.zst"), "intervals"),
        ("t.avt", own("t.avt"), "avt"),
        ("t.tab", own("fta/event_trace.tab"), "fta"),
        ("t.xml", own("simgrid/platform.xml"), "simgrid"),
        ("t.txt", [own("simgrid/host-0.txt"), b"LOOPAFTER 1".into()].concat(), "simgrid"),
        ("t.swf", own("examples/jobs.swf")[..400].into(), ""),
        ("up.json", reply.into(), "prometheus"),
        ("spot.json", r#"{"metadata":{"gap_seconds":60},"data":[0,1,2,0]}"#.into(), "skypilot"),
        ("g.csv", "0,5,0,p,0.5,0.25\n9,5,1,p,0.5,0.25\n".into(), "google"),
        ("s.txt", crate::presets::SLURM.into(), "sacctmgr"),
        saved("polars.parquet"),
        saved("duckdb.parquet"),
        saved("int96.parquet"),
        saved("pandas.xlsx"),
        saved("pandas-columns.json"),
        saved("pandas-table.json"),
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for (name, bytes, layout) in samples {
        for copy in 0..COPIES {
            let mut damaged = bytes.clone();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..damaged.len());
                match rng.random_range(0..8) {
                    0 => damaged.truncate(at + 1),
                    1 => damaged.insert(at, *b"|\"\n-9e[{".choose(&mut rng).unwrap()),
                    2 | 3 => damaged[at] = rng.random(),
                    _ => damaged[at] ^= 1 << rng.random_range(0..8),
                }
            }
            folder.write(&format!("simgrid/{copy}-{name}"), damaged);
        }
        let read = if layout.is_empty() {
            "read_jobs(file)".into()
        } else {
            format!(r#"read_trace(file, #{{ layout: "{layout}", to: 2e9 }}).summary()"#)
        };
        let code = format!(
            "let refused = 0; for copy in 0..{COPIES} {{ let file = `simgrid/${{copy}}-{name}`; try {{ {read} }} catch {{ refused += 1 }} }} refused"
        );
        let ran = folder.run(&["eval", "--json", &code]).ok();
        assert!(!ran.stderr.contains("panicked") && ran.stdout != "0\n", "{name}: {}", ran.stderr);
    }
}
