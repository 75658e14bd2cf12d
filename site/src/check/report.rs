//! The records and summary of live visits.

use crawlrules_core::{ChainEnd, Crawler, Outcome, Verdict, Visit};

use crate::input::GivenUrl;
use crate::report::{
    Cell, Findings, Report, Summary, Table, Topic, VERDICT_COLUMNS, chain_name, chain_topic, counted, date,
    headline, verdict_cells,
};

const UNCHECKED: Topic = Topic {
    advice: "Nothing here counts against the site, but no gate passes until they are checked.",
    unit: "URL",
    ..Topic::UNJUDGED
};

pub struct Checked {
    pub given: GivenUrl,
    /// `None` if the text is not a URL, or the run was cancelled first.
    pub visit: Option<Visit>,
    pub fault: Option<String>,
}

impl Checked {
    fn verdict(&self) -> Option<&Verdict> {
        self.visit.as_ref()?.verdict()
    }

    fn chain(&self) -> Option<(ChainEnd, &Verdict)> {
        let hops = self.visit.as_ref()?.hops();
        Some((ChainEnd::of(hops.len(), self.verdict()), &hops.first()?.verdict))
    }

    fn topic(&self) -> Topic {
        match (self.verdict(), self.chain()) {
            (None, _) => UNCHECKED,
            (Some(verdict), None) => verdict.rule().into(),
            (_, Some((end, first))) => chain_topic(end, first.rule()),
        }
    }

    fn reason(&self) -> Option<String> {
        let unfetched = match &self.visit {
            None => Some("not checked: the run was interrupted".into()),
            Some(visit) => visit.retry_at().filter(|_| visit.verdict().is_none()).map(|time| {
                format!(
                    "not fetched: the host is down, or wants a longer wait than --max-wait; come back at {}",
                    date(time)
                )
            }),
        };
        self.fault.clone().or(unfetched)
    }

    /// The verdict and its cause, or why there is none.
    fn ending(&self) -> String {
        let Some(verdict) = self.verdict() else {
            return format!("unknown: {}", self.reason().unwrap_or_default());
        };
        let of_robots = if verdict.outcome() == Outcome::RobotsUnreachable { "robots.txt: " } else { "" };
        let answer = verdict
            .failure()
            .map(|failure| failure.to_string())
            .or(verdict.status().map(|status| status.to_string()));
        let parts = [
            Some(headline(verdict.rule())),
            answer.map(|answer| format!("{of_robots}{answer}")),
            verdict.details().evidence.clone(),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn hops(&self) -> impl Iterator<Item = String> {
        let hops = self.visit.iter().flat_map(Visit::hops);
        hops.map(|hop| format!("{} -> {}", hop.verdict.status().unwrap_or_default(), hop.target))
    }

    fn cells(&self, url: &str) -> impl Iterator<Item = Cell<'static>> {
        let (visit, verdict) = (self.visit.as_ref(), self.verdict());
        let path = self.hops().collect::<Vec<_>>().join(", ");
        let start = [self.given.line.into(), url.to_owned().into(), verdict.and_then(Verdict::status).into()];
        let end = [
            self.chain().map_or(Cell::Empty, |(end, _)| Cell::Word(chain_name(end))),
            visit.map(|visit| visit.hops().len() as u64).into(),
            Some(path).filter(|path| !path.is_empty()).into(),
            visit.map(|visit| visit.final_url().to_owned()).into(),
            visit.and_then(Visit::retry_at).into(),
            verdict.and_then(|verdict| verdict.details().evidence.clone()).into(),
            self.reason().into(),
            visit.map_or(0, Visit::attempts).into(),
        ];
        start.into_iter().chain(verdict_cells(verdict)).chain(end)
    }
}

pub fn build(all: impl ExactSizeIterator<Item = Checked>, crawler: &Crawler) -> Report {
    let end = ["chain", "hops", "redirects", "final_url", "retry_at", "evidence", "reason", "attempts"];
    let mut table = Table::new(&[&["line", "url", "status"], VERDICT_COLUMNS, &end].concat());
    let (urls, agent) = (counted(all.len() as u64, "URL"), crawler.agent().name());
    let (mut listing, mut findings) = (Vec::new(), Findings::default());
    let mut is_incomplete = false;
    for checked in all {
        let url = checked.visit.as_ref().map_or(checked.given.text.as_str(), Visit::url);
        listing.push(url.into());
        listing.extend(checked.hops().chain([checked.ending()]).map(|step| format!("  {step}").into()));
        let why = checked.reason().map(|reason| format!(" ({reason})")).unwrap_or_default();
        findings.add(checked.topic(), || format!("{url}{why}"));
        is_incomplete |= checked.verdict().is_none();
        table.push(checked.topic().priority, checked.cells(url));
    }
    listing.push("".into());
    let note = "The requests came from this machine, not from Google. A site can answer Googlebot differently, and scripts were not run.";
    let summary = Summary {
        listing,
        is_incomplete,
        title: format!("Check of {urls} for {agent}, under the {} profile", crawler.profile()).into(),
        findings: findings.worst_first(),
        notes: vec![note.into()],
        main_columns: &["url", "status", "outcome", "chain", "hops", "final_url"],
        ..Summary::default()
    };
    Report::new(summary, table)
}
