//! Holds availab inside another program: adds a function and a broker policy, runs a study, and reads its results.
//!
//! Run it with `cargo run --example embed`.

use availab::{BrokerPolicy, BrokerView, Error, ErrorKind, Event, NativeFunction, Result, Value, Workbench};

/// Looks at two clusters drawn at random, and sends the job to the one with less work for each node.
struct TwoChoices;

impl BrokerPolicy for TwoChoices {
    fn choose(&mut self, view: BrokerView) -> Result<usize> {
        let draw = || (view.random() * view.capacity.len() as f64) as usize;
        let wait = |cluster: usize| view.backlog[cluster] / view.capacity[cluster];
        let (first, second) = (draw(), draw());
        Ok(if wait(first) <= wait(second) { first } else { second })
    }
}

fn nines() -> NativeFunction {
    NativeFunction::new("nines(availability)", "An availability as a number of nines.", "nines(0.999)", |call| {
        let availability = call.arg(0).number()?;
        if !(0.0..1.0).contains(&availability) {
            return Err(Error::new(ErrorKind::BadArgument, "an availability must lie from 0 to below 1"));
        }
        Ok(Value::from(-(1.0 - availability).log10()))
    })
}

fn main() -> Result<()> {
    let mut bench = Workbench::builder()
        .folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"))
        .seed(7)
        .on_event(|event| {
            if let Event::Warning(text) = event {
                eprintln!("warning: {text}");
            }
        })
        .build()?;
    bench.register(nines())?;
    bench.register_policy("two_choices", || TwoChoices);

    bench.eval(r#"let t = read_trace("outages.csv", #{ layout: "outages", fleet: 48 });"#)?;
    println!("The fleet in outages.csv has {} nines.", bench.eval("round(nines(t.summary().availability), 1)")?);

    for policy in ["billiard", "two_choices"] {
        let run = bench.run("brokers.rhai", [("policy", policy), ("rate", "2.6")])?;
        let hours = run.record("hours").and_then(Value::as_number).unwrap_or(f64::NAN);
        println!("Under {policy}, a job takes {hours:.2} hours on average.");
    }

    match bench.eval(r#"fit([5, 5, 5], "weibull")"#) {
        Err(error) if error.kind() == ErrorKind::NoFiniteFit => println!("Three equal values have no Weibull fit."),
        other => println!("{}", other?),
    }
    Ok(())
}
