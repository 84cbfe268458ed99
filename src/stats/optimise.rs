//! The minimum and the root of a function that a user wrote, which has no derivatives and may fail.

use std::cell::RefCell;

use basin::{BrentRoot, CostFunction, Executor, NelderMead, RootError, SimplexProgress};
use nalgebra::DMatrix;

use crate::context::{Error, Result, bail, ensure, error, interrupt};
use crate::data::readable;

pub type Objective<'a> = &'a mut dyn FnMut(&[f64]) -> Result<f64>;

/// Either end may be infinite.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    /// The search runs over all numbers, which this folds into the range. A minimum on a bound is then as smooth as
    /// any other. The bound itself is never tried, since a scale of exactly 0 is often an error.
    fn folded(self, free: f64) -> f64 {
        let x = match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => self.low + (self.high - self.low) * free.sin().powi(2),
            (true, false) => self.low + free * free,
            (false, true) => self.high - free * free,
            (false, false) => return free,
        };
        x.max(self.low.next_up()).min(self.high.next_down())
    }

    fn unfolded(self, x: f64) -> f64 {
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => ((x - self.low) / (self.high - self.low)).sqrt().asin(),
            (true, false) => (x - self.low).sqrt(),
            (false, true) => (self.high - x).sqrt(),
            (false, false) => x,
        }
    }

    fn room_around(self, x: f64) -> f64 {
        (x - self.low).min(self.high - x)
    }
}

#[derive(Debug)]
pub struct Minimum {
    pub at: Vec<f64>,
    pub value: f64,
    pub converged: bool,
}

/// Beyond this a parameter has run away, and its square would soon overflow.
const LARGEST: f64 = 1e150;

/// One run of the simplex, in steps of `scales` from `origin`, so that parameters of any size move alike.
struct Run<'a, 'f> {
    f: RefCell<&'a mut Objective<'f>>,
    bounds: &'a [Bounds],
    origin: &'a [f64],
    scales: &'a [f64],
}

impl Run<'_, '_> {
    fn free(&self, steps: &[f64]) -> Vec<f64> {
        steps.iter().zip(self.origin).zip(self.scales).map(|((step, origin), scale)| origin + step * scale).collect()
    }
}

impl CostFunction for &Run<'_, '_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Error;

    fn cost(&self, steps: &Vec<f64>) -> Result<f64> {
        value_at(*self.f.borrow_mut(), &folded(&self.free(steps), self.bounds))
    }
}

fn folded(free: &[f64], bounds: &[Bounds]) -> Vec<f64> {
    free.iter().zip(bounds).map(|(&free, bounds)| bounds.folded(free)).collect()
}

/// A point where the function has no value is worse than any other.
fn value_at(f: &mut Objective, point: &[f64]) -> Result<f64> {
    interrupt::check()?;
    let value = if point.iter().all(|x| x.abs() <= LARGEST) { f(point)? } else { f64::NAN };
    ensure!(value != f64::NEG_INFINITY, NoFiniteFit, "the function reaches minus infinity, so it has no minimum");
    Ok(if value.is_nan() { f64::INFINITY } else { value })
}

/// The simplex method of Nelder and Mead. A simplex can collapse short of the minimum, so the search starts afresh
/// from each result until that changes nothing.
pub fn minimise(mut f: Objective, start: &[f64], bounds: &[Bounds], most_steps: u64) -> Result<Minimum> {
    let mut origin: Vec<f64> = start.iter().zip(bounds).map(|(&x, bounds)| bounds.unfolded(x)).collect();
    let mut value = value_at(&mut f, &folded(&origin, bounds))?;
    ensure!(value.is_finite(), "the function has no finite value at `start`, so the search cannot begin there");
    let first_scales: Vec<f64> = origin.iter().map(|&x| if x == 0.0 { 0.1 } else { 0.1 * x.abs() }).collect();

    let (n, mut steps_left, mut converged) = (start.len(), most_steps, false);
    while steps_left > 0 && !converged {
        let scale = |(x, first): (&f64, &f64)| (0.1 * x.abs()).max(1e-3 * first);
        let scales: Vec<f64> = origin.iter().zip(&first_scales).map(scale).collect();
        let run = Run { f: RefCell::new(&mut f), bounds, origin: &origin, scales: &scales };
        let simplex = (0..=n).map(|vertex| (1..=n).map(|axis| f64::from(axis == vertex)).collect()).collect();
        // The adaptive coefficients shrink a simplex of one dimension to a point.
        let solver = if n > 2 { NelderMead::adaptive() } else { NelderMead::new() };
        let found = Executor::new(&run, solver, SimplexProgress::from_simplex(simplex)).max_iter(steps_left).run()?;

        let (reached, lower) = (run.free(found.param()), (&run).cost(found.param())?);
        let has_stayed = found.param().iter().all(|steps| steps.abs() < 1e-5) || value - lower <= 1e-13 * lower.abs();
        converged = has_stayed && found.iter() < steps_left;
        steps_left = steps_left.saturating_sub(found.iter().max(1));
        (origin, value) = (reached, lower);
    }
    let at = folded(&origin, bounds);
    Ok(Minimum { converged: converged && at.iter().all(|x| x.abs() < 1e-10 * LARGEST), at, value })
}

