//! Newton's method for a log-likelihood whose parameters are unconstrained and of order one.

use nalgebra::{DMatrix, DVector};

use crate::context::{Result, bail, ensure, interrupt};

/// A function's value, gradient and Hessian at one point.
#[derive(Debug)]
pub struct Local {
    pub value: f64,
    pub gradient: DVector<f64>,
    pub hessian: DMatrix<f64>,
    /// Curvature below this may be nothing but rounding.
    noise: f64,
}

impl Local {
    pub fn exact(value: f64, gradient: DVector<f64>, hessian: DMatrix<f64>) -> Self {
        Self { value, gradient, hessian, noise: 1e-9 }
    }

    /// From the value, the two slopes, and the curvatures in the order 00, 01, 11.
    pub fn of_two([value, g0, g1, h00, h01, h11]: [f64; 6]) -> Self {
        Self::exact(value, DVector::from_row_slice(&[g0, g1]), DMatrix::from_row_slice(2, 2, &[h00, h01, h01, h11]))
    }

    /// By central differences.
    pub fn by_differences(point: &[f64], f: impl Fn(&[f64]) -> f64) -> Self {
        const H: f64 = 1e-4;
        let moved = |axes: &[usize], by: f64| {
            let mut moved = point.to_vec();
            axes.iter().for_each(|&axis| moved[axis] += by);
            f(&moved)
        };
        let (n, value) = (point.len(), f(point));
        let (mut gradient, mut hessian) = (DVector::zeros(n), DMatrix::zeros(n, n));
        for i in (0..n).take_while(|_| value.is_finite()) {
            let (ahead, behind) = (moved(&[i], H), moved(&[i], -H));
            gradient[i] = (ahead - behind) / (2.0 * H);
            hessian[(i, i)] = (ahead + behind - 2.0 * value) / (H * H);
            for j in 0..i {
                let along_diagonal = (moved(&[i, j], H) + moved(&[i, j], -H) - 2.0 * value) / (H * H);
                hessian[(i, j)] = (along_diagonal - hessian[(i, i)] - hessian[(j, j)]) / 2.0;
                hessian[(j, i)] = hessian[(i, j)];
            }
        }
        Self { value, gradient, hessian, noise: 4.0 * f64::EPSILON * value.abs().max(1.0) / (H * H) }
    }

    pub fn is_finite(&self) -> bool {
        self.value.is_finite() && self.gradient.iter().chain(&self.hessian).all(|x| x.is_finite())
    }

    /// The step towards the maximum and, where the function is concave, the inverse of its curvature.
    pub fn ascent(&self) -> (DVector<f64>, Option<DMatrix<f64>>) {
        if let Some(factors) = (-&self.hessian).cholesky() {
            return (factors.solve(&self.gradient), Some(factors.inverse()));
        }
        // Curvature of the wrong sign would lead to a saddle, so only its size is used.
        let mut eigen = self.hessian.clone().symmetric_eigen();
        let floor = (1e-10 * eigen.eigenvalues.amax()).max(1e-100);
        eigen.eigenvalues.apply(|curvature| *curvature = 1.0 / curvature.abs().max(floor));
        (eigen.recompose() * &self.gradient, None)
    }
}

#[derive(Debug)]
pub struct Peak {
    pub point: Vec<f64>,
    pub value: f64,
    /// The inverse of the observed information.
    pub covariance: DMatrix<f64>,
}

/// The highest point that a search reached.
#[derive(Debug)]
pub struct Reached {
    pub point: Vec<f64>,
    pub value: f64,
    /// Only at a peak.
    covariance: Option<DMatrix<f64>>,
}

impl Reached {
    pub fn peak(self) -> Result<Peak> {
        let Some(covariance) = self.covariance else {
            bail!(
                "no finite estimate was found: the likelihood keeps rising, or stays flat, towards the edge of \
                 the family"
            )
        };
        Ok(Peak { point: self.point, value: self.value, covariance })
    }

    pub fn is_peak(&self) -> bool {
        self.covariance.is_some()
    }
}

/// Returns only a point where the gradient vanishes and the function curves down in every direction.
pub fn maximise(start: &[f64], local: impl Fn(&[f64]) -> Local) -> Result<Peak> {
    ascend(start, &local)?.peak()
}

/// Climbs until it finds a peak, or gains nothing more.
pub fn ascend(start: &[f64], local: &dyn Fn(&[f64]) -> Local) -> Result<Reached> {
    const MOST_STEPS: usize = 200;
    const MOST_HALVINGS: usize = 40;
    const MOST_IDLE_STEPS: usize = 5;
    let mut idle_steps = 0;
    let mut point = DVector::from_row_slice(start);
    let mut here = local(start);
    ensure!(here.is_finite(), "the likelihood of these values underflows, so the search for its maximum cannot start");

    for _ in 0..MOST_STEPS {
        interrupt::check()?;
        let (mut step, covariance) = here.ascent();
        let gain = step.dot(&here.gradient) / 2.0;
        let reach = step.zip_map(&point, |step, x| step / (1.0 + x.abs())).amax();
        // On a slope that flattens towards infinity the gain vanishes too, but the steps do not.
        let is_curved = |covariance: &DMatrix<f64>| {
            covariance.diagonal().zip_map(&point, |variance, x| variance / (1.0 + x * x)).max() * here.noise < 1.0
        };
        if let Some(covariance) = covariance.filter(|covariance| gain < 1e-6 && reach < 1e-5 && is_curved(covariance)) {
            let point = (point + step).as_slice().to_vec();
            return Ok(Reached { point, value: here.value + gain, covariance: Some(covariance) });
        }
        idle_steps = if gain < 1e-9 { idle_steps + 1 } else { 0 };
        if idle_steps > MOST_IDLE_STEPS {
            break;
        }
        step /= reach.max(1.0);
        let rounding = 1e-13 * here.value.abs().max(1.0);
        let better = (0..MOST_HALVINGS).take_while(|_| !interrupt::requested()).find_map(|halvings| {
            let trial = &point + &step * 0.5_f64.powi(halvings as i32);
            let there = local(trial.as_slice());
            (there.is_finite() && there.value >= here.value - rounding).then_some((trial, there))
        });
        let Some(better) = better else { break };
        (point, here) = better;
    }
    interrupt::check()?;
    Ok(Reached { point: point.as_slice().to_vec(), value: here.value, covariance: None })
}
