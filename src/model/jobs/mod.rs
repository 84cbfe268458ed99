//! What a log of jobs says of the hosts that they ran on.

mod allocations;
mod by_size;
mod evidence;
mod failed;
mod killed;
mod links;
mod log;
mod mismatch;
mod suspects;

pub use by_size::mttf_by_size;
pub use links::link_outages;
pub use log::JobLog;
pub use suspects::suspect_hosts;