/// The standard errors at the minimum of a negative log-likelihood, from its curvature. A parameter on a bound, or
/// one that changes nothing, has none, and those of the others hold it fixed. All are missing if several parameters
/// cannot be told apart.
pub fn standard_errors(mut f: Objective, minimum: &Minimum, bounds: &[Bounds]) -> Result<Vec<f64>> {
    /// Of the curvature scaled to a diagonal of ones. Differences are not precise enough to see a smaller one.
    const LEAST_EIGENVALUE: f64 = 1e-6;
    let mut rise = |moves: &[(usize, f64)]| {
        let mut total = 0.0;
        for sign in [-1.0, 1.0] {
            let mut point = minimum.at.clone();
            moves.iter().for_each(|&(axis, by)| point[axis] += sign * by);
            total += value_at(&mut f, &point)? - minimum.value;
        }
        Ok(total)
    };
    let mut free: Vec<(usize, f64, f64)> = Vec::new();
    for (axis, &x) in minimum.at.iter().enumerate() {
        let found = step_for(x, bounds[axis].room_around(x), |step| rise(&[(axis, step)]))?;
        free.extend(found.map(|(step, rise)| (axis, step, rise)));
    }
    let mut curvature = DMatrix::identity(free.len(), free.len());
    for (i, &(first, first_step, first_rise)) in free.iter().enumerate() {
        for (j, &(second, second_step, second_rise)) in free[..i].iter().enumerate() {
            let mut along = |sign: f64| rise(&[(first, first_step), (second, sign * second_step)]);
            curvature[(i, j)] = (along(1.0)? - along(-1.0)?) / (4.0 * (first_rise * second_rise).sqrt());
            curvature[(j, i)] = curvature[(i, j)];
        }
    }

    let mut errors = vec![f64::NAN; minimum.at.len()];
    let inverse = curvature.cholesky().map(|factors| factors.inverse());
    if let Some(inverse) = inverse.filter(|inverse| inverse.iter().all(|x| x.abs() * LEAST_EIGENVALUE < 1.0)) {
        for (i, &(axis, step, rise)) in free.iter().enumerate() {
            errors[axis] = step * (inverse[(i, i)] / rise).sqrt();
        }
    }
    Ok(errors)
}

/// A step of about a hundredth of a standard error, whatever the parameter's unit, and the second difference over it.
fn step_for(x: f64, room: f64, mut rise: impl FnMut(f64) -> Result<f64>) -> Result<Option<(f64, f64)>> {
    const WANTED: f64 = 1e-4;
    let mut step = (1e-4 * x.abs().max(1e-8)).min(room / 2.0);
    for _ in 0..40 {
        if step >= room || step <= 0.0 {
            break;
        }
        let found = rise(step)?;
        if (WANTED / 4.0..4.0 * WANTED).contains(&found) {
            return Ok(Some((step, found)));
        }
        step *= (WANTED / found.max(0.0)).sqrt().clamp(0.1, 10.0);
    }
    Ok(None)
}

/// Brent's method, to the precision of a float.
pub fn root(f: &mut dyn FnMut(f64) -> Result<f64>, low: f64, high: f64) -> Result<f64> {
    let search = BrentRoot::new(low, high)
        .with_absolute_position_tolerance(f64::MIN_POSITIVE.max(1e-30 * (high - low).min(1.0)))
        .with_relative_position_tolerance(4.0 * f64::EPSILON)
        .with_max_iter(5000);
    match search.solve(|x| interrupt::check().and_then(|()| f(x))) {
        Ok(found) if found.converged() => Ok(found.root()),
        Ok(_) => bail!("the search did not settle on a root"),
        Err(RootError::Evaluation(fault)) => Err(fault),
        Err(RootError::NotBracketed { f_lower, f_upper, .. }) => bail!(
            "the function must change its sign between `low` and `high`, but it is {} and {} there",
            readable::number(f_lower),
            readable::number(f_upper)
        ),
        Err(RootError::NonFiniteValue { x, .. }) => bail!("the function has no finite value at {}", readable::exact(x)),
        Err(_) => Err(error!("`low` must lie below `high`")),
    }
}
