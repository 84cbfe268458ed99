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
        let file = if case % 2 == 0 { "t.csv" } else { "t.csv.gz" };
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
