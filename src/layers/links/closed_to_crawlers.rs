use url::Url;

use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::repo::Source;

pub const RULE: Rule = Rule {
    id: "closed-to-crawlers",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "robots.txt shuts search engines out of the whole site.",
    explanation: "With `Disallow: /` for every crawler, or for Google's, the site drops out of search results. Closing \
        some folders, or the whole site to other crawlers, stays quiet. If only a hosted preview serves the rule and \
        the project's own robots.txt lacks it, the finding is undecided, since hosts close previews on purpose.\n\n\
        Remove the line, or dismiss the finding if the site is meant to be private.",
};

pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let Some(robots) = &audit.graph.robots else { return Vec::new() };
    let source = Source::new(robots.text.clone());
    let pages = audit.pages().take(50).map(|(id, _)| audit.url(id)).chain([&audit.live.site.home]);
    let Some((index, rule)) = line_that_closes(&source, pages.map(Url::as_str)) else { return Vec::new() };
    let url = audit.url(robots.id);
    let at = audit.live.tracer.value(url, rule, Some(index as u32 + 1), None).await;
    let tree = &audit.context.tree;
    let is_the_hosts = audit.live.site.is_hosted()
        && tree.read(&at.file).is_ok_and(|own| !own.text().lines().any(|line| line.trim() == rule));
    let failure = format!("robots.txt says `{rule}`, which shuts search engines out of the whole site.");
    let finding = RULE.finding("", at, failure).on_page(url.as_str());
    vec![if is_the_hosts {
        finding.undecided("The project's own robots.txt lacks the rule; the host may add it to previews.")
    } else {
        finding
    }]
}

/// The index and the text of the line that shuts search engines out, if none of `pages` is open to them.
fn line_that_closes<'a, 'p>(
    robots: &'a Source,
    mut pages: impl Iterator<Item = &'p str>,
) -> Option<(usize, &'a str)> {
    let lines: Vec<&str> =
        (1..=robots.line_count().min(20_000)).filter_map(|line| robots.line(line)).map(str::trim).collect();
    let rules = texting_robots::Robot::new("Googlebot", lines.join("\n").as_bytes()).ok()?;
    if pages.any(|page| rules.allowed(page)) {
        return None;
    }
    widest_disallow(&lines)
}

/// The widest `Disallow` in a group that speaks to search engines.
fn widest_disallow<'a>(lines: &[&'a str]) -> Option<(usize, &'a str)> {
    let (mut applies, mut in_agents) = (false, false);
    let mut closing = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((field, value)) = line.split('#').next().and_then(|line| line.split_once(':')) else {
            continue;
        };
        let (field, value) = (field.trim().to_ascii_lowercase(), value.trim());
        if field == "user-agent" {
            applies = (applies && in_agents) || value == "*" || value.eq_ignore_ascii_case("googlebot");
        } else if field == "disallow" && applies && !value.is_empty() {
            closing.push((value.len(), index, *line));
        }
        in_agents = field == "user-agent";
    }
    closing.into_iter().min().map(|(_, index, line)| (index, line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closing(robots: &str) -> Option<usize> {
        let pages = ["https://shop.test/", "https://shop.test/admin/"];
        line_that_closes(&Source::new(robots.to_owned()), pages.into_iter()).map(|(index, _)| index)
    }

    #[test]
    fn fires_on_the_line_that_closes_everything() {
        assert_eq!(closing("User-agent: *\nDisallow: /admin/\nDisallow: /"), Some(2));
    }

    #[test]
    fn is_quiet_on_one_closed_folder_and_on_another_crawler() {
        assert_eq!(closing("User-agent: *\nDisallow: /admin/"), None);
        assert_eq!(closing("User-agent: GPTBot\nDisallow: /"), None);
    }
}
