//! One Prometheus node exporter: fetching its counters, and what two fetches say is free.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::TlsConfig;

use super::exposition::Sample;

#[derive(Debug, Clone)]
pub struct Target {
    /// The host and port, with the path if it is not the usual one, and never a password.
    pub name: String,
    url: String,
    /// The value of the header that carries the URL's user and password.
    authorization: Option<String>,
}

impl std::str::FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let has_scheme = text.contains("://");
        let uri: Uri = if has_scheme { text.parse() } else { format!("http://{text}").parse() }
            .map_err(|cause| format!("it is not a URL: {cause}"))?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err("the URL must start with http:// or https://".into());
        };
        let address = authority.as_str().rsplit('@').next().unwrap_or_default();
        if authority.host().is_empty() || (authority.port().is_none() && address != authority.host()) {
            return Err("the URL needs a host, and a port from 0 to 65535 if it has one".into());
        }
        let port = if has_scheme || authority.port().is_some() { "" } else { ":9100" };
        let path = if uri.path() == "/" { "/metrics" } else { uri.path() };
        let query = uri.query().map_or(String::new(), |query| format!("?{query}"));
        // A password with `@` or `/` can only be written encoded, and ureq would send it so.
        let authorization = authority.as_str().rsplit_once('@').map(|(user, _)| {
            let user = if user.contains(':') { user.into() } else { format!("{user}:") };
            format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&user))))
        });
        Ok(Self {
            authorization,
            name: format!("{address}{port}{}", if path == "/metrics" { "" } else { path }),
            url: format!("{scheme}://{address}{port}{path}{query}"),
        })
    }
}

/// It goes to the URLs given and nowhere else: through no proxy, and after no redirect.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but compiles in a tenth of the time of AWS-LC")]
pub fn agent(timeout: Duration) -> Agent {
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config =
        Agent::config_builder().timeout_global(Some(timeout)).proxy(None).max_redirects(0).max_idle_connections(0);
    let config = config.tls_config(tls.build()).http_status_as_error(false);
    config.user_agent(concat!("availab/", env!("CARGO_PKG_VERSION"))).build().into()
}

/// Why a probe was lost: a word for the file, and a sentence for the user.
#[derive(Debug, Clone, PartialEq)]
pub struct Loss {
    pub status: String,
    pub detail: String,
}

/// The status of a probe that this machine could not make, which says nothing of the node.
pub const NOT_PROBED: &str = "not probed";

/// Whether this machine ran out of open files or memory.
fn is_own_fault(cause: &std::io::Error) -> bool {
    // ENFILE and EMFILE, which have these numbers on every Unix.
    (cfg!(unix) && matches!(cause.raw_os_error(), Some(23 | 24))) || cause.kind() == std::io::ErrorKind::OutOfMemory
}

impl From<ureq::Error> for Loss {
    fn from(cause: ureq::Error) -> Self {
        match cause {
            ureq::Error::Timeout(_) => Self { status: "timeout".into(), detail: "it did not answer in time".into() },
            ureq::Error::Io(cause) => {
                let detail = cause.to_string().split(" (os error").next().unwrap_or_default().to_owned();
                Self { status: if is_own_fault(&cause) { NOT_PROBED } else { "unreachable" }.into(), detail }
            }
            other => Self { status: "unreachable".into(), detail: other.to_string() },
        }
    }
}

#[derive(Debug)]
pub struct Counters {
    pub taken: Instant,
    /// For each CPU, its seconds idle and in all modes.
    cpus: BTreeMap<String, [f64; 2]>,
    /// Bytes received and sent, by device.
    traffic: BTreeMap<String, f64>,
    pub free_memory: Option<f64>,
}

impl Target {
    pub fn fetch(&self, agent: &Agent) -> Result<Counters, Loss> {
        const LONGEST_REPLY: u64 = 32 << 20;
        let mut request = agent.get(&self.url).header("Accept", "text/plain;version=0.0.4");
        if let Some(authorization) = &self.authorization {
            request = request.header("Authorization", authorization);
        }
        let mut reply = request.call()?;
        if reply.status() != 200 {
            return Err(Loss {
                status: format!("http {}", reply.status().as_u16()),
                detail: format!("it answered {}", reply.status()),
            });
        }
        let taken = Instant::now();
        let text = reply.body_mut().with_config().limit(LONGEST_REPLY).lossy_utf8(true).read_to_string()?;
        Counters::parse(&text, taken).ok_or_else(|| Loss {
            status: "no metrics".into(),
            detail: "its reply has no node_cpu_seconds_total, so it is not a node exporter's".into(),
        })
    }
}

/// Their traffic never leaves the node, or is counted again on a real device.
fn is_virtual(device: &str, has_made_up_address: bool) -> bool {
    const BRIDGES: &str = "br virbr vmbr lxdbr incusbr xenbr fwbr qbr docker podman ovs cni weave vmnet vboxnet";
    const STACKED: &str = "bond team lagg vlan macvlan macvtap ipvlan ifb dummy kube nodelocaldns";
    const GUESTS: &str = "veth vnet vif tap lxc cali eni fwpr fwln qvb qvo epair";
    const TUNNELS: &str = "tun utun wg vxlan genev gre erspan sit ip6 ip_vti flannel cilium tailscale zt";
    let mut prefixes = [BRIDGES, STACKED, GUESTS, TUNNELS].into_iter().flat_map(str::split_whitespace);
    // In a container or a virtual machine, the only way out has a made-up address too.
    let is_named_like_hardware = ["eth", "en", "ib", "wl"].iter().any(|prefix| device.starts_with(prefix));
    ["lo", "lo0"].contains(&device)
        || device.contains('.')
        || prefixes.any(|prefix| device.starts_with(prefix))
        || (has_made_up_address && !is_named_like_hardware)
}

