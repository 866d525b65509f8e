use std::sync::LazyLock;

use regex::Regex;

use super::broken::{Breakage, BrokenReference};
use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::{LinkContext, LinkKind};
use crate::site::survey::graph::{Answer, Graph, Reference};

pub const RULE: Rule = Rule {
    id: "dead-asset",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "An image, script, style sheet, font or media file of this site does not load.",
    explanation: "Covers `src`, `srcset`, `<link>`, CSS `url()` and `@import`, and whatever the rendered page asks for. \
        A web page served in a file's place counts as missing.\n\n\
        It is only a warning where no visitor would notice: a style rule that matches nothing, a font or media format \
        beside one that works, a preload or a manifest.\n\n\
        Correct the URL, letter case included, or add the file.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    matches!(
        breakage,
        Breakage::Dead(
            LinkKind::Image
                | LinkKind::Script
                | LinkKind::Style
                | LinkKind::Font
                | LinkKind::Media
                | LinkKind::Hint
        )
    )
}

pub(super) fn finding(audit: LinkAudit, broken: &BrokenReference) -> Finding {
    let noun = match broken.reference.link.kind {
        LinkKind::Image => "image",
        LinkKind::Script => "script",
        LinkKind::Style => "style sheet",
        LinkKind::Font => "font",
        LinkKind::Media => "media file",
        _ => "file",
    };
    let finding =
        broken.finding_with_remedy(audit, &RULE, format!("The {noun} {} {}", broken.address, broken.what));
    match harmless(audit.graph, broken.reference) {
        Some(why) => finding.severity(Severity::Warning).observed(why),
        None => finding,
    }
}

/// Why no visitor notices that it is missing, if none does.
fn harmless(graph: &Graph, reference: &Reference) -> Option<&'static str> {
    match reference.link.context.as_deref() {
        _ if reference.link.kind == LinkKind::Hint => Some("The page shows the same without it."),
        Some(LinkContext::FontFace { .. } | LinkContext::Format(_))
            if has_working_source(graph, reference) =>
        {
            Some("Another of its formats loads.")
        }
        _ if graph.requested.contains(&reference.to) => None,
        Some(LinkContext::Selector(selector)) if !may_match(graph, selector) => {
            Some("No page has an element that its style rule matches.")
        }
        Some(LinkContext::FontFace { family, .. }) => {
            let is_used = graph
                .font_uses
                .iter()
                .any(|(fonts, selector)| fonts.contains(family) && may_match(graph, selector));
            (!is_used).then_some("No page uses the font.")
        }
        _ => None,
    }
}

fn has_working_source(graph: &Graph, dead: &Reference) -> bool {
    let group = |reference: &Reference| match reference.link.context.as_deref() {
        Some(LinkContext::FontFace { face: group, .. } | LinkContext::Format(group)) => {
            Some((reference.from, reference.link.kind, *group))
        }
        _ => None,
    };
    let is_sibling = |other: &&Reference| group(other) == group(dead);
    let works = |other: &Reference| {
        matches!(graph.targets[graph.end(other.to)].answer, Answer::File | Answer::Outside)
    };
    graph
        .references
        .iter()
        .filter(is_sibling)
        .any(|other| works(other) && !other.link.written.contains(".eot"))
}

/// Whether the site has every class and id that one of the selector's alternatives names.
fn may_match(graph: &Graph, selector: &str) -> bool {
    static ASIDE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[[^\]]*\]|:(not|is|where|has)\([^)]*\)").expect("valid pattern"));
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([.#])((?:\\.|[\w-])+)").expect("valid pattern"));
    let exists = |found: regex::Captures| {
        let name = found[2].replace('\\', "");
        match &found[1] {
            "." => graph.classes.contains(&*name),
            _ => graph.pages().any(|(_, page)| page.anchors.contains(&*name)),
        }
    };
    ASIDE.replace_all(selector, "").split(',').any(|alternative| NAME.captures_iter(alternative).all(exists))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{fires, referring, site};

    #[test]
    fn fires_on_a_page_served_in_place_of_a_script() {
        assert!(fires(covers, &referring(LinkKind::Script, Answer::PageInstead)));
    }

    #[test]
    fn is_quiet_on_a_script_that_loads() {
        assert!(!fires(covers, &referring(LinkKind::Script, Answer::File)));
    }

    #[test]
    fn a_background_is_harmless_if_its_style_rule_matches_nothing() {
        let is_harmless = |class: &str| {
            let html = format!("<style>.hero {{ background: url(/gone.png) }}</style><p class={class}>");
            let graph = site(&[("/", &html)]);
            harmless(&graph, &graph.references[0]).is_some()
        };
        assert!(is_harmless("footer") && !is_harmless("hero"));
    }
}
