//! `availab monitor`, against made-up exporters on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::support::{BINARY, Folder, assert_like};

/// Answers its n-th request with a status and a body, or with `None` keeps the connection open in silence.
fn exporter(answer: fn(u32) -> Option<(u32, String)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let mut waiting = Vec::new();
        for (n, mut stream) in (1..).zip(listener.incoming().flatten()) {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            match answer(n) {
                Some((status, body)) => {
                    drop(write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
                }
                None => waiting.push(stream),
            }
        }
    });
    address
}

/// Two cores, of which one is a quarter busy and the other wholly, and traffic on loopback alone.
fn metrics(n: u32) -> Option<(u32, String)> {
    let cpu = |cpu: u32, mode: &str, seconds: u32| {
        format!("node_cpu_seconds_total{{cpu=\"{cpu}\",mode=\"{mode}\"}} {}\n", seconds * n)
    };
    let lines = [
        "# TYPE node_cpu_seconds_total counter\n".into(),
        cpu(0, "idle", 2),
        cpu(0, "iowait", 1),
        cpu(0, "user", 1),
        cpu(1, "idle", 0),
        cpu(1, "system", 4),
        "node_memory_MemAvailable_bytes 2.5e+09\n".into(),
        format!(
            "node_network_receive_bytes_total{{device=\"lo\"}} {n}000\nnode_network_receive_bytes_total{{device=\"eth0\"}} 7\n"
        ),
    ];
    Some((200, lines.concat()))
}

#[test]
fn nodes_that_fail_are_lost_probes_and_cost_the_others_none() {
    let good = exporter(metrics);
    let rebooted = exporter(|n| metrics(if n < 3 { 100 + n } else { n }));
    let others =
        [exporter(|_| None), exporter(|_| Some((503, String::new()))), exporter(|_| Some((200, "<html>".into())))];
    let folder = Folder::new();
    let ran = folder
        .run(&[
            "monitor", "m.csv", &others[0], &others[1], &others[2], &good, &rebooted, "--every", "1s", "--for", "3s",
        ])
        .ok();
    assert!(ran.stdout.contains("3 rounds") && ran.stdout.contains("9 of 15 probes"), "{ran:?}");
    let code = format!(
        r#"let u = read_usage("m.csv"); [u.step, u.select("{good}").samples(), u.series("cpu", "{rebooted}")]"#
    );
    let sample = json!({"cpu": 0.75, "memory": 2.5e9, "network": 0});
    assert_like(&folder.eval(&code), &json!([1, [sample, sample, sample], [0.75, null, 0.75]]));
    let statuses = folder.eval(r#"read_table("m.csv").head(4).status"#);
    assert_eq!(statuses, json!(["timeout", "http 503", "no metrics", "ok"]));
}

/// The HTTP client would panic if it had not been given a back end for TLS.
#[test]
fn https_starts_with_a_tls_handshake() {
    const HANDSHAKE: u8 = 22;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let server =
        std::thread::spawn(move || BufReader::new(listener.accept().unwrap().0).fill_buf().unwrap().first().copied());
    let ran = Folder::new().run(&["monitor", "m.csv", &url, "--every", "1s", "--for", "1s"]);
    assert!(server.join().unwrap() == Some(HANDSHAKE) && !ran.stderr.contains("panicked"), "{ran:?}");
}

#[test]
fn a_killed_monitor_leaves_whole_rounds_and_a_restart_appends() {
    let (folder, node) = (Folder::new(), exporter(metrics));
    let mut first = Command::new(BINARY);
    first.args(["monitor", "m.csv", &node, "--every", "500ms", "--for", "2m"]).current_dir(folder.path(""));
    let mut first = first.stderr(Stdio::null()).spawn().unwrap();
    while std::fs::read_to_string(folder.path("m.csv")).unwrap_or_default().lines().count() < 3 {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    let again = ["monitor", "m.csv", &node, "--every", "500ms", "--for", "1s"];
    folder.run(&again).failed_with(1, &["another process"]);
    first.kill().unwrap();
    first.wait().unwrap();

    let before = folder.read("m.csv");
    assert!(before.ends_with(",ok\n"));
    folder.write("m.csv", format!("{before}2025-01-01T00:00:00Z,{node},0.7")).run(&again).ok();
    let after = folder.read("m.csv");
    assert!(after.starts_with(&before) && after.lines().count() == before.lines().count() + 2, "{after}");
    assert_like(
        &folder.eval(r#"read_usage("m.csv").summary()[0]"#),
        &json!({"resource": "cpu", "min": 0.75, "max": 0.75}),
    );
}

#[test]
fn a_row_cut_inside_its_last_cell_is_neither_read_nor_kept() {
    let (folder, node) = (Folder::new(), exporter(metrics));
    let whole =
        "time,host,cpu,memory,network,status\n2025-03-01T09:00:00Z,n1,1,8,12,ok\n2025-03-01T09:00:15Z,n1,2,8,12,ok\n";
    folder.write("m.csv", format!("{whole}2025-03-01T09:00:30Z,n1,3,8,12,o"));
    assert_like(&folder.eval(r#"read_usage("m.csv").series("cpu", "n1")"#), &json!([1, 2]));
    folder.run(&["monitor", "m.csv", &node, "--every", "500ms", "--for", "1s"]).ok();
    assert!(folder.read("m.csv").starts_with(whole) && !folder.read("m.csv").contains("09:00:30Z,n1"));
}

#[cfg(unix)]
#[test]
fn slow_nodes_beyond_the_limit_on_open_files_cost_a_healthy_one_no_probe() {
    let (folder, slow, good) = (Folder::new(), exporter(|_| None), exporter(metrics));
    let ran = Command::new("sh")
        .args(["-c", r#"ulimit -n 40 && exec "$@""#, "sh", BINARY, "monitor", "m.csv", "--every", "4s", "--for", "4s"])
        .args((0..44).map(|index| format!("http://{slow}/{index}")))
        .arg(&good)
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(ran.status.success(), "{ran:?}");
    let statuses = [vec!["timeout"; 44], vec!["ok"]].concat();
    assert_eq!(folder.eval(r#"read_table("m.csv").status"#), json!(statuses));
}

#[test]
fn other_files_and_wrong_arguments_are_refused() {
    let (folder, node) = (Folder::new(), exporter(metrics));
    folder
        .write("mine.csv", "host,start\na,1")
        .run(&["monitor", "mine.csv", &node])
        .failed_with(1, &["name another file"]);
    assert_eq!(folder.read("mine.csv"), "host,start\na,1");
    folder.run(&["monitor", "m.csv", &node, &format!("http://{node}/metrics")]).failed_with(1, &["named twice"]);
    folder.run(&["monitor", "m.csv", &node, "--every", "soon"]).failed_with(2, &["such as 15s"]);
    folder.run(&["monitor", &node, &node]).failed_with(2, &["comes first"]);
    folder.run(&["monitor", "m.csv"]).failed_with(2, &["URL"]);
}

#[test]
fn a_stored_file_opens() {
    let stored = "time,host,cpu,memory,network,status\n2025-03-01T09:00:00Z,n1:9100,3.25,8000000000,1200,ok\n2025-03-01T09:00:15Z,n1:9100,,,,timeout\n";
    assert_like(
        &Folder::new().write("m.csv", stored).eval(r#"read_usage("m.csv").samples()"#),
        &json!([{"host": "n1:9100", "time": 1740819600, "cpu": 3.25, "memory": 8e9, "network": 1200}, {"cpu": null}]),
    );
}
