//! What a pull request promises besides the plan file: its description, and the issues that it closes.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::api::Api;
use super::event::PullRequest;
use crate::config::PlanText;

const MOST_ISSUES: usize = 10;

pub async fn of(pull: &PullRequest, repository: &str, api: &Api, notes: &mut Vec<String>) -> Vec<PlanText> {
    let description = pull.body.clone().unwrap_or_default();
    let issues = closed_issues(&description, repository);
    let mut plans = vec![PlanText { source: "the pull request's description".to_owned(), text: description }];
    if issues.len() > MOST_ISSUES {
        notes
            .push(format!("Only the first {MOST_ISSUES} of the issues that this closes were read as plans."));
    }
    for number in issues.into_iter().take(MOST_ISSUES) {
        match api.get::<Value>(&format!("issues/{number}")).await {
            Ok(issue) if issue["pull_request"].is_object() => {}
            Ok(issue) => {
                let text = issue["body"].as_str().unwrap_or_default().to_owned();
                plans.push(PlanText { source: format!("issue #{number}"), text });
            }
            Err(error) => notes.push(
                error.explain(&format!("The promises of issue #{number} were not read"), "issues: read"),
            ),
        }
    }
    plans.retain(|plan| !plan.text.trim().is_empty());
    plans
}

/// The issues of this repository that follow one of GitHub's closing keywords.
fn closed_issues(description: &str, repository: &str) -> Vec<u64> {
    static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
        let hidden = r"(?s:<!--.*?-->|```.*?```)|`[^`\n]*`";
        let keyword = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+";
        let issue = r"(?:https?://[^/\s]+/)?(?<repository>[\w.-]+/[\w.-]+)?(?:#|/issues/)(?<number>\d+)";
        Regex::new(&format!("(?i){hidden}|{keyword}{issue}")).expect("valid pattern")
    });
    let is_here = |found: &regex::Captures| {
        found.name("repository").is_none_or(|named| named.as_str().eq_ignore_ascii_case(repository))
    };
    let found = CLOSING.captures_iter(description).filter(is_here);
    let mut numbers: Vec<_> = found.filter_map(|found| found.name("number")?.as_str().parse().ok()).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_closing_keywords_count() {
        let description = "Fixes #4, see #5. closes: acme/shop#6\nResolves https://github.com/Acme/Shop/issues/7 \
            fixes other/repo#8 <!-- Closes #123 --> `fixes #9` prefixes #10";
        assert_eq!(super::closed_issues(description, "acme/shop"), [4, 6, 7]);
    }
}
