//! The exit statuses of `report` and `compare`.

use serde_json::json;

use crate::support::tokenglass;

fn run_of(wait: u32) -> String {
    let round = |seq| json!({"seq": seq, "t_submit": 0, "t_callback": wait + seq, "ok": true});
    (0..30).map(|seq| format!("{}\n", round(seq))).collect()
}

#[test]
fn the_status_tells_a_failure_from_what_could_not_be_judged() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in
        [("quick", run_of(400)), ("slow", run_of(600)), ("cut", run_of(400) + "{\"se")]
    {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let p90 = "--budget=ttft.callback p90 < 500ms";
    let cases: [(&[&str], _, _, _); 11] = [
        (&["report", "quick", p90], 0, "is met: 427.0 ms", ""),
        (
            &["report", "quick", "slow", p90, "--json"],
            1,
            "missed",
            "slow: ttft.callback p90 < 500ms is missed",
        ),
        (&["report", "cut"], 1, "Warm: 29 rounds", "cut, line 31: the last line was cut off"),
        (&["report", "slow", p90, "--budget=ttft.callback p99 < 1s"], 2, "Warm", "needs 100"),
        (&["report", "quick", "--budget=ttft.visible p50 < 1s"], 2, "Warm", "no warm round has"),
        (&["report", "quick", "--budget=ttft.visible p50 < 1"], 2, "", "800ms or 1.5s"),
        (&["report", "quick", "--html", "out.html"], 2, "", "--html > FILE"),
        (&["report", "absent"], 2, "", "cannot read absent"),
        (&["compare", "quick", "quick", "--fail-on-regression"], 0, "no clear change", ""),
        (&["compare", "quick", "slow"], 0, "worse", ""),
        (
            &["compare", "quick", "slow", "--fail-on-regression"],
            1,
            "worse",
            "ttft.callback is worse",
        ),
    ];
    for (arguments, status, printed, complaint) in cases {
        let output = tokenglass(&folder, arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {stderr}");
        assert!(
            stdout.contains(printed) && stderr.contains(complaint),
            "{arguments:?}: {stdout}{stderr}"
        );
    }
}
