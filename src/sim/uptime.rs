/// A node's present or next uptime.
#[derive(Debug, Clone, Copy)]
pub struct Uptime {
    pub from: f64,
    pub until: f64,
}
