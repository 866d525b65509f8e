use super::broken::{Breakage, BrokenReference};
use super::{LinkAudit, Rule};
use crate::record::{Edit, Finding, Layer, Severity, State};
use crate::site::html::LinkKind;
use crate::site::survey::graph::Answer;

pub const RULE: Rule = Rule {
    id: "dead-sitemap-entry",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "The sitemap lists a page that does not exist, or robots.txt names a sitemap that does not.",
    explanation: "Search engines are sent to a dead page. Sitemap indexes and gzip are followed, and the production \
        URL in the entries is mapped onto the preview. A site with no sitemap stays quiet.\n\n\
        Correct or remove the entry. Repair does either with no model.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    matches!(breakage, Breakage::Dead(LinkKind::SitemapEntry | LinkKind::Sitemap))
}

pub(super) fn finding(audit: LinkAudit, broken: &BrokenReference) -> Finding {
    let is_entry = broken.reference.link.kind == LinkKind::SitemapEntry;
    let holder = audit.shown(broken.reference.from);
    let verb = if is_entry { "lists" } else { "names the sitemap" };
    let failure = format!(
        "{} {verb} {}, which {}",
        holder.rsplit('/').next().unwrap_or(&holder),
        broken.address,
        broken.what
    );
    let finding = broken.finding_with_remedy(audit, &RULE, failure);
    let is_gone = matches!(broken.end.answer, Answer::Status(404 | 410) | Answer::NotFoundPage { .. });
    match removal(audit, broken)
        .filter(|_| is_entry && is_gone && finding.state == State::Open && finding.evidence.edits.is_empty())
    {
        Some(edit) if !broken.has_near_match() => {
            finding.suggest("Remove the entry, or add the page.").edit(edit)
        }
        _ => finding,
    }
}

/// Takes out the entry's `<url>` element, with its lines if it has them to itself.
fn removal(audit: LinkAudit, broken: &BrokenReference) -> Option<Edit> {
    let source =
        audit.context.tree.read(&broken.at.file).ok().filter(|_| broken.at.file.ends_with(".xml"))?;
    let (text, line) = (source.text(), source.line_start(broken.at.line?)?);
    let written = broken.reference.link.written.replace('&', "&amp;");
    let is_whole = |at: &usize| text[line + at + written.len()..].trim_start().starts_with(['<', ']']);
    let entry = line + text[line..].match_indices(&written).map(|(at, _)| at).find(is_whole)?;
    let (mut start, mut end) =
        (text[..entry].rfind("<url>")?, entry + text[entry..].find("</url>")? + "</url>".len());
    let (before, after) =
        (text[..start].trim_end_matches([' ', '\t']), text[end..].trim_start_matches([' ', '\t', '\r']));
    if before.ends_with('\n') && after.starts_with('\n') {
        (start, end) = (before.len(), text.len() - after.len() + 1);
    }
    Some(Edit {
        file: broken.at.file.clone(),
        line: source.line_of(start),
        old: text[start..end].to_owned(),
        new: String::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{HOME, fires, referring};

    #[test]
    fn fires_on_an_entry_that_is_gone() {
        assert!(fires(covers, &referring(LinkKind::SitemapEntry, Answer::Status(410))));
    }

    #[test]
    fn is_quiet_on_an_entry_that_redirects_to_a_page() {
        assert!(!fires(covers, &referring(LinkKind::SitemapEntry, Answer::Moved(HOME))));
    }
}
