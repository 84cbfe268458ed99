//! What a log's rows say about their hosts.

use std::collections::BTreeSet;

use crate::context::{warn, words};
use crate::data::{Column, Table, Text, Unit, invisible};

#[derive(Debug)]
struct Attribute {
    name: String,
    /// By host: the value and the time of the row that gave it.
    values: Vec<Option<(Text, f64)>>,
    changing_hosts: BTreeSet<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Attributes(Vec<Attribute>);

impl Attributes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn set(&mut self, host: usize, name: &str, value: &str, time: f64) {
        let value = &*invisible::removed(value);
        let position = self.0.iter().position(|attribute| attribute.name == name).unwrap_or_else(|| {
            self.0.push(Attribute { name: name.into(), values: Vec::new(), changing_hosts: BTreeSet::new() });
            self.0.len() - 1
        });
        let attribute = &mut self.0[position];
        if attribute.values.len() <= host {
            attribute.values.resize(host + 1, None);
        }
        match &mut attribute.values[host] {
            _ if value.is_empty() => {}
            Some((known, since)) if **known == *value => *since = since.min(time),
            Some((known, since)) => {
                attribute.changing_hosts.insert(host);
                if (time, value) < (*since, known) {
                    (*known, *since) = (value.into(), time);
                }
            }
            unset => *unset = Some((value.into(), time)),
        }
    }

    /// `hosts` has the number here of each of the other's hosts.
    pub fn absorb(&mut self, other: Self, hosts: &[usize]) {
        for Attribute { name, values, changing_hosts } in other.0 {
            for (&host, given) in hosts.iter().zip(values) {
                let (value, time) = given.unwrap_or_default();
                self.set(host, &name, &value, time);
            }
            if let Some(own) = self.0.iter_mut().find(|own| own.name == name) {
                own.changing_hosts.extend(changing_hosts.iter().map(|&host| hosts[host]));
            }
        }
    }

    /// `None` if there is no such attribute; empty if this host has no value for it.
    pub fn get(&self, host: usize, name: &str) -> Option<&str> {
        self.0.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.of(host))
    }

    pub fn table(&self, hosts: &[usize]) -> Table {
        for attribute in self.0.iter().filter(|attribute| !attribute.changing_hosts.is_empty()) {
            let hosts = words::count(attribute.changing_hosts.len(), "host");
            warn(format!(
                "attribute `{}` changes over time for {hosts}; each keeps its earliest value",
                words::shorten(&attribute.name)
            ));
        }
        Table::of(self.0.iter().map(|attribute| (attribute.name.as_str(), attribute.column(hosts))))
    }
}

impl Attribute {
    fn of(&self, host: usize) -> &str {
        self.values.get(host).and_then(Option::as_ref).map_or("", |(value, _)| value)
    }

    /// Numbers only if each is spelt as it would be printed, so that "007" stays a name.
    fn column(&self, hosts: &[usize]) -> Column {
        let texts = hosts.iter().map(|&host| self.of(host));
        let number = |text: &str| match text {
            "" => Some(f64::NAN),
            _ => text.parse::<f64>().ok().filter(|x| x.is_finite() && x.to_string() == text),
        };
        match texts.clone().map(number).collect::<Option<Vec<f64>>>() {
            Some(numbers) if numbers.iter().all(|x| x.is_nan() || x.fract() == 0.0) => {
                Column::numbers(numbers, Unit::Integer)
            }
            Some(numbers) => Column::numbers(numbers, Unit::Plain),
            None => Column::texts(texts),
        }
    }
}
