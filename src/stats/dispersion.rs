//! How much more failures vary than independent ones would. They cluster in two ways at once: on hosts, as lemons and
//! repeat failures do, and in time, as bursts do.

/// A variance as a multiple of that of Poisson counts, and the degrees of freedom behind it.
#[derive(Debug, Clone, Copy)]
pub struct Dispersion {
    pub factor: f64,
    pub freedom: f64,
}

/// How hosts scatter about the rate that they share in each period.
#[derive(Debug, Clone, Copy)]
pub struct HostScatter {
    /// Of each host's total over the periods.
    pub totals: Dispersion,
    /// Of each host in each period.
    pub cells: f64,
}

impl HostScatter {
    /// What a host's dependence from one period to the next adds to the dispersion.
    pub fn persistence(self) -> f64 {
        (self.totals.factor - self.cells).max(0.0)
    }
}

impl Dispersion {
    pub const POISSON: Self = Self { factor: 1.0, freedom: f64::INFINITY };

    /// From the dispersion over periods, that of two-way clustering (Cameron, Gelbach and Miller, 2011): periods
    /// plus hosts, less the cells that both count. It is never below either alone, or below Poisson's.
    pub fn and_over_hosts(self, hosts: Option<HostScatter>) -> Self {
        let Some(hosts) = hosts else { return Self { factor: self.factor.max(1.0), ..self } };
        Self {
            factor: (self.factor + hosts.persistence()).max(hosts.totals.factor).max(1.0),
            freedom: self.freedom.min(hosts.totals.freedom),
        }
    }
}
