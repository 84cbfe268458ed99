// Each public data set loads with one call, at the size that its makers give, and each trace survives a file.
let data = param("data", "", "The folder of the data sets");
let scratch = param("scratch", "", "A folder to write in");

fn expect(what, found, expected) {
    if found != expected { throw `${what}: ${found}, not ${expected}` }
}

let lanl = #{
    layout: "outages", host: ["System", "nodenumz"], start: "Prob Started", end: "Prob Fixed", bad_rows: "skip",
    cause: ["Facilities", "Hardware", "Human Error", "Network", "Undetermined", "Software"],
};
let traces = [
    ["grid5000", #{}, 1288],
    ["lanl-fta", #{}, 3577],
    ["lanl", lanl, 3576],
    ["skype", #{}, 2081],
    ["google", #{}, 12583],
    ["spot", #{}, 8],
    ["gpu-cluster", #{ layout: "faults", unit: "d", cause: "fault_type.Class", fleet: 400 }, 400],
];
let essence = |t| {
    let s = t.summary();
    [
        s.hosts, s.failures, s.up, s.down, s.unknown,
        sum(t.uptimes().censored), sum(t.downtimes().censored), t.causes.len(), t.attributes,
    ]
};
for known in traces {
    let t = quietly(|| read_trace(`${data}/${known[0]}`, known[1]));
    expect(`hosts of ${known[0]}`, t.hosts.len(), known[2]);
    // LANL names no nodes in system 17 and spells some causes in two ways. Some of Google's machines change platform.
    let true_warnings = switch known[0] { "lanl" => 2, "google" => 1, _ => 0 };
    expect(`warnings of ${known[0]}, ${t.reading.warnings}`, t.reading.warnings.len(), true_warnings);
    for name in ["t.parquet", "t.csv.zst"] {
        write_trace(t, `${scratch}/${name}`);
        let read_back = quietly(|| read_trace(`${scratch}/${name}`));
        expect(`${known[0]} through ${name}`, essence.call(read_back), essence.call(t));
    }
}

expect("jobs", read_jobs(`${data}/workload/NASA-iPSC-1993-3.1-cln.swf.gz`).len(), 18239);
expect("jobs", read_jobs(`${data}/workload/KTH-SP2-1996.swf.gz`).len(), 28489);
let titan = read_trace(`${data}/titan`);
expect("GPUs, and warnings of them", [titan.hosts.len(), titan.reading.warnings], [30207, []]);
expect("lifetimes", read_table(`${data}/titan/lifetimes.csv.gz`).len(), 30207);
let opendc = read_table(`${data}/opendc/github.parquet`);
expect("OpenDC's columns", opendc.columns(), ["failure_interval", "failure_duration", "failure_intensity"]);
expect("VMs", quietly(|| read_usage(`${data}/bitbrains`)).hosts.len(), 30);
expect("slices", read_usage(`${data}/planetlab`, #{ step: 300 }).hosts.len(), 142);
