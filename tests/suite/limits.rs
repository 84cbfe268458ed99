//! What could never end or fit in memory is refused, and the functions that check for that still do their work.

use serde_json::json;

use crate::support::{Folder, eval, fails, gives};

#[test]
fn simulations_that_cannot_end_are_refused() {
    let hosts = "let t = generate_trace(#{ hosts: 4, up: exponential(10), down: 5, span: 1000 });";
    for nodes in ["up: exponential(10), down: 5", "trace: t", r#"trace: t, replay: "aligned""#] {
        let broker = |jobs: &str| {
            format!("simulate_broker(#{{ clusters: [#{{ nodes: 4, {nodes} }}], tasks: 8, jobs: 20, {jobs} }})")
        };
        let job = format!("simulate_job(#{{ work: 1e12, nodes: 4, runs: 1, {nodes} }})");
        for code in [job, broker("arrivals: 10, runtime: 1e12"), broker("arrivals: 1e12, runtime: 1")] {
            fails(&format!("{hosts} {code}"), &["simulated failures are too many; the limit is"]);
        }
    }
    gives!("simulate_job(#{ work: 1e12, nodes: 4, runs: 1 })", [2.5e11]);
    let twins = r#"import "std/twins" as twins; let t = read_trace("examples/outages.csv", #{ layout: "outages" });"#;
    Folder::with_examples().fails(&format!("{twins} twins::correlated(t, #{{ hosts: 1e9 }})"), &["limit"]);
}

#[test]
fn texts_blobs_and_arrays_cannot_outgrow_memory() {
    for code in [
        "blob(1000000000000)",
        "blob(1000000000000, 7)",
        "let b = blob(); b.pad(1000000000000, 0)",
        r#"let s = ""; s.pad(1000000000000, "xy")"#,
        r#"let s = ""; s.pad(1000000000000, 'x')"#,
        r#"let s = ""; s.pad(100000, 'x'); let t = s; s.replace("x", t)"#,
        r#"let s = "x"; loop { s += s }"#,
        "let a = []; a.pad(100000, 0); let b = []; b.pad(100000, a)",
    ] {
        fails(code, &["too many; the limit is"]);
    }
    gives!(r#"let s = "é"; s.pad(4, "ab"); s.pad(9, ""); s.replace("a", "12"); s += "!"; s + s"#, "é12b12!é12b12!");
    gives!("let a = [1]; a += [2]; a.append([3]); a + [[4]] + []", [1, 2, 3, [4]]);
    gives!("let b = blob(2, 257); b.pad(3, 5); (b + b).to_array()", [1, 1, 5, 1, 1, 5]);
}

#[test]
fn a_long_column_of_texts_is_an_array_however_it_is_reached() {
    let p =
        "let t = generate_trace(#{ hosts: 100, up: 9, down: 1, span: 20 }); let p = t.per_host(); let name = \"host\";";
    for column in
        ["p.host", "p[name]", r#"p.column("host")"#, "t.hosts", "t.uptimes_by_host().hosts", "#{ p: p }.p.host"]
    {
        let uses = "[C[7], C[-1], C.len(), C.len, C[7].len(), C[7][0], type_of(C), C.pop(), (C)[3]]";
        let expected = json!(["host-07", "host-99", 100, 100, 7, "h", "array", "host-99", "host-03"]);
        assert_eq!(eval(&format!("{p} {}", uses.replace('C', column))), expected, "{column}");
        fails(&format!("{p} {column}[100]"), &["index 100 is outside 100 items"]);
    }
}

#[test]
fn to_json_gives_native_values_as_data() {
    let code = r#"#{ a: [weibull(1, 2), vector([1.5])], id: 9007199254740993, s: "\x01" }.to_json()"#;
    let expected =
        r#"{"a":[{"family":"weibull","params":{"shape":1.0,"scale":2.0}},[1.5]],"id":9007199254740993,"s":"\u0001"}"#;
    assert_eq!(eval(code), json!(expected));
    gives!("table(#{ x: [1] }).to_json()", r#"[{"x":1}]"#);
}

#[cfg(target_os = "linux")]
#[test]
fn it_runs_under_a_batch_systems_limit_on_address_space() {
    use crate::support::{BINARY, Ran};
    let code = "par_map(0..4, |i| vector(0..2000000).len()).len()";
    for megabytes in (1000..=1600).step_by(50) {
        let limited = format!("ulimit -v {megabytes}000 && exec \"$0\" eval '{code}'");
        let ran = Ran::from(std::process::Command::new("sh").args(["-c", &limited, BINARY]).output().unwrap());
        assert_eq!(ran.ok().stdout, "4\n");
    }
}
