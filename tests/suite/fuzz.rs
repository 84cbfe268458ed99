//! Damaged files of every format that this project parses itself. `AVAILAB_FUZZ_ROUNDS` sets how long the search runs.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::support::{Folder, gzip};

const FILES_PER_ROUND: usize = 60;

/// What parsers trip over.
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", "\"", ",", ";", "\t", "\n", "\r\n", " ", "#", "-", "+", ".", ":", "/", "|", "%", "e", "T", "Z", "P", "é", "µ",
    "\0", "\u{1}", "\u{a0}", "\u{200b}", "\u{feff}", "0", "-1", "9", "24", "60", "9999", "1e308", "-1e308", "1e-320",
    "1e15", "inf", "NaN", "NULL", "9223372036854775807", "99999999999999999999", "9999-12-31", "0001-01-01", "up",
    "down", "[]", "{}", "null", "&#0;",
];

fn rounds() -> std::ops::Range<u64> {
    0..std::env::var("AVAILAB_FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

fn damaged(text: &str, draws: &mut ChaCha8Rng) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..draws.random_range(1..4) {
        let at = draws.random_range(0..=text.len());
        let around = |belongs: fn(&char) -> bool| {
            at - text[..at].iter().rev().take_while(|c| belongs(c)).count()
                ..at + text[at..].iter().take_while(|c| belongs(c)).count()
        };
        let (word, line) = (around(|c| c.is_alphanumeric() || *c == '.'), around(|c| *c != '\n'));
        let scrap = SCRAPS.choose(draws).unwrap().chars().collect();
        let (old, new) = match draws.random_range(0..10) {
            0..5 => (word, scrap),
            5..8 => (at..text.len().min(at + draws.random_range(0..3)), scrap),
            8 => (line.end..line.end, [&['\n'], &text[line]].concat()),
            _ => (line, Vec::new()),
        };
        text.splice(old, new);
    }
    String::from_iter(text)
}

/// Each damaged copy is refused, or else gives something for which `check` holds of `it`. A panic ends the script.
fn fuzz(name: &str, sample: &str, read: &str, check: &str) {
    let code = format!(
        r#"for index in 0..{FILES_PER_ROUND} {{
            let file = `${{index}}/{name}`;
            print(index);
            let it = ();
            try {{ it = quietly(|| {read}); }} catch (fault) {{ if index == 0 {{ throw fault; }} continue; }}
            if !{{ {check} }} {{ throw "the reading contradicts itself"; }}
        }}"#
    );
    for round in rounds() {
        let (folder, mut draws) = (Folder::new(), ChaCha8Rng::seed_from_u64(round));
        folder.write(&format!("0/{name}"), sample);
        for index in 1..FILES_PER_ROUND {
            folder.write(&format!("{index}/{name}"), damaged(sample, &mut draws));
        }
        let ran = folder.run(&["eval", "--threads", "1", &code]);
        let last = || folder.read(&format!("{}/{name}", ran.stdout.lines().last().unwrap()));
        assert_eq!(ran.status, Some(0), "round {round}, {read}\n{}\n{}", last(), ran.stderr);
    }
}

fn fuzz_trace(name: &str, options: &str, sample: &str) {
    let is_whole = "let s = it.summary();
        let host_time = s.hosts * (it.to - it.from);
        let rows = it.intervals().rows();
        rows.all(|row| it.from <= row.start && row.start <= row.end && row.end <= it.to)
            && abs(s.up + s.down + s.unknown - host_time) <= 1e-6 * host_time";
    fuzz(name, sample, &format!("read_trace(file, #{{ {options} }})"), is_whole);
}

