//! The reference page of rules and names.

use crawlrules_core::bindings::{ENUMS, Named};
use crawlrules_core::{Outcome, Rule, Verdict};

use crate::languages::NOTICE;

pub fn markdown() -> String {
    let outcomes: String = Outcome::ALL.iter().map(|&outcome| outcome_section(outcome)).collect();
    let names: String = ENUMS
        .iter()
        .filter(|table| !["Rule", "Outcome"].contains(&table.name))
        .map(|table| {
            let rows: String =
                table.values.iter().map(|(name, meaning)| format!("| `{name}` | {meaning} |\n")).collect();
            format!("\n### {}\n\n{}\n\n| Name | Meaning |\n|---|---|\n{rows}", table.name, table.description)
        })
        .collect();
    format!(
        "<!-- {NOTICE} -->\n\n# The rules\n\n\
         Every verdict names one of these rules. An `inferred` rule is our choice or estimate, and its source is \
         only what it is inferred from. [Behaviour](behaviour.md) says how the rules fit together.\n\n\
         ## Outcomes\n{outcomes}\n## Names\n{names}"
    )
}

fn outcome_section(outcome: Outcome) -> String {
    let rules: Vec<_> = Rule::ALL.iter().copied().filter(|rule| rule.outcome() == outcome).collect();
    let row = |rule: &Rule| {
        let source = match rule.source() {
            url if url.starts_with("https://") => format!("[source]({url})"),
            citation => citation.into(),
        };
        format!(
            "| `{rule}` | {}, {source} | {} | {} |\n",
            rule.basis(),
            rule.label().unwrap_or(""),
            rule.meaning()
        )
    };
    let example = Verdict::from(rules[0]);
    format!(
        "\n### {outcome}\n\n{} Index: `{}`. Crawl rate: `{}`.\n\n\
         | Rule | Basis | Search Console | Explanation |\n|---|---|---|---|\n{}",
        outcome.meaning(),
        example.index(),
        example.crawl_rate(),
        rules.iter().map(row).collect::<String>(),
    )
}
