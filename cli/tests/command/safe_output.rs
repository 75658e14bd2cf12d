//! Text from input stays text, secrets stay out, and output harms nothing.

use std::process::Stdio;

use crate::harness::Folder;

const HOSTILE: &str = "url,status\n=1+1,200\n\u{1b}[2J\u{9b}x\u{202e},200\n</script><b>,200\n\
    https://name:hunter2@a.example/@me,503\nname:hunter2@a.example/,200\nhttps://name:hunter2@a.example:port/,200\n\
    https://name:hunter2/x@a.example/,200\nhttps://name:x#hunter2@a.example/,200\n";

#[test]
fn no_format_passes_on_controls_formulas_markup_or_passwords() {
    let folder = Folder::with(&[("export", &HOSTILE)]);
    let [text, json, csv] = ["text", "json", "csv"]
        .map(|format| folder.run(&format!("audit export --html r.html --format {format}")).out);
    let html = folder.read("r.html");
    for output in [&text, &json, &csv, &html] {
        assert!(
            !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !output.contains("hunter2"),
            "{output}"
        );
        assert!(output.contains("https://***@a.example/@me"));
    }
    assert!(csv.contains(",'=1+1,") && !html.contains("<b>"));
}

#[test]
fn a_report_does_not_overwrite_an_input() {
    let folder = Folder::with(&[("a.csv", &HOSTILE), ("b.csv", &HOSTILE)]);
    folder.assert_refuses("audit --html a.csv b.csv", "would overwrite");
    assert_eq!(folder.read("a.csv"), HOSTILE);
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let folder =
        Folder::with(&[("export", &format!("url,status\n{}", "https://a.example/,200\n".repeat(5000)))]);
    for format in ["csv", "json"] {
        let mut command = folder.command(&format!("audit export --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn a_file_past_its_limit_is_refused() {
    Folder::with(&[("huge", &vec![b'#'; 33 << 20])]).assert_refuses("robots lint huge", "limit of 32 MiB");
}
