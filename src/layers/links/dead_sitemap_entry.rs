use super::fault::{Breakage, Fault};
use super::{Audit, Rule};
use crate::record::{Edit, Finding, Layer, Severity, State};
use crate::site::html::Kind;
use crate::site::survey::graph::Answer;

pub const RULE: Rule = Rule {
    id: "dead-sitemap-entry",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "The sitemap lists a page that does not exist, or robots.txt names a sitemap that does not.",
    explanation: "Search engines are sent to a dead page. Sitemap indexes and gzip are followed, and the production \
        address in the entries is mapped onto the preview. A site with no sitemap stays quiet.\n\n\
        Correct or remove the entry. Repair does either with no model.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    matches!(breakage, Breakage::Dead(Kind::SitemapEntry | Kind::Sitemap))
}

pub(super) fn finding(audit: Audit, fault: &Fault) -> Finding {
    let is_entry = fault.reference.link.kind == Kind::SitemapEntry;
    let holder = audit.shown(fault.reference.from);
    let verb = if is_entry { "lists" } else { "names the sitemap" };
    let failure = format!(
        "{} {verb} {}, which {}",
        holder.rsplit('/').next().unwrap_or(&holder),
        fault.address,
        fault.what
    );
    let finding = fault.finding_with_remedy(audit, &RULE, failure);
    let is_gone = matches!(fault.end.answer, Answer::Status(404 | 410) | Answer::NotFoundPage { .. });
    match removal(audit, fault)
        .filter(|_| is_entry && is_gone && finding.state == State::Open && finding.evidence.edits.is_empty())
    {
        Some(edit) if !fault.has_near_match() => {
            finding.suggest("Remove the entry, or add the page.").edit(edit)
        }
        _ => finding,
    }
}

/// Takes out the entry's `<url>` element, with its lines if it has them to itself.
fn removal(audit: Audit, fault: &Fault) -> Option<Edit> {
    let source = audit.context.tree.read(&fault.at.file).ok().filter(|_| fault.at.file.ends_with(".xml"))?;
    let (text, line) = (source.text(), source.line_start(fault.at.line?)?);
    let written = fault.reference.link.written.replace('&', "&amp;");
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
        file: fault.at.file.clone(),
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
        assert!(fires(covers, &referring(Kind::SitemapEntry, Answer::Status(410))));
    }

    #[test]
    fn is_quiet_on_an_entry_that_redirects_to_a_page() {
        assert!(!fires(covers, &referring(Kind::SitemapEntry, Answer::Moved(HOME))));
    }
}