impl Counters {
    fn parse(text: &str, taken: Instant) -> Option<Self> {
        let is_wanted = |line: &&str| {
            ["node_cpu_seconds_total", "node_memory_MemAv", "node_network_"].iter().any(|name| line.starts_with(name))
        };
        let samples: Vec<Sample> = text.lines().filter(is_wanted).filter_map(Sample::parse).collect();
        let mut counters = Self { taken, cpus: BTreeMap::new(), traffic: BTreeMap::new(), free_memory: None };
        // Linux gives 1 for an address drawn at random, and 2 for one taken from another device.
        let has_made_up_address = |sample: &&Sample| {
            sample.metric == "node_network_address_assign_type" && [1.0, 2.0].contains(&sample.value)
        };
        let made_up: HashSet<&str> =
            samples.iter().filter(has_made_up_address).map(|sample| sample.label("device")).collect();
        for sample in &samples {
            let value @ 0.0..f64::INFINITY = sample.value else { continue };
            let label = |name| sample.label(name);
            match sample.metric {
                "node_cpu_seconds_total" => {
                    let [idle, all] = counters.cpus.entry(label("cpu").into()).or_default();
                    *idle += if ["idle", "iowait"].contains(&label("mode")) { value } else { 0.0 };
                    *all += value;
                }
                "node_memory_MemAvailable_bytes" => counters.free_memory = Some(value),
                "node_network_receive_bytes_total" | "node_network_transmit_bytes_total"
                    if !is_virtual(label("device"), made_up.contains(label("device"))) =>
                {
                    *counters.traffic.entry(label("device").into()).or_default() += value;
                }
                _ => {}
            }
        }
        (!counters.cpus.is_empty()).then_some(counters)
    }

    pub fn repeats(&self, earlier: &Self) -> bool {
        self.cpus == earlier.cpus
    }

    /// The cores that were idle since `earlier`; none if the node has restarted, which resets its counters.
    pub fn free_cores(&self, earlier: &Self) -> Option<f64> {
        let change =
            |(cpu, now): (&String, &[f64; 2])| earlier.cpus.get(cpu).map(|then| [now[0] - then[0], now[1] - then[1]]);
        let [idle, all] =
            self.cpus.iter().filter_map(change).fold([0.0; 2], |sum, one| [sum[0] + one[0], sum[1] + one[1]]);
        (all > 0.0).then(|| self.cpus.len() as f64 * (idle / all).clamp(0.0, 1.0))
    }

    /// Bytes a second since `earlier`, in both directions.
    pub fn network_use(&self, earlier: &Self) -> Option<f64> {
        let change = |(device, now): (&String, &f64)| earlier.traffic.get(device).map(|then| now - then);
        let changes: Vec<f64> = self.traffic.iter().filter_map(change).collect();
        let is_known = !changes.is_empty() && changes.iter().all(|&bytes| bytes >= 0.0);
        is_known.then(|| changes.iter().sum::<f64>() / (self.taken - earlier.taken).as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_decoded() {
        // As `printf 'me:p@ss/w:rd' | base64` gives it.
        let target: Target = "http://me:p%40ss%2Fw:rd@n1".parse().unwrap();
        assert_eq!(target.authorization.unwrap(), "Basic bWU6cEBzcy93OnJk");
    }

    #[test]
    fn traffic_counts_only_on_the_devices_that_carry_it_out() {
        let real = ["eth0", "enp3s0f1", "ib0", "mgmt0", "vtnet0"];
        let others = ["vlan100", "vmbr0", "lxdbr0", "vnet0", "podman0", "ovs-system", "eth0.7", "lo", "storage"];
        let mut text = String::from("node_cpu_seconds_total{cpu=\"0\",mode=\"idle\"} 1\n");
        for device in real.iter().chain(&others) {
            let origin = if ["storage", "eth0"].contains(device) { 2 } else { 0 };
            text += &format!("node_network_address_assign_type{{device=\"{device}\"}} {origin}\n");
            text += &format!("node_network_receive_bytes_total{{device=\"{device}\"}} 5\n");
        }
        let counted = Counters::parse(&text, Instant::now()).unwrap().traffic;
        assert_eq!(HashSet::<&str>::from_iter(counted.keys().map(String::as_str)), real.into());
    }

    #[test]
    fn short_addresses_are_completed_and_passwords_stay_out_of_names() {
        let read = |text: &str| text.parse::<Target>().map(|target| [target.name, target.url]);
        assert_eq!(read("n1").unwrap(), ["n1:9100", "http://n1:9100/metrics"]);
        assert_eq!(read("[::1]:91").unwrap(), ["[::1]:91", "http://[::1]:91/metrics"]);
        assert_eq!(read("https://me:secret@n1/a/metrics?x=1").unwrap(), ["n1/a/metrics", "https://n1/a/metrics?x=1"]);
        assert!(["ftp://n1", "n1:99999", "two words", ""].iter().all(|text| read(text).is_err()));
    }
}
