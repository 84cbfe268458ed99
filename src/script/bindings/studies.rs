use rhai::Dynamic;

use crate::context::{Result, ensure, error};
use crate::data::{Table, Unit, Vector};
use crate::report::{Basis, Claim, Event, Parameter, Shown};
use crate::script::argument::Arg;
use crate::script::call::Call;
use crate::script::convert::{self, describe, number};
use crate::script::fault::{self, Outcome};
use crate::script::function::Function;
use crate::script::option::{names, option};
use crate::script::task;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "param(name, value, description)",
        "The value of a parameter: `value`, unless `--set NAME=VALUE` gives another. Text is taken as typed; \
         anything else is a Rhai expression.",
        r#"param("span", days(30), "How long to simulate")"#,
        param,
    ),
    Function::new(
        "report_title(text)",
        "Titles the report; the default is the study's name.",
        r#"report_title("Spring outages")"#,
        |call| say(Event::Title(call.arg(0).text()?)),
    ),
    Function::new("section(title)", "Starts a section of the report.", r#"section("Repairs")"#, |call| {
        say(Event::Section(call.arg(0).text()?))
    }),
    Function::new(
        "note(text)",
        "Adds a paragraph. Words between backticks are set as code.",
        r#"note("Zeros were left out.")"#,
        |call| say(Event::Note(call.arg(0).text()?)),
    ),
    Function::new(
        "finding(text)",
        "Adds a sentence to the findings, which open the report and close the terminal's output.",
        r#"finding("Racks differ.")"#,
        |call| say(Event::Finding(call.arg(0).text()?)),
    ),
    Function::new(
        "warn(text)",
        "Warns on standard error and in the report.",
        r#"warn("The trace is short.")"#,
        |call| say(Event::Warning(call.arg(0).text()?)),
    ),
    Function::new(
        "quietly(f)",
        "What a closure of no arguments gives, without its warnings. Use it where the script reports the matter \
         itself.",
        "quietly(|| durations([1, 2], [false, true]).mean())",
        |call| {
            let f = call.arg(0).closure()?;
            Ok(task::without_warnings(|| f.call_raw(call.context, None, []))?)
        },
    ),
    Function::new(
        "show(value, options?)",
        "Shows a value. In a run, tables and figures also become files named after their titles.",
        r#"show(table(#{ x: [1, 2] }), #{ title: "Sizes" })"#,
        show,
    )
    .with_options(&[&[
        option("title", "A title above it"),
        option("caption", "A remark below it"),
        option("rows", "How many of a table's rows to show; default 30"),
    ]]),
    Function::new(
        "record(name, value)",
        "Stores a value in results.json.",
        r#"record("mean", mean([1, 2]))"#,
        |call| say(Event::Record(call.arg(0).text()?, call.arg(1).to_value()?)),
    ),
    Function::new(
        "claim(name, options)",
        "Sets a published figure beside ours. The verdict is computed, and the report opens with the list.",
        r#"claim("Weibull shape", #{ published: 0.48, computed: 0.483, tolerance: 0.005, basis: "trace" })"#,
        claim,
    )
    .with_options(&[&[
        option("published", "The figure as printed"),
        option("computed", "Our figure, or `()` if we found none, which disagrees"),
        option("tolerance", "The largest difference that counts as agreement, in the figure's own unit"),
        option(
            "basis",
            "\"parameters\" (follows from what was published), \"trace\" (measured on real data) or \"calibrated\" \
             (a generator was tuned to it)",
        )
        .among(|| names(&Basis::NAMES)),
        option("unit", "How to show the figures: \"seconds\", \"share\" and so on, as in `table`")
            .among(|| names(&Unit::NAMES)),
    ]]),
    Function::new(
        "error_kind(fault)",
        "The kind of an error that `catch` gave: \"bad_input\", \"wrong_format\", \"newer_format\", \
         \"bad_argument\", \"too_little_data\", \"no_finite_fit\", \"past_limit\", \"unsupported\", \"system\" or \
         \"internal\". It is \"script\" for a mistake in the script, and for whatever a script throws itself. Test \
         this and not the message, whose wording may change.",
        r#"try { fit([2, 2, 2], "weibull") } catch (fault) { print(error_kind(fault)) }"#,
        |call| Ok(fault::kind_of(call.arg(0).value).name().into()),
    ),
    Function::new(
        "help(name?)",
        "Describes a function, a topic or a module, finds the functions that mention a word, or lists them all.",
        r#"help("hours")"#,
        |call| {
            let (name, session) = (call.optional(0).map(Arg::text).transpose()?, task::session());
            say(Event::Print((session.help)(name.as_deref(), &session.described())?))
        },
    ),
];

