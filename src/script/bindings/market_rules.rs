//! Calls a script's rules for a market, and reads their answers.

use rhai::{Dynamic, NativeCallContext};

use crate::context::{Result, bail, ensure, error, words};
use crate::data::{Record, Value, Vector, readable};
use crate::script::argument::{Arg, Fields};
use crate::script::callback::Callbacks;
use crate::script::convert::describe;
use crate::script::fault::Outcome;
use crate::script::rule::Rule;
use crate::sim::market::{CustomRules, MarketView, Question, Sale};

pub struct ScriptRules<'a> {
    callbacks: Callbacks<'a>,
    rules: Vec<(Question, Rule)>,
}

impl<'a> ScriptRules<'a> {
    pub fn new(caller: &'a NativeCallContext<'a>, rules: Vec<(Question, Rule)>) -> Self {
        Self { callbacks: Callbacks::new(caller, rules.iter().map(|(_, rule)| &rule.closure)), rules }
    }

    pub fn finish(self, result: Result<Record>) -> Outcome<Record> {
        self.callbacks.finish(result)
    }

    fn ask<T>(&mut self, view: &MarketView, read: fn(&Dynamic, &MarketView) -> Result<T>) -> Result<T> {
        let Some((_, rule)) = self.rules.iter_mut().find(|(question, _)| *question == view.question()) else {
            bail!("there is no closure for `{}`", view.question().name())
        };
        let activity = || format!("the market was in step {}", view.step());
        rule.ask(&mut self.callbacks, [Dynamic::from(view.clone())], activity, |answer| read(answer, view))
    }
}

impl CustomRules for ScriptRules<'_> {
    fn answer(&mut self, view: MarketView) -> Result<Vector> {
        self.ask(&view, read_values)
    }

    fn sell(&mut self, view: MarketView) -> Result<Vec<Sale>> {
        self.ask(&view, read_sales)
    }
}

fn read_values(answer: &Dynamic, view: &MarketView) -> Result<Vector> {
    let name = view.question().name();
    let (item, member) =
        if view.question().is_of_offers() { ("provider", "free provider") } else { ("user", "bidder") };
    let answer = Arg { name, value: answer };
    let values = if answer.is_number() {
        vec![answer.finite().unwrap_or(f64::NAN); view.size()].into()
    } else {
        answer.vector()?
    };
    ensure!(
        values.len() == view.size(),
        "the {name} has {} for {}",
        words::count(values.len(), "value"),
        words::count(view.size(), member)
    );
    if let Some(index) = values.iter().position(|x| !(0.0..f64::INFINITY).contains(x)) {
        let whose = if let Some(Value::Vector(all)) = view.field(item) { all[index] } else { f64::NAN };
        let value = if values[index].is_nan() { "not a number".into() } else { readable::number(values[index]) };
        bail!("the {name} of {item} {whose} is {value}, but must be finite and at least 0");
    }
    Ok(values)
}

const SALE_COLUMNS: [&str; 3] = ["user", "provider", "price"];

/// A map of columns, in which one price may stand for all, or a table, or an array of rows.
fn read_sales(answer: &Dynamic, view: &MarketView) -> Result<Vec<Sale>> {
    let answer = Arg { name: "sales", value: answer };
    let missing =
        |name| error!("the mechanism's answer has no `{name}`; a sale needs a `user`, a `provider` and a `price`");
    if answer.value.is_map() {
        let fields = Fields::among(answer, &SALE_COLUMNS)?;
        let column = |name, count| {
            let given = fields.get(name).ok_or_else(|| missing(name))?;
            if given.is_number() { Ok(vec![given.number().unwrap_or(f64::NAN); count].into()) } else { given.vector() }
        };
        let users = column("user", 1)?;
        return view.sales(&users, &column("provider", 1)?, &column("price", users.len())?);
    }
    let table = answer.table().map_err(|_| {
        error!(
            "the mechanism must return a table, an array of rows or a map with `user`, `provider` and `price`, or `[]` \
             for no sale, not {}",
            describe(answer.value)
        )
    })?;
    if table.is_empty() {
        return Ok(Vec::new());
    }
    let [users, providers, prices] =
        SALE_COLUMNS.map(|name| table.find(name).ok_or_else(|| missing(name)).and_then(|_| table.numbers(name)));
    view.sales(&users?, &providers?, &prices?)
}
