use std::sync::Arc;

use futures_util::{StreamExt, stream};
use url::Url;

use super::judge;
use crate::layers::syntax::Authorship;
use crate::layers::{Context, Live, Outcome, Rule};
use crate::record::{Finding, Layer, Location, Severity};
use crate::redact::{self, shapes};
use crate::repo::{Source, Tree};
use crate::text;

pub const RULE: Rule = Rule {
    id: "served-secret",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "The site sends a secret key to every visitor.",
    explanation: "A page or a script that the site serves holds a provider's secret key which is in none of \
        the project's files, so it came in with the build's environment. A served key that is in a file is \
        reported there.\n\nKeys that are public by design stay quiet. Revoke the key, and make the call \
        from a server.",
};

const AT_ONCE: usize = 8;

pub async fn check(context: &Context, live: Live<'_>) -> Outcome {
    let survey = live.survey;
    let pages = survey.rendered.iter().chain(&survey.unrendered).map(|page| &page.url);
    let urls: Vec<Url> = survey.scripts.iter().chain(pages).cloned().collect();
    let mut searches = stream::iter(urls)
        .map(|url| async move {
            let Some(source) = live.tracer.served(&url).await else { return Err(url) };
            let (tree, address) = (context.tree.clone(), url.clone());
            tokio::task::spawn_blocking(move || search(&tree, &address, &source)).await.map_err(|_| url)
        })
        .buffered(AT_ONCE);
    let (mut outcome, mut read, mut unread) = (Outcome::default(), 0, Vec::new());
    loop {
        match context.deadline.race(searches.next()).await {
            Some(Some(Ok(findings))) => {
                outcome.findings.extend(findings);
                read += 1;
            }
            Some(Some(Err(url))) => unread.push(url.path().to_owned()),
            Some(None) => break,
            None => {
                outcome.incomplete = Some(context.deadline.reason());
                break;
            }
        }
    }
    if read > 0 {
        outcome.covered.push(format!("{} searched for secret keys", text::count(read, "served file")));
    }
    if !unread.is_empty() {
        outcome.not_covered.push(format!("Served files that could not be read: {}", text::list(&unread, 8)));
    }
    outcome
}

fn search(tree: &Arc<Tree>, url: &Url, served: &Source) -> Vec<Finding> {
    let mut findings = Vec::new();
    for key in shapes::find(served.text()) {
        let (Some(what), Some(part)) = (judge::shaped(&key, served.text(), false), key.parts.first()) else {
            continue;
        };
        let secret = &served.text()[part.clone()];
        key.parts.iter().for_each(|part| redact::register(&served.text()[part.clone()]));
        let finding = as_written(tree, secret).unwrap_or_else(|| {
            let failure = format!("{} holds {what}, so every visitor can read and use it.", url.path());
            let cause = if what.contains("password") { what } else { secret };
            RULE.finding(cause, Location::file(url.path()), failure)
                .suggest("Revoke it, and make the call from a server.")
        });
        findings
            .push(finding.on_page(url.as_str()).observed(format!("The site serves it in {}.", url.path())));
    }
    findings
}

/// The finding for the place in the project where `secret` is written, which this occurrence then joins.
fn as_written(tree: &Tree, secret: &str) -> Option<Finding> {
    let holders = tree.files().iter().filter_map(|path| {
        let source = tree.read(path).ok()?;
        let line = source.line_of(source.text().find(secret)?);
        let finding = super::in_file(path, &source).into_iter().find(|finding| finding.line == Some(line))?;
        Some((Authorship::of(path, &source) != Authorship::Own, finding))
    });
    holders.min_by_key(|(is_copy, _)| *is_copy).map(|(_, finding)| finding)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::security::testing::stripe_key;

    fn in_bundle(key: &str) -> Vec<String> {
        let (tree, url) = (Arc::new(Tree::in_memory(&[])), Url::parse("https://shop.test/main.js").unwrap());
        let findings = search(&tree, &url, &Source::new(format!("fetch(u,{{headers:{{k:'{key}'}}}})")));
        findings.iter().map(|finding| format!("{} {}", finding.rule, finding.file)).collect()
    }

    #[test]
    fn fires_on_a_secret_key_that_no_file_holds() {
        assert_eq!(in_bundle(&stripe_key("sk")), ["served-secret /main.js"]);
    }

    #[test]
    fn is_quiet_on_a_publishable_key() {
        assert!(in_bundle(&stripe_key("pk")).is_empty());
    }
}
