//! The robust variance of a curve at every step, in one pass.
//!
//! A cluster's influence on such a curve is a combination of a few sums of its own. The factors of the combination
//! change at each step, but are the same for all clusters, and the sums change only when the cluster's rows do.

#[derive(Debug)]
pub struct ClusterSums {
    width: usize,
    sums: Vec<f64>,
    /// The products of each two sums, added over the clusters.
    products: Vec<f64>,
}

impl ClusterSums {
    pub fn new(clusters: usize, width: usize) -> Self {
        Self { width, sums: vec![0.0; clusters * width], products: vec![0.0; width * width] }
    }

    pub fn add(&mut self, cluster: usize, place: usize, amount: f64) {
        let own = &mut self.sums[cluster * self.width..][..self.width];
        for (other, sum) in own.iter().enumerate() {
            self.products[place * self.width + other] += amount * sum;
            self.products[other * self.width + place] += amount * sum;
        }
        self.products[place * self.width + place] += amount * amount;
        own[place] += amount;
    }

    /// The total over the clusters of the square of this combination of their sums.
    pub fn squares(&self, factors: &[f64]) -> f64 {
        let of_row = |row: &[f64]| row.iter().zip(factors).map(|(product, factor)| product * factor).sum::<f64>();
        self.products.chunks(self.width).zip(factors).map(|(row, factor)| factor * of_row(row)).sum::<f64>().max(0.0)
    }
}
