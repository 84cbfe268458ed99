use crate::support::{Folder, gives};

/// The text of each label, after checking that the figure is well-formed XML.
pub fn labels(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap_or_default().trim().into())
        .collect()
}

#[track_caller]
pub fn assert_labelled(figure: &str, expected: &[&str]) {
    let folder = Folder::new();
    folder.eval(&format!(r#"write_figure({{ {figure} }}, "f.svg")"#));
    let labels = labels(&folder.read("f.svg"));
    for label in expected {
        assert!(labels.iter().any(|found| found == label), "no {label:?} in {labels:?}");
    }
}

#[test]
fn axes_name_their_units() {
    assert_labelled(
        r#"plot(table(#{ day: date(["2024-01-01", "2024-07-01"]), wait: hours([1, 9]) }), #{ x: "day", y: "wait" })"#,
        &["day (UTC)", "Mar 2024", "wait (h)", "8"],
    );
    assert_labelled(
        "plot_survival(minutes([1, 2, 3, 5, 9, 9000]), #{ fits: #{ guess: exponential(600) }, title: \"Waits\" })",
        &["length (log scale)", "1 min", "1 h", "1 day", "100%", "guess", "Waits"],
    );
}

#[test]
fn no_data_can_hang_a_plot() {
    let folder = Folder::new();
    let code = r#"let inf = infinity(); let drawn = 0;
        let columns = [[], [0], [5, 5], [0, 0], [-1, -2], [inf, -inf], [0 / 0, 1], [1, inf], [1e-320, 1], [1e-320, 2e-320], [1e15, 1e15 + 0.125], [-1.7e308, 1.7e308]];
        for xs in columns {
            for unit in ["plain", "seconds", "date", "count"] {
                let t = table(#{ x: xs, y: xs, row: 0..xs.len() }, #{ units: #{ x: unit, y: unit } });
                for log in [false, true] {
                    for kind in ["line", "area", "points", "bars"] {
                        show(plot(t, #{ x: "x", y: "y", low: "x", high: "y", kind: kind, by: if kind == "bars" { "row" }, log_x: log, log_y: log }));
                        drawn += 1;
                    }
                }
            }
        }
        for xs in [[0], [0, 0], [5, 5, 5], [1e-320, 1e300]] {
            for log in [false, true] { show(plot_survival(xs, #{ fits: exponential(1), log_x: log, log_y: log })); drawn += 1 }
        }
        drawn"#;
    assert_eq!(folder.run(&["eval", "--quiet", "--out", "run", code]).ok().stdout, "392\n");
    for file in folder.list("run/figures") {
        let svg = folder.read(&format!("run/figures/{file}"));
        assert!(labels(&svg).len() >= 2 && !labels(&svg).iter().any(|label| label.contains("NaN")), "{file}");
    }
}

#[test]
fn plots_of_a_sample_take_awkward_ones() {
    let code = r#"let drawn = 0;
        for xs in [[1], [5, 5, 5], [0, 0, 1], [1e-300, 1e90], durations([1, 2, 9], [false, true, true])] {
            for log in [false, true] {
                let o = #{ fits: [exponential(1), pareto(0.1, 2), constant(5)], log_x: log, log_y: log };
                for p in [plot_cdf(xs, o), plot_hazard(xs, o), plot_histogram(xs, o), plot_pp(xs, o), plot_qq(xs, o), plot_mass_count(xs)] {
                    show(p);
                    drawn += 1;
                }
            }
        }
        drawn"#;
    assert_eq!(Folder::new().run(&["eval", "--quiet", "--out", "run", code]).ok().stdout, "60\n");
}

#[test]
fn binned_plots_allow_for_censoring() {
    // Three end in 26 units of time at risk. The Kaplan-Meier curve is 8/15 at 5 and 4/15 at 10.
    let xs = "durations([1, 4, 3, 8, 10], [false, false, true, false, true])";
    gives!(&format!("plot_hazard({xs}, #{{ bins: 2 }})"), { "series": [{ "points": [{ "x": 0, "y": 3.0 / 26.0 }, { "x": 10 }] }] });
    gives!(&format!("plot_histogram({xs}, #{{ bins: 2 }})"), { "series": [{ "points": [{ "x": 2.5, "y": 7.0 / 15.0 }, { "x": 7.5, "y": 4.0 / 15.0 }] }] });
    gives!("plot_qq([1, 2], #{ fits: uniform(0, 8) })", { "series": [{}, { "points": [{ "x": 2, "y": 1 }, { "x": 6, "y": 2 }] }] });
}

#[test]
fn points_that_a_log_axis_cannot_show_are_reported() {
    Folder::new().warns(
        r#"plot(table(#{ x: [0, 1, 2], y: [1, 2, 3] }), #{ x: "x", y: "y", log_x: true })"#,
        "leaves out 1 point of 3",
    );
}

#[test]
fn a_figure_does_not_grow_with_its_data() {
    let folder = Folder::new();
    folder.eval(r#"write_figure(plot_survival(weibull(0.5, 10).sample(300000)), "f.svg")"#);
    assert!(folder.read("f.svg").len() < 200_000);
}

#[test]
fn figures_export_as_png_and_pdf() {
    let folder = Folder::new();
    folder.eval(r#"let p = plot_survival([1, 2, 5]); write_figure(p, "f.png"); write_figure(p, "f.PDF")"#);
    assert!(std::fs::read(folder.path("f.png")).unwrap().starts_with(b"\x89PNG"));
    let pdf = String::from_utf8_lossy(&std::fs::read(folder.path("f.PDF")).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.contains("DejaVuSans"));
    folder.fails(r#"write_figure(plot_survival([1]), "f.gif")"#, &[".svg, .png or .pdf"]);
    assert_eq!(folder.list("."), ["f.PDF", "f.png"]);
}

/// The rows between the axes, without their labels.
fn drawn_in_text(code: &str) -> Vec<Vec<char>> {
    let text = Folder::new().run(&["eval", code]).ok().stdout;
    text.lines().filter_map(|line| Some(line.split_once(['┤', '│'])?.1.chars().collect())).collect()
}

#[test]
fn in_text_a_rising_line_goes_from_corner_to_corner_and_bars_keep_their_proportions() {
    let line = drawn_in_text(r#"plot(table(#{ x: [0, 1], y: [0, 1] }), #{ x: "x", y: "y" })"#);
    let starts: Vec<usize> = line.iter().filter_map(|row| row.iter().position(|&c| c != ' ')).collect();
    assert!(
        starts.is_sorted_by(|upper, lower| upper > lower) && starts[0] > 80 && starts.ends_with(&[0]),
        "{starts:?}"
    );

    let bars = drawn_in_text(r#"plot(table(#{ x: ["a", "b"], y: [5, 10] }), #{ x: "x", y: "y", kind: "bars" })"#);
    let height = |column: usize| bars.iter().filter(|row| row.get(column).is_some_and(|&c| c != ' ')).count();
    assert_eq!([height(24), height(70)], [7, 14]);
}

#[test]
fn in_text_a_timeline_shades_the_time_that_a_host_was_down() {
    let rows = drawn_in_text(
        r#"plot_timeline(trace([#{ host: "a", start: 0, end: 50 }, #{ host: "b", start: 75, end: 100 }], #{ layout: "outages" }))"#,
    );
    let at_tenths = |row: &Vec<char>| [1, 4, 6, 9].map(|tenths| row[row.len() * tenths / 10]);
    assert_eq!(rows.iter().map(at_tenths).collect::<Vec<_>>(), [['█', '█', '·', '·'], ['·', '·', '·', '█']]);
}
