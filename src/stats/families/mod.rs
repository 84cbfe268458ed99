//! The families of distributions, a file for each.

mod constant;
mod count;
mod coxian;
mod empirical;
mod exponential;
mod gamma;
mod gen_pareto;
mod hyper_exp;
mod inverse_gaussian;
mod loglogistic;
mod lognormal;
mod mixture;
mod mixture_of_one_family;
mod normal;
mod parameters;
mod pareto;
mod uniform;
mod weibull;

pub use parameters::Parameters;

use super::Distribution;
use super::fit::Fitter;
use crate::context::{Result, error, words};

/// A family's place among those that can be fitted picks its colour in plots, so a new one goes last.
pub static FAMILIES: &[Definition] = &[
    weibull::FAMILY,
    lognormal::FAMILY,
    gamma::FAMILY,
    hyper_exp::FAMILY,
    gen_pareto::FAMILY,
    exponential::FAMILY,
    inverse_gaussian::FAMILY,
    pareto::FAMILY,
    normal::FAMILY,
    uniform::FAMILY,
    constant::FAMILY,
    empirical::FAMILY,
    count::FAMILY,
    mixture::FAMILY,
    loglogistic::FAMILY,
    mixture_of_one_family::WEIBULL,
    mixture_of_one_family::LOGNORMAL,
    coxian::FAMILY,
];

/// All that the rest of availab knows of a family: its script function and help, how it is loaded, and how it is
/// fitted.
pub struct Definition {
    /// The names are those of the family and of its `params`.
    pub signature: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    pub build: fn(&dyn Parameters) -> Result<Distribution>,
    pub fitter: Option<Fitter>,
    /// The members that the common tests run on. The first is also the one that its fitter must recover.
    #[cfg(test)]
    pub cases: fn() -> Result<Vec<Distribution>>,
}

impl Definition {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

pub fn named(name: &str) -> Result<&'static Definition> {
    let found = FAMILIES.iter().find(|family| family.name() == name);
    found.ok_or_else(|| error!("there is no family `{}`", words::shorten(name)))
}

pub fn fitters() -> impl Iterator<Item = &'static Fitter> {
    FAMILIES.iter().filter_map(|family| family.fitter.as_ref())
}

pub fn fitter_named(name: &str) -> Result<&'static Fitter> {
    let found = fitters().find(|fitter| fitter.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| error!("{}", words::unknown("family", name, fitters().map(|fitter| fitter.name))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_has_the_same_names_in_its_signature_its_values_and_its_fitter() {
        for family in FAMILIES {
            assert!(family.fitter.as_ref().is_none_or(|fitter| fitter.name == family.name()), "{}", family.signature);
            for case in (family.cases)().unwrap() {
                let names: Vec<String> = case.params().names().map(String::from).collect();
                assert_eq!(format!("{}({})", case.name(), names.join(", ")), family.signature);
            }
        }
    }
}
