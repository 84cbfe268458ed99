use std::ops::Deref;
use std::sync::Arc;

use super::Unit;
use crate::context::{Result, ensure};

/// Immutable numbers, cheap to clone. NaN marks a missing value.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vector {
    values: Arc<Vec<f64>>,
    /// What the numbers measure.
    pub unit: Unit,
}

impl Vector {
    /// Numbers that are shown in this unit.
    pub fn new(values: Vec<f64>, unit: Unit) -> Self {
        Self { values: Arc::new(values), unit }
    }

    pub(crate) fn with_unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// The result has no unit: hours are made by dividing seconds.
    pub(crate) fn map(&self, f: impl Fn(f64) -> f64) -> Self {
        self.iter().map(|&x| f(x)).collect()
    }

    pub(crate) fn pick(&self, indices: &[usize]) -> Self {
        Self::new(indices.iter().map(|&i| self[i]).collect(), self.unit)
    }
}

impl Deref for Vector {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.values
    }
}

impl From<Vec<f64>> for Vector {
    fn from(values: Vec<f64>) -> Self {
        Self::new(values, Unit::Plain)
    }
}

impl FromIterator<f64> for Vector {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

/// Immutable flags, as comparisons of vectors give.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mask(Arc<Vec<bool>>);

impl Mask {
    pub(crate) fn count(&self) -> usize {
        // Summed as bytes, many flags are added at once.
        self.chunks(255).map(|flags| usize::from(flags.iter().map(|&flag| u8::from(flag)).sum::<u8>())).sum()
    }

    /// The positions that this mask keeps of `length` values.
    pub(crate) fn indices_into(&self, length: usize) -> Result<Vec<usize>> {
        ensure!(self.len() == length, "a mask of {} flags cannot select from {length} values", self.len());
        // Each position is written, and kept if its flag is set, since a branch on that would often be mispredicted.
        let (mut kept, mut count) = (vec![0; self.count() + 1], 0);
        for (position, &flag) in self.iter().enumerate() {
            kept[count] = position;
            count += usize::from(flag);
        }
        kept.pop();
        Ok(kept)
    }

    pub(crate) fn to_vector(&self) -> Vector {
        self.iter().map(|&flag| f64::from(flag)).collect()
    }
}

impl Deref for Mask {
    type Target = [bool];

    #[inline]
    fn deref(&self) -> &[bool] {
        &self.0
    }
}

impl FromIterator<bool> for Mask {
    fn from_iter<I: IntoIterator<Item = bool>>(flags: I) -> Self {
        Self(Arc::new(flags.into_iter().collect()))
    }
}
