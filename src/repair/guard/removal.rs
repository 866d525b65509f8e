//! Deleting the control, the page or the code that fails.

use std::collections::HashSet;

use regex::Regex;

use super::{GuardInput, beyond, excess, matches, nodes, quoted};
use crate::layers::syntax::{Kind, Node, pattern};

pub(super) fn check(case: &GuardInput) -> Option<String> {
    let removed = element(case).or_else(|| listed_page(case)).or_else(|| words(case)).or_else(|| code(case));
    removed.map(|what| format!("removes {what} instead of fixing it"))
}

/// Elements of one kind may stand in for each other, as when a link becomes a button.
fn kinds() -> [(&'static Regex, &'static str); 7] {
    [
        (pattern!(r"<(?:input|select|textarea|Input|Select|Textarea|TextField)\b[^<>]*"), "a field"),
        (pattern!(r"(?i)<form\b[^<>]*"), "a form"),
        (
            pattern!(r"(?i)<(?:img|image|video|audio|canvas|iframe|object|embed|svg)\b[^<>]*|!\[[^\]]*\]\("),
            "a picture or player",
        ),
        (
            pattern!(
                r#"(?i)<script\b[^<>]*|<style\b|<link\b[^<>]*stylesheet[^<>]*|@import\b.*|@font-face|\burl\([^)]*"#
            ),
            "a script or style",
        ),
        (
            pattern!(
                r#"<Route\b[^<>]*|\bpath\s*:\s*["'`][^"'`]*|\b(?:app|router|bp)\.(?:get|post|put|patch|delete|route)\([^,)]*"#
            ),
            "a route",
        ),
        (pattern!(r#"\b(?:href|to|url|link)["']?\s*:\s*["'`][^"'`]*|\]\([^)\s]+\)"#), "a link"),
        (
            pattern!(
                r#"(?i)<meta\b[^<>]*(?:og:|twitter:|"description")[^<>]*|<title\b|<link\b[^<>]*canonical[^<>]*"#
            ),
            "metadata",
        ),
    ]
}

fn element(case: &GuardInput) -> Option<String> {
    let lost = |(pattern, kind): (&Regex, &str)| Some(format!("{kind} ({})", case.lost(pattern)?));
    let control =
        pattern!(r"<(?:a|A|button|BUTTON|summary|(?:Nav|Router|Nuxt)?Link|router-link|\w*Button)\b[^<>]*");
    let component = pattern!(r"(?:^|[^\w.])<[A-Z][a-z]\w*[\s/>]");
    let tag = pattern!(r"<[A-Za-z]");
    // One of two nested controls has to go, and a component may give way to plain elements.
    let control = (!case.is_for("nested-interactive")).then_some((control, "a control"));
    let component = case.lost(tag).map(|_| (component, "a component")).filter(|_| control.is_some());
    control.into_iter().chain(kinds()).chain(component).find_map(lost)
}

/// Only an entry that a finding names as dead may leave the sitemap.
fn listed_page(case: &GuardInput) -> Option<String> {
    let entry = pattern!(r"<loc>[^<]*");
    let (before, after) = (matches(entry, case.before()), matches(entry, case.after()));
    let is_named = |entry: &&str| {
        let at_fault = |file: &str, line: Option<u32>| {
            case.tree
                .read(file)
                .is_ok_and(|source| line.and_then(|n| source.line(n)).is_some_and(|l| l.contains(entry)))
        };
        case.findings
            .iter()
            .flat_map(|finding| &finding.occurrences)
            .any(|place| at_fault(&place.file, place.line))
    };
    let unnamed = |entries: Vec<_>| entries.into_iter().filter(|entry| !is_named(entry)).collect();
    excess(unnamed(before), unnamed(after)).map(|entry| format!("a page's sitemap entry ({entry})"))
}

/// Text may be reworded, or its elements merged, but not both shortened and taken out.
fn words(case: &GuardInput) -> Option<String> {
    let text = pattern!(r">[^<>]*[^<>\s][^<>]*</");
    let prose = pattern!(r">[^<>]+<");
    let letters = |texts: Vec<&str>| texts.concat().chars().filter(|it| it.is_alphanumeric()).count();
    let is_shorter = letters(matches(prose, case.after())) < letters(matches(prose, case.before()));
    let lost = case
        .lost(text)
        .filter(|_| is_shorter && !case.something_must_go() && !case.is_for("dead-sitemap-entry"));
    lost.map(|text| format!("text ({text})"))
}

fn code(case: &GuardInput) -> Option<String> {
    if case.proof_shows_it_working() || case.something_must_go() {
        return None;
    }
    let gone = |kind| beyond(nodes(case.before(), kind), nodes(case.after(), kind), |node| node.text());
    let fewer = |kind| nodes(case.after(), kind).len() < nodes(case.before(), kind).len();
    let kept: HashSet<_> = nodes(case.after(), Kind::Function).into_iter().map(Node::name).collect();
    let function = gone(Kind::Function)
        .into_iter()
        .map(Node::name)
        .find(|name| !name.is_empty() && !kept.contains(name));
    if let Some(name) = function.filter(|_| fewer(Kind::Function)) {
        return Some(format!("the function `{name}`"));
    }
    if let Some(handler) = case
        .lost(pattern!(r"\baddEventListener\([^,]*|\son[A-Za-z]{4,}\s*=|\.on[a-z]{4,}\s*=|\s@[a-z]{4,}[.=]"))
    {
        return Some(format!("a handler ({handler})"));
    }
    let statement = gone(Kind::Statement).pop().filter(|_| fewer(Kind::Statement));
    let new_calls =
        beyond(nodes(case.after(), Kind::Call), nodes(case.before(), Kind::Call), |call| call.name());
    statement.filter(|_| new_calls.is_empty()).map(|statement| format!("code ({})", quoted(statement.text())))
}
