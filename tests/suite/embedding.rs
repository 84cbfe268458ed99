//! availab inside another program. This process's current folder is the crate's, and no workbench here uses it.

use std::path::Path;
use std::sync::mpsc::channel;
use std::sync::{Arc, Barrier, Mutex};

use availab::{
    Arg, BrokerPolicy, BrokerView, Builder, DEFAULTS, Error, ErrorKind, Event, NativeFunction, Record, Table, Unit,
    Value, Workbench,
};
use serde_json::json;

use crate::support::{Folder, assert_like};

fn in_folder(folder: &Folder) -> Builder {
    Workbench::builder().folder(folder.path(".")).threads(2)
}

fn bench() -> Workbench {
    Workbench::builder().threads(2).build().unwrap()
}

type Heard = Arc<Mutex<Vec<String>>>;

/// Also gives what it prints and warns of, and the labels of its progress.
fn overheard(folder: &Folder) -> (Workbench, Heard, Heard) {
    let (said, progress) = (Heard::default(), Heard::default());
    let (events, labels) = (said.clone(), progress.clone());
    let builder = in_folder(folder).on_event(move |event| {
        if let Event::Print(text) | Event::Warning(text) = event {
            events.lock().unwrap().push(text.clone());
        }
    });
    let builder = builder.on_progress(move |label, _, _| labels.lock().unwrap().push(label.into()));
    (builder.build().unwrap(), said, progress)
}

