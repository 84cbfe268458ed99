use rhai::Dynamic;

use crate::report::{Event, Shown};
use crate::script::argument::Arg;
use crate::script::call::Call;
use crate::script::fault::{self, Outcome};
use crate::script::function::Function;
use crate::script::option::option;
use crate::script::task;

pub const FUNCTIONS: &[Function] = &[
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

fn show(call: &Call) -> Outcome {
    let options = call.options()?;
    say(Event::Show(Shown {
        value: call.arg(0).to_value()?,
        title: options.read("title", Arg::text)?,
        caption: options.read("caption", Arg::text)?,
        rows: options.read("rows", Arg::positive_count)?.unwrap_or(Shown::USUAL_ROWS),
    }))
}
