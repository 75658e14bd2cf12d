//! The summary for a terminal.

use std::io::{self, Write};

use indicatif::HumanCount;

use super::{Priority, Summary};

const WIDTH: usize = 100;
const EXAMPLES: usize = 4;
const INDENT: &str = "         ";

pub fn wrapped(text: &str, first_indent: &str) -> Vec<String> {
    let indent = " ".repeat(first_indent.len());
    let options = textwrap::Options::new(WIDTH).initial_indent(first_indent).subsequent_indent(&indent);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

pub fn write(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let title = Some(&summary.title).filter(|title| !title.is_empty());
    for line in summary.listing.iter().chain(title).chain(&summary.facts) {
        writeln!(out, "{}", &**line)?;
    }
    for finding in &summary.findings {
        let priority = <&str>::from(finding.priority).to_uppercase();
        writeln!(out, "\n{priority:<8} {}: {}", finding.title, finding.amount)?;
        if finding.priority == Priority::Ok {
            continue;
        }
        writeln!(out, "{}", wrapped(finding.advice, INDENT).join("\n"))?;
        for example in finding.examples.iter().take(EXAMPLES) {
            writeln!(out, "{INDENT}- {}", &**example)?;
        }
        if finding.count > EXAMPLES as u64 {
            writeln!(out, "{INDENT}  and {} more", HumanCount(finding.count - EXAMPLES as u64))?;
        }
    }
    if !summary.notes.is_empty() {
        writeln!(out, "\nWhat this cannot show")?;
    }
    summary.notes.iter().try_for_each(|note| writeln!(out, "{}", wrapped(note, "- ").join("\n")))
}
