//! A stretch of a vector, so that a window of usage shares the values of the whole.

use std::ops::{Deref, Range};

use crate::data::Vector;

#[derive(Debug, Clone)]
pub struct Series {
    whole: Vector,
    part: Range<usize>,
}

impl Series {
    pub fn part(&self, part: Range<usize>) -> Self {
        Self { whole: self.whole.clone(), part: self.part.start + part.start..self.part.start + part.end }
    }
}

impl Deref for Series {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.whole[self.part.clone()]
    }
}

impl From<Vector> for Series {
    fn from(whole: Vector) -> Self {
        Self { part: 0..whole.len(), whole }
    }
}

impl FromIterator<f64> for Series {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Vector::from_iter(values).into()
    }
}
