//! report.html: one page that needs nothing beside it.

use std::collections::HashMap;

use askama::Template;

use super::escape::printable;
use super::wording::{self, Group};
use crate::record::{Finding, Frame, Record, Shot, SiteChange};

/// How many findings of a group the page shows.
const SHOWN: usize = 300;

/// `pictures` holds a `data:` address for each screenshot that the record names.
pub fn render(record: &Record, pictures: &HashMap<String, String>) -> askama::Result<String> {
    let groups = Group::ALL.into_iter().map(|group| (group, group.findings(record)));
    let groups = groups.filter(|(_, findings)| !findings.is_empty());
    let (urgent, others) = groups.partition(|(group, _)| *group <= Group::Fixed);
    HtmlReport { record, pictures, urgent, others }.render().map(|page| printable(&page))
}

#[derive(Template)]
#[template(path = "report.html")]
struct HtmlReport<'a> {
    record: &'a Record,
    pictures: &'a HashMap<String, String>,
    urgent: Vec<(Group, Vec<&'a Finding>)>,
    others: Vec<(Group, Vec<&'a Finding>)>,
}

impl HtmlReport<'_> {
    fn captioned(&self, change: &SiteChange) -> Vec<(&'static str, &String)> {
        let captions =
            ["Before", "After", "Before, on a phone", "After, on a phone"].into_iter().zip(&change.pictures);
        captions.filter_map(|(caption, name)| Some((caption, self.pictures.get(name)?))).collect()
    }

    fn picture(&self, finding: &Finding) -> Option<&String> {
        self.pictures.get(finding.evidence.screenshot.as_ref()?)
    }

    fn picture_of(&self, shot: &Shot) -> Option<&String> {
        self.pictures.get(shot.picture.as_ref()?)
    }
}

/// The base beside the head, or the head alone in a film that has no base.
fn sides<'f>(film: &[Frame], frame: &'f Frame) -> Vec<(&'static str, Option<&'f Shot>)> {
    match film.iter().any(|frame| frame.base.is_some()) {
        true => vec![("Base", frame.base.as_ref()), ("This change", frame.head.as_ref())],
        false => vec![("The site", frame.head.as_ref())],
    }
}

/// Each line of a finding's snippet: its number, its text, and whether it is the finding's own.
fn source_lines(finding: &Finding) -> Vec<(u64, &str, bool)> {
    let Some(snippet) = &finding.evidence.snippet else { return Vec::new() };
    let lines = snippet.text.lines().zip(u64::from(snippet.first_line)..);
    lines.map(|(text, number)| (number, text, finding.line.map(u64::from) == Some(number))).collect()
}

/// Each line of a diff, after its class in the style sheet.
fn diff_lines(diff: &str) -> Vec<(&'static str, &str)> {
    let class = |line: &str| match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => "quiet",
        [b'+', ..] => "added",
        [b'-', ..] => "removed",
        [b' ', ..] => "",
        _ => "quiet",
    };
    diff.lines().take(2000).map(|line| (class(line), line)).collect()
}

/// A sentence in pieces, with `true` for those that stand in backticks.
fn pieces(sentence: &str) -> Vec<(&str, bool)> {
    if sentence.matches('`').count() % 2 == 1 {
        return vec![(sentence, false)];
    }
    sentence.split('`').zip([false, true].into_iter().cycle()).collect()
}