/// Both studies wait at `meet()`, so that each is in the middle of its run while the other reads, writes and is cancelled.
#[test]
fn cancelling_one_workbench_leaves_another_untouched() {
    const STUDY: &str = r#"
        import "own" as own;
        meet();
        let t = read_trace(own::log(), #{ layout: "outages", from: 0, to: 100 });
        write_table(t.per_host(), "hosts.csv");
        print(`${t.hosts}`);
        warn(`from ${own::log()}`);
        meet();
        if param("spins", false, "") { par_map(0..2, |task| { loop {} }) }
        meet();
        record("down", t.summary().down);
        record("draws", replicate(4, |seed| uniform(0, 1).sample(1)[0]));"#;
    let folders = [("a", 30), ("b", 70)].map(|(host, end)| {
        let folder = Folder::new();
        folder.write("study.rhai", STUDY).write("own.rhai", format!("fn log() {{ \"{host}.csv\" }}"));
        folder.write(&format!("{host}.csv"), format!("host,start,end\n{host},10,{end}\n"));
        folder
    });
    let [(mut cancelled, its_words, _), (mut spared, words, progress)] = folders.each_ref().map(overheard);
    let (barrier, (is_spinning, spinning)) = (Arc::new(Barrier::new(2)), channel());
    for bench in [&mut cancelled, &mut spared] {
        let (barrier, is_spinning) = (barrier.clone(), is_spinning.clone());
        let meet = move |_: &availab::Call| {
            barrier.wait();
            is_spinning.send(()).ok();
            Ok(Value::Missing)
        };
        bench.register(NativeFunction::new("meet()", "", "", meet)).unwrap();
    }

    let canceller = cancelled.canceller();
    let run = std::thread::scope(|scope| {
        let first = scope.spawn(|| cancelled.run("study.rhai", [("spins", true)]));
        let second = scope.spawn(|| spared.run("study.rhai", DEFAULTS));
        spinning.iter().take(4).count();
        canceller.cancel();
        assert_eq!(first.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
        // The flag is up again while the other workbench does the rest of its work.
        canceller.cancel();
        barrier.wait();
        second.join().unwrap().unwrap()
    });

    assert_eq!(run.record("down").and_then(Value::as_number), Some(60.0));
    assert_eq!(run.inputs(), [Path::new("b.csv")]);
    assert_eq!(run.warnings(), ["from b.csv"]);
    assert_eq!(*words.lock().unwrap(), ["[\"b\"]", "from b.csv"]);
    assert_eq!(*its_words.lock().unwrap(), ["[\"a\"]", "from a.csv"]);
    let progress = progress.lock().unwrap().join("; ");
    assert!(progress.contains("reading b.csv") && !progress.contains("a.csv"), "{progress}");
    assert!(folders[0].read("hosts.csv").contains("\na,") && folders[1].read("hosts.csv").contains("\nb,"));

    // The command, alone in a process, draws the same numbers.
    folders[1].write("alone.rhai", format!("fn meet() {{}}{STUDY}")).run(&["run", "alone.rhai", "--out", "alone"]).ok();
    let alone: serde_json::Value = serde_json::from_str(&folders[1].read("alone/results.json")).unwrap();
    assert_eq!(json!(run.record("draws")), alone["records"]["draws"]);

    assert_eq!(cancelled.eval("1").unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(cancelled.eval("1").unwrap().as_number(), Some(1.0));
}

#[test]
fn every_kind_of_path_starts_from_the_workbenchs_folder() {
    let outer = Folder::new();
    let log = |host| format!("host,start,end\n{host},10,20\n");
    // The brackets must not pass for a part of the pattern.
    outer.write("data [1]/logs/a.csv", log("a")).write("data [1]/logs/b.csv", log("b"));
    outer.write("data [1]/lib/n.rhai", "fn of(t) { t.hosts.len() }").write(
        "data [1]/study.rhai",
        r#"import "lib/n" as n;
        let read = |path| read_trace(path, #{ layout: "outages" });
        let t = read.call("logs/*.csv");
        write_trace(t, "out/fta", #{ layout: "fta" });
        write_trace(t, "out/t.parquet");
        write_law(exponential(2), "out/law.json");
        write_figure(plot_cdf([1, 2]), "out/cdf.svg");
        let counts = [n::of(t), n::of(read.call("logs")), n::of(read_trace("out/fta")), n::of(read_trace("out/t.parquet"))];
        record("counts", counts + [read_law("out/law.json").mean()]);"#,
    );
    let mut bench = Workbench::builder().folder(outer.path("data [1]")).build().unwrap();
    let run = bench.run("study.rhai", DEFAULTS).unwrap();
    assert_like(&json!(run.record("counts")), &json!([2, 2, 2, 2, 2]));
    assert_eq!(run.inputs(), ["logs/a.csv", "logs/b.csv"].map(Path::new));
    for _ in 0..2 {
        assert!(bench.save(&run, "runs/one").unwrap().is_file());
    }
    assert_eq!(outer.list("data [1]/out"), ["cdf.svg", "fta", "law.json", "t.parquet"]);
    assert_eq!(outer.list("data [1]/runs/one/source"), ["lib", "study.rhai"]);
    assert!(outer.run(&["verify", "data [1]/runs/one"]).ok().stdout.contains("2 unchanged input files"));
    assert_eq!(bench.eval(r#"read_table("Cargo.toml")"#).unwrap_err().kind(), ErrorKind::BadInput);
    assert!(Workbench::builder().folder(outer.path("absent")).build().is_err());
}

#[test]
fn errors_have_a_kind_and_a_place() {
    let folder = Folder::new();
    folder
        .write("log.csv", "host,start,end\na,1,2\n\nb,soon,4\n")
        .write("dates.csv", "host,start,end\na,01/02/2024,\n");
    folder.write("new.json", r#"{"format": 9}"#).write("typo.rhai", "let a = 1;\nmaen(a)").write("a.xlsb", "x");
    folder.write("log.json", "[\n\n{\"host\": \"a\", \"start\": \"soon\", \"end\": 4}]");
    let mut bench = in_folder(&folder).build().unwrap();
    let cases = [
        (r#"read_trace("log.csv", #{ layout: "outages" })"#, "bad_input", Some("log.csv"), Some(4)),
        (r#"read_trace("dates.csv", #{ layout: "outages" })"#, "bad_input", Some("dates.csv"), Some(2)),
        (r#"read_trace("log.csv")"#, "bad_input", Some("log.csv"), None),
        (r#"read_trace("log.json", #{ layout: "outages" })"#, "bad_input", Some("log.json"), None),
        (r#"read_table("absent.csv")"#, "bad_input", Some("absent.csv"), None),
        (r#"read_table("a.xlsb")"#, "wrong_format", Some("a.xlsb"), None),
        (r#"read_work("log.csv")"#, "wrong_format", Some("log.csv"), None),
        (r#"read_law("new.json")"#, "newer_format", Some("new.json"), None),
        (r#"write_law(constant(1), "log.csv/law.json")"#, "system", Some("log.csv/law.json"), None),
        ("1;\nweibull(-1, 1)", "bad_argument", None, Some(2)),
        ("par_map([1], |x| variance([x]))", "too_little_data", None, Some(1)),
        (r#"fit([5, 5, 5], "weibull")"#, "no_finite_fit", None, Some(1)),
        ("exponential(1).sample(1e12)", "past_limit", None, Some(1)),
        (r#"throw "mine""#, "script", None, Some(1)),
        (r#"import "typo";"#, "script", Some("typo.rhai"), Some(2)),
    ];
    for (code, kind, file, line) in cases {
        let error = bench.eval(code).unwrap_err();
        assert_eq!(
            (error.kind().name(), error.file(), error.line()),
            (kind, file.map(Path::new), line),
            "{code}: {error}"
        );
        let caught = format!("let kind = (); try {{ {code} }} catch (fault) {{ kind = error_kind(fault) }} kind");
        assert_eq!(bench.eval(&caught).unwrap().as_text(), Some(kind), "{code}");
    }
    let again = bench.eval(&format!("try {{ {} }} catch (fault) {{ throw fault }}", cases[0].0)).unwrap_err();
    assert_eq!((again.kind(), again.line()), (ErrorKind::BadInput, Some(4)));
    assert!(bench.run("typo.rhai", DEFAULTS).unwrap_err().report().contains("did you mean `mean`?"));
    assert_eq!(bench.run("seti", [("hots", 5)]).unwrap_err().kind(), ErrorKind::BadArgument);
    // Scripts written for release 1 read the message.
    let as_text = r#"let seen = (); try { fit_all([0, 0], #{ families: ["weibull"] }) } catch (fault) {
        seen = [type_of(fault), fault.starts_with("no family")] } seen"#;
    assert_eq!(json!(bench.eval(as_text).unwrap()), json!(["string", true]));
}

#[test]
fn values_go_in_and_come_out() {
    let (mut first, mut second) = (bench(), bench());
    let row = |host: &str, end: i32| Record::new().with("host", host).with("start", 10).with("end", end);
    first.set("rows", Table::from_rows(&[row("a", 30), row("b", 70)])).unwrap();
    let trace = first.eval(r#"trace(rows, #{ layout: "outages", from: 0, to: 100 })"#).unwrap();
    assert_eq!(*trace.as_trace().unwrap().failure_times(), [10.0, 10.0]);
    assert_eq!(json!(trace.get("hosts")), json!(["a", "b"]));

    second.set("t", trace).unwrap();
    assert!(matches!(second.eval("t.summary().mttr").unwrap(), Value::Number(40.0, Unit::Seconds)));
    assert_eq!(second.eval("t.per_host()").unwrap().get("down").unwrap().as_numbers(), Some(&[20.0, 60.0][..]));
    let figure = second.eval("plot_cdf(t.downtimes())").unwrap();
    assert!(figure.as_figure().unwrap().to_svg().unwrap().starts_with("<svg"));
    assert!(second.eval("rows").is_err() && second.set("two words", 1).is_err());

    second.eval("let n = 1;").unwrap();
    second.eval("n = 2; oops()").unwrap_err();
    assert_eq!(second.eval("n").unwrap().to_string(), "1");
}

#[test]
fn a_registered_function_is_checked_and_described_like_the_others() {
    let folder = Folder::new();
    let (mut bench, said, _) = overheard(&folder);
    bench.eval("1").unwrap();
    let scaled = NativeFunction::new("scaled(x, options?)", "A multiple of x.", "scaled(2)", |call| {
        let x = call.arg(0).number()?;
        match call.options()?.read("by", Arg::number)?.unwrap_or(2.0) {
            0.0 => Err(Error::new(ErrorKind::TooLittleData, "nothing is left")),
            13.0 => panic!("unlucky"),
            by => {
                call.warn("it was scaled");
                Ok((by * x).into())
            }
        }
    });
    bench.register(scaled.option("by", "The factor")).unwrap();
    assert_like(&json!(bench.eval("par_map([1, 2], |x| x.scaled(#{ by: 3 }))").unwrap()), &json!([3, 6]));
    bench.eval(r#"help("scaled")"#).unwrap();
    let said = said.lock().unwrap().clone();
    assert!(said[0] == "scaled: it was scaled" && said[1].contains("by  The factor"), "{said:?}");

    let fault = |bench: &mut Workbench, code| {
        bench.eval(code).map(drop).map_err(|error| (error.kind(), error.report())).unwrap_err()
    };
    assert!(fault(&mut bench, "scaled(1, #{ bi: 2 })").1.contains("did you mean `by`?"));
    assert!(fault(&mut bench, "scaeld(1)").1.contains("did you mean `scaled`?"));
    assert_eq!(fault(&mut bench, "scaled(1, #{ by: 0 })").0, ErrorKind::TooLittleData);
    assert_eq!(fault(&mut bench, "par_map([13], |by| scaled(1, #{ by: by }))").0, ErrorKind::Internal);
    folder.write("s.rhai", r#"record("y", scaled(4))"#);
    assert_eq!(bench.run("s.rhai", DEFAULTS).unwrap().record("y").and_then(Value::as_number), Some(8.0));

    bench.register(NativeFunction::new("hours(x)", "", "", |_| Ok("mine".into()))).unwrap();
    assert_eq!(bench.eval("hours(1)").unwrap().as_text(), Some("mine"));
    for signature in ["", "f", "two words(x)", "f(a?, b)", "f(1)", "let(x)", "f(x, x?)"] {
        assert!(bench.register(NativeFunction::new(signature, "", "", |_| Ok(Value::Missing))).is_err(), "{signature}");
    }
}

#[test]
fn a_registered_policy_routes_as_the_same_built_in_one_does() {
    struct InTurn(usize, usize);
    impl BrokerPolicy for InTurn {
        fn choose(&mut self, _: BrokerView) -> availab::Result<usize> {
            self.0 += 1;
            Ok((self.0 - 1) % self.1)
        }
    }
    let mut bench = bench();
    bench.register_policy("in_turn", || InTurn(0, 2));
    bench.register_policy("too_far", || InTurn(0, 3));
    bench.eval(
        "let lab = #{ nodes: 4, up: exponential(50), down: exponential(5) };
         let queue = #{ clusters: [lab, lab], arrivals: exponential(10), tasks: 3, runtime: exponential(5), jobs: 501, seed: 3 };",
    )
    .unwrap();
    let mut times = |policy: &str| bench.eval(&format!("simulate_broker(queue + #{{ policy: {policy:?} }}).times"));
    let expected = json!(times("round_robin").unwrap());
    // The number of jobs is odd, so a policy that was kept from the first run would start the second elsewhere.
    assert!(json!(times("in_turn").unwrap()) == expected && json!(times("in_turn").unwrap()) == expected);
    assert!(times("too_far").unwrap_err().to_string().contains("returned 2 for job 2"));
    assert!(times("in_tern").unwrap_err().to_string().contains("did you mean `in_turn`?"));
}

/// Rhai lends a variable to a function in a way that does not survive unwinding.
#[test]
fn a_panic_in_the_embedders_code_is_an_error_and_no_abort() {
    struct Broken;
    impl BrokerPolicy for Broken {
        fn choose(&mut self, _: BrokerView) -> availab::Result<usize> {
            panic!("boom")
        }
    }
    let mut bench = Workbench::builder().threads(2).on_event(|_| panic!("deaf")).build().unwrap();
    bench.register(NativeFunction::new("boom(x)", "", "", |_| panic!("boom"))).unwrap();
    bench.register_policy("broken", || Broken);
    let queue = r#"#{ clusters: [#{ nodes: 1 }], arrivals: 2, tasks: 1, runtime: 1, jobs: 20, policy: "broken" }"#;
    bench.eval(&format!("let x = {queue};")).unwrap();
    for code in ["boom(x)", "x.boom()", "par_map([1, 2, 3], |y| boom(y))", "simulate_broker(x)"] {
        let error = bench.eval(code).unwrap_err();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Internal, Some(1)), "{code}");
        assert!(error.to_string().ends_with("internal error: boom"), "{error}");
    }
    assert_eq!(bench.eval(r#"let text = "a"; note(text); print(text); text"#).unwrap().as_text(), Some("a"));

    bench.canceller().cancel();
    bench.canceller().reset();
    assert!(bench.eval("1").is_ok());
}

#[test]
fn deep_recursion_needs_no_deep_stack_of_the_caller() {
    let work = || bench().eval("fn down(n) { 1 + down(n + 1) } down(0)").unwrap_err().kind();
    let kind = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
    assert_eq!(kind, ErrorKind::PastLimit);
}
