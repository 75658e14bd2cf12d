//! Results for a terminal.

use std::io::{self, Write};

use crawlrules_core::Verdict;
use crawlrules_site::{Priority, Summary};
use indicatif::HumanCount;

const WIDTH: usize = 100;
const EXAMPLES: usize = 4;
const INDENT: &str = "         ";

fn wrapped(text: &str, first_indent: &str) -> Vec<String> {
    let indent = " ".repeat(first_indent.len());
    let options = textwrap::Options::new(WIDTH).initial_indent(first_indent).subsequent_indent(&indent);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

/// Writes a summary as the command shows it.
pub fn write_summary(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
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

/// A verdict's fields, each with its meaning.
pub fn explained(verdict: &Verdict) -> Vec<String> {
    fn defined(name: &str, meaning: &str) -> Option<String> {
        Some(format!("{name}: {meaning}"))
    }
    let fields = [
        ("outcome", defined(verdict.outcome().name(), verdict.outcome().meaning())),
        ("failure", verdict.failure().and_then(|failure| defined(failure.name(), failure.meaning()))),
        ("index", defined(verdict.index().name(), verdict.index().meaning())),
        ("crawl_rate", defined(verdict.crawl_rate().name(), verdict.crawl_rate().meaning())),
        ("canonical", defined(verdict.canonical().name(), verdict.canonical().meaning())),
        ("label", verdict.label().map(Into::into)),
        ("rule", Some(verdict.rule().to_string())),
        ("basis", defined(verdict.basis().name(), verdict.basis().meaning())),
        ("source", Some(verdict.rule().source().into())),
    ];
    let mut lines = wrapped(verdict.explanation(), "");
    lines.push(String::new());
    lines.extend(fields.into_iter().filter_map(|(name, value)| Some(format!("{name:<11} {}", value?))));
    lines
}