#[test]
fn dates() {
    for [start, end] in [
        ["2024-03-13T10:00:00.25+05:30", "2024-12-31T24:00:00Z"],
        ["13/03/24 10:05 PM", "14/03/2024 1:00 AM"],
        ["Wed Mar 13 22:05:00 2024", "2024-04-02 21:20:00 +0000 UTC m=+0.1"],
        ["\"March 13, 2024\"", "20240402T212000"],
        ["1710324000", "1.7120928e9"],
    ] {
        let sample = format!("host,start,end\na,{start},{end}\nb,{start},\nb,{end},{end}\n");
        fuzz_trace("log.csv", r#"layout: "outages", timezone: "America/Santiago", unclosed: "close""#, &sample);
    }
}

#[test]
fn durations() {
    let lengths = ["1h 4m", "15 hrs, 38 mins", "26:00:30", "1-02:00:30", "1 day, 2:00:30", "P1DT2H30.5S", "1,5 h"];
    let rows: String = (1..).zip(lengths).map(|(day, length)| format!("a;2024-03-0{day};{length}\n")).collect();
    fuzz_trace("log.csv", r#"layout: "outages""#, &format!("host;start;duration\n{rows}"));
    fuzz_trace("life.csv", r#"unit: "h""#, "age,status,count\n100,failed,2\n250,suspended,30\n40.5,failed,1\n");
}

#[test]
fn layouts() {
    let states = "host,time,state\na,0,up\na,10,down\na,12,down\na,14,up\na,24,up\nb,5,up\nb,15,drain\nb,25,down\n";
    for layout in ["probes", "events"] {
        fuzz_trace("log.csv", &format!(r#"layout: "{layout}", unknown: "drain""#), states);
    }
    fuzz_trace("log.csv", r#"layout: "faults", down: "drain", unclosed: "4s""#, &states.replace("down", "drain"));
    fuzz_trace("log.csv", r#"layout: "failures""#, "host,time\na,5\nb,70\na,90\n");
    fuzz_trace("log.csv", "", "host,start,end,state\na,0,10,up\na,10,20,down\nb,5,,up\n");
    fuzz_trace("log.csv", r#"layout: "matrix""#, "time;a;b\n1,5;1;0\n3;up;\n4,5;0;1\n");
    fuzz_trace("log.jsonl", r#"layout: "outages", bad_rows: "skip""#, &"{\"start\": 1, \"end\": 20}\n".repeat(3));
}

#[test]
fn presets() {
    fuzz_trace("event_trace.tab", "", crate::files::EVENTS);
    fuzz_trace("peers.avt", "", "a 2 0 10 30 100\nb 0\nc 1 50 60\n");
    fuzz_trace("events.txt", "", crate::presets::SLURM);
    let google = "0,5,0,p=,0.5,0.25\n2000000,5,2,p=,1,0.25\n4500000,5,1,p=,1,0.25\n9000000,5,0,p=,0.5,0.25\n";
    fuzz_trace("events.csv", r#"layout: "google""#, google);
    fuzz_trace("spot.json", "", r#"{"metadata": {"gap_seconds": 10}, "data": [0, 2, 1, 0, 0, 4]}"#);
    fuzz_trace("a.txt", r#"layout: "simgrid", to: 100"#, "1 0\n2.5 1\nLOOPAFTER 3\n");
    let platform = r#"<platform version="4.1"><host id="a &amp; b"><prop id="rack" value="1"/></host></platform>"#;
    fuzz_trace("p.xml", "to: 100", platform);
    let series = r#"{"metric": {"__name__": "up", "instance": "a"}, "values": [[0, "1"], [15, "0"], [30, "1"]]}"#;
    fuzz_trace("up.json", "", &format!(r#"{{"data": {{"resultType": "matrix", "result": [{series}]}}}}"#));
    let job = "1 50 -1 10 4 -1 -1 8 -1 -1 1 3 1 -1 -1 -1 -1 -1\n";
    let can_be_replayed = "it.rows().all(|job| job.tasks >= 1 && job.runtime >= 0 && job.runtime < infinity())";
    fuzz("log.swf", &format!("; UnixStartTime: 1000000000\n{job}2{job}"), "read_jobs(file)", can_be_replayed);
}

#[test]
fn slurm_jobs() {
    let is_whole = "it.rows().all(|job| job.runtime >= 0 && job.tasks >= 1)
        && (!it.columns().contains(\"hosts\") || it.rows().all(|job| expand_hosts(job.hosts).len() == job.tasks))
        && sum(it.mttf_by_size().jobs) == it.len()";
    for delimiter in ["|", ","] {
        fuzz("sacct.txt", &crate::job_logs::SACCT.replace('|', delimiter), "read_jobs(file)", is_whole);
    }
}

#[test]
fn tables_usage_and_work() {
    let usage = "time,host,cpu\n0,a,3%\n15,a,12.5%\n30,a,\n0,b,7%\n15,b,9%\n";
    fuzz("use.csv", usage, "read_usage(file)", "it.step > 0 && it.samples().len() > 0");
    fuzz("use.csv", usage, "read_table(file)", "it.rows().len() == it.len()");
    let work = "task,time,operations\n1,10,100\n1,20,100\n2,60,40\n2,70,40\n2,380,40\n3,990,80\n";
    fuzz("work.csv", work, "read_work(file)", "all(it.operations().values >= 0)");
}

/// A log of several blocks, with the untidiness of real files and now and then some damage.
fn untidy_log(draws: &mut ChaCha8Rng) -> String {
    let separator = *[",", ";", "\t", " | "].choose(draws).unwrap();
    let newline = *["\n", "\r\n"].choose(draws).unwrap();
    let header = ["host", "start", "end", "state", "cause"].join(separator);
    let asides = ["", "  ", "# a remark", &header, &separator.repeat(4)];
    let rare_causes = ["\"disk\"", "\"two\nlines\"", "3.5\" disk", "dis\u{200b}k", "  disk ", "Stromstörung"];
    let faults = *[0.0, 0.0005].choose(draws).unwrap();
    let mut lines = vec![header.clone()];
    for index in 0..5000 {
        let (host, start) = (format!("node-{}", draws.random_range(0..20)), 1_700_000_000 + 100 * index);
        let end = if draws.random_bool(0.0004) { String::new() } else { (start + 150).to_string() };
        let cause = if draws.random_bool(0.0006) { rare_causes.choose(draws).unwrap() } else { "power" };
        let line =
            [host.as_str(), &start.to_string(), &end, ["up", "down"].choose(draws).unwrap(), cause].join(separator);
        lines.push(if draws.random_bool(faults) { damaged(&line, draws) } else { line });
        lines.extend(asides.choose(draws).filter(|_| draws.random_bool(0.002)).map(|aside| aside.to_string()));
    }
    lines.join(newline) + *["", newline].choose(draws).unwrap()
}

#[test]
fn the_parallel_and_the_ordered_reader_agree_on_results_warnings_and_errors() {
    // A file that takes no more than this on disk is read in order.
    const BLOCK: usize = 64 << 10;
    let mut readings = 0;
    for seed in rounds().flat_map(|round| 16 * round..16 * (round + 1)) {
        let (folder, mut draws) = (Folder::new(), ChaCha8Rng::seed_from_u64(seed));
        let text = untidy_log(&mut draws);
        let packed = gzip(text.as_bytes());
        assert!(packed.len() <= BLOCK && text.len() > 2 * BLOCK);
        folder.write("log.csv", text).write("log.csv.gz", packed);
        let options = ["", r#"bad_rows: "skip""#, r#"only: #{ state: "down" }"#, r#"attributes: "cause""#];
        let options = options.choose(&mut draws).unwrap();
        let [parallel, ordered] = ["log.csv", "log.csv.gz"].map(|file| {
            let code = format!(
                r#"let t = read_trace("{file}", #{{ {options} }});
                [t.intervals(), t.per_host(), t.from, t.to, t.reading.rows, t.reading.merged]"#
            );
            let ran = folder.run(&["eval", "--json", "--threads", "3", &code]);
            let messages = ran.stderr.split("\n -->").next().unwrap().replace(file, "FILE");
            assert!(!ran.stderr.contains("internal error"), "seed {seed}: {}", ran.stderr);
            (serde_json::from_str::<Value>(&ran.stdout).ok(), messages)
        });
        assert_eq!(parallel.1, ordered.1, "seed {seed}");
        assert!(parallel.0 == ordered.0, "seed {seed}");
        readings += usize::from(parallel.0.is_some());
    }
    assert!(readings >= 4);
}