fn say(event: Event) -> Outcome {
    task::emit(event);
    Ok(Dynamic::UNIT)
}

fn param(call: &Call) -> Outcome {
    let (name, default) = (call.arg(0).text()?, call.arg(1).value);
    let session = task::session();
    let value = match session.settings.get(&name) {
        None => default.clone(),
        Some(text) => typed(call, &name, text, default).map_err(|fault| fault.at(format!("--set {name}={text}")))?,
    };
    let is_default = !session.settings.contains_key(&name);
    let (plain, literal) = (convert::to_value(&value)?, convert::literal(&value));
    // A closure cannot be written back, but what was typed for it can.
    let (plain, literal) = match session.settings.get(&name) {
        Some(text) if value.is_fnptr() => (text.as_str().into(), text.clone()),
        _ => (plain, literal),
    };
    task::emit(Event::Parameter(Parameter {
        name,
        value: plain,
        literal,
        description: call.arg(2).text()?,
        is_default,
    }));
    Ok(value)
}

/// Reads a setting as the kind of value that its default is.
fn typed(call: &Call, name: &str, text: &str, default: &Dynamic) -> Result<Dynamic> {
    if default.is_string() {
        return Ok(text.into());
    }
    let evaluated = task::session().modules.evaluate(call.context.engine(), &format!("--set {name}"), text);
    let value = match evaluated {
        Err(_) if default.is_unit() && !text.trim_start().starts_with('|') => return Ok(text.into()),
        Err(_) if text.parse::<jiff::Span>().is_ok() => {
            return Err(error!(
                "a length of time is written in seconds, or as minutes(30), hours(6) or days(2), in quotes for the \
                 shell"
            ));
        }
        Err(cause) => {
            return Err(error!(
                "the value must be a Rhai expression like the default, {} ({cause})",
                convert::literal(default)
            ));
        }
        Ok(value) => value,
    };

    let is_sequence = |value: &Dynamic| {
        value.is_array() || value.is::<Vector>() || value.is::<Table>() || convert::range_of(value).is_some()
    };
    let is_alike = default.is_unit()
        || value.type_id() == default.type_id()
        || (number(&value).is_some() && number(default).is_some())
        || (is_sequence(&value) && is_sequence(default));
    ensure!(is_alike, "the value must be like the default, {}, not {}", convert::literal(default), describe(&value));
    // `1e3` serves as a count.
    Ok(Arg { name: "", value: &value }.whole().ok().filter(|_| default.is_int()).map_or(value, Dynamic::from))
}

fn show(call: &Call) -> Outcome {
    let options = call.options()?;
    say(Event::Show(Shown {
        value: call.arg(0).to_value()?,
        title: options.read("title", Arg::text)?,
        caption: options.read("caption", Arg::text)?,
        rows: options.read("rows", Arg::positive_count)?.unwrap_or(Shown::USUAL_ROWS),
    }))
}

fn claim(call: &Call) -> Outcome {
    let options = call.options()?;
    let is_absent = options.entries().iter().any(|(key, value)| key == "computed" && value.is_unit());
    say(Event::Claim(Claim {
        name: call.arg(0).text()?,
        published: options.required("published")?.finite()?,
        computed: if is_absent { f64::NAN } else { options.required("computed")?.number()? },
        tolerance: options.required("tolerance")?.not_negative()?,
        basis: options.required("basis")?.choice(&Basis::NAMES)?,
        unit: options.read("unit", Arg::unit)?.unwrap_or_default(),
    }))
}
