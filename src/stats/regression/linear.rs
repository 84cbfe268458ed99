//! Ordinary least squares, by the QR decomposition of the centred terms.

use nalgebra::{DMatrix, DVector};

use super::design::{Design, Formula};
use crate::context::{Result, bail, ensure, error, interrupt, warn, words};
use crate::data::{Record, Table, Unit, Value, Vector};
use crate::stats::describe;
use crate::stats::hypothesis::{student_critical, student_p_value};

/// A term is collinear if those before it leave less than this share of its spread, as in R's `lm`.
const COLLINEAR: f64 = 1e-7;

pub fn linear_model(table: &Table, formula: &Formula, level: f64) -> Result<Record> {
    let design = formula.design(table)?;
    let (n, p) = (design.response.len(), design.terms.len() + 1);
    ensure!(n > p, TooLittleData, "{} need more rows than {n}", words::count(p, "coefficient"));
    // Centring keeps the digits of a term such as a date, whose mean dwarfs its spread.
    let means: Vec<f64> = design.terms.iter().map(|(_, values)| describe::mean(values)).collect();
    let x = DMatrix::from_fn(n, p, |row, j| if j == 0 { 1.0 } else { design.terms[j - 1].1[row] - means[j - 1] });
    let qr = x.clone().qr();
    interrupt::check()?;
    let r = qr.r();
    for (j, (name, values)) in design.terms.iter().enumerate() {
        if describe::min(values) == describe::max(values) {
            bail!(TooLittleData, "`{name}` has one value in all rows, so it has no effect to estimate");
        }
        ensure!(
            r[(j + 1, j + 1)].abs() > COLLINEAR * x.column(j + 1).norm(),
            "`{name}` is collinear with the terms before it, so their effects cannot be told apart; leave one out"
        );
    }
    let r_inverse = r.solve_upper_triangular(&DMatrix::identity(p, p));
    let r_inverse = r_inverse.ok_or_else(|| error!("the terms are collinear"))?;
    let mut rotated = DVector::from_row_slice(&design.response);
    qr.q_tr_mul(&mut rotated);
    let centred = &r_inverse * DVector::from_row_slice(&rotated.as_slice()[..p]);
    let residuals = DVector::from_row_slice(&design.response) - &x * &centred;
    let variance = residuals.norm_squared() / (n - p) as f64;

    // The first row takes the intercept back to where every term is zero.
    let uncentre = DMatrix::from_fn(p, p, |i, j| if i == 0 && j > 0 { -means[j - 1] } else { f64::from(i == j) });
    let coefficients = &uncentre * centred;
    let root = &uncentre * &r_inverse;
    let (errors, freedom) = match &design.clusters {
        None => ((0..p).map(|i| (variance * root.row(i).norm_squared()).sqrt()).collect(), n - p),
        Some(clusters) => (jackknife(&(x * r_inverse), &residuals, &root, &clusters.groups())?, clusters.count() - 1),
    };

    let critical = student_critical(level, freedom as f64)?;
    let names = ["intercept"].into_iter().chain(design.terms.iter().map(|(name, _)| name.as_str()));
    let lacking: Vec<&str> = names.clone().zip(&errors).filter(|(_, se)| se.is_nan()).map(|(name, _)| name).collect();
    if !lacking.is_empty() {
        warn(format!("there is no standard error for {}, which one cluster alone determines", words::list(lacking)));
    }
    let row = |((term, &coef), &se): ((&str, &f64), &f64)| {
        let p_value = if se > 0.0 { student_p_value(coef / se, freedom as f64)? } else { f64::NAN };
        let row = Record::new().with("term", term).with("coef", coef).with("se", se);
        Ok(row.with("low", coef - critical * se).with("high", coef + critical * se).with("p_value", p_value))
    };
    let rows = names.zip(coefficients.iter()).zip(&errors).map(row).collect::<Result<Vec<_>>>()?;
    let total = describe::variance(&design.response) * (n - 1) as f64;
    Ok(Record::new()
        .with("coefficients", Table::from_rows(&rows))
        .with("r_squared", Value::measured(1.0 - residuals.norm_squared() / total, Unit::Plain))
        .with("sigma", variance.sqrt())
        .with("n", Value::count(n))
        .with("df", Value::count(freedom))
        .with("fitted", by_row(&design, table.len(), |i| design.response[i] - residuals[i]))
        .with("residuals", by_row(&design, table.len(), |i| residuals[i])))
}

/// The cluster jackknife (CR3): how far the coefficients move when each cluster is left out. The usual sandwich is too
/// narrow where clusters differ in size (MacKinnon, Nielsen and Webb, 2023). `basis` is orthonormal, and `root` takes a
/// move in it to one of the coefficients. A coefficient that one cluster alone determines has no standard error.
fn jackknife(
    basis: &DMatrix<f64>,
    residuals: &DVector<f64>,
    root: &DMatrix<f64>,
    clusters: &[Vec<usize>],
) -> Result<Vec<f64>> {
    const NOTHING: f64 = 1e-8;
    let (p, count) = (basis.ncols(), clusters.len() as f64);
    ensure!(count > 1.0, TooLittleData, "`cluster` has one value in all rows; it takes at least two clusters");
    let mut squares = vec![0.0; p];
    for rows in clusters {
        interrupt::check()?;
        let over_rows = |term: &dyn Fn(usize) -> f64| rows.iter().map(|&row| term(row)).sum::<f64>();
        let score = DVector::from_fn(p, |j, _| over_rows(&|row| basis[(row, j)] * residuals[row]));
        let left =
            DMatrix::from_fn(p, p, |i, j| f64::from(i == j) - over_rows(&|row| basis[(row, i)] * basis[(row, j)]));
        // A cluster with little leverage cannot determine anything alone.
        let factors = (left.trace() > p as f64 - 0.5).then(|| left.clone().cholesky()).flatten();
        let moved = factors.map_or_else(
            || {
                let mut eigen = left.symmetric_eigen();
                for lost in (0..p).filter(|&axis| eigen.eigenvalues[axis] < NOTHING) {
                    let direction = eigen.eigenvectors.column(lost).transpose();
                    let depends = |&j: &usize| root.row(j).dot(&direction).abs() > 1e-6 * root.row(j).norm();
                    (0..p).filter(depends).for_each(|j| squares[j] = f64::NAN);
                }
                eigen.eigenvalues.apply(|share| *share = if *share < NOTHING { 0.0 } else { 1.0 / *share });
                eigen.recompose() * &score
            },
            |factors| factors.solve(&score),
        );
        squares.iter_mut().zip((root * moved).iter()).for_each(|(total, shift)| *total += shift * shift);
    }
    Ok(squares.into_iter().map(|total| (total * (count - 1.0) / count).sqrt()).collect())
}

/// A value for each row of the table, missing for those that were left out.
fn by_row(design: &Design, rows: usize, value: impl Fn(usize) -> f64) -> Vector {
    let mut values = vec![f64::NAN; rows];
    design.rows.iter().enumerate().for_each(|(index, &row)| values[row] = value(index));
    values.into()
}
