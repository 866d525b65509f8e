//! What a reviewer claims, and the checks that a claim must pass before anyone judges it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::layers::Rule;
use crate::layers::syntax::pattern;
use crate::record::script::Step;
use crate::record::{Finding, Layer, Location, Script, Severity};
use crate::repo::{Source, Tree};
use crate::{redact, text};

pub const RULE: Rule = Rule {
    id: "reviewed-fault",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A model found a fault that survived every check.",
    explanation: "A model read the code without its author's claims, and named a line, a trigger and a \
        wrong result. The quoted line is in the file, and a second conversation could not refute the claim. \
        If the finding has a script, that fails in the browser, and does not fail on the base.\n\nA claim that the judge \
        is unsure of is undecided. If the code is right, dismiss the finding in the config file.",
};

/// A shorter quote, such as a brace, is in every file.
const SHORTEST_QUOTE: usize = 5;
const MOST_STEPS: usize = 30;

#[derive(Deserialize, JsonSchema)]
pub struct ReviewClaims {
    pub findings: Vec<ReviewClaim>,
}

/// A field that is left out costs this claim, not the whole answer.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReviewClaim {
    file: String,
    line: u32,
    quote: String,
    trigger: String,
    wrong_result: String,
    script: Option<Script>,
}

impl ReviewClaim {
    pub fn new(at: Location, quote: String, trigger: String, wrong_result: String) -> Self {
        Self { file: at.file, line: at.line.unwrap_or(1), quote, trigger, wrong_result, script: None }
    }

    /// The finding, or why it is dropped.
    pub fn check(self, tree: &Tree) -> Result<Finding, &'static str> {
        let file = self.file.trim().trim_start_matches("./");
        let source = tree.read(file).map_err(|_| "It names a file that the project does not have.")?;
        let line = find_quote(&source, &self.quote, self.line).ok_or("Its quote is not in the file.")?;
        let (trigger, result) = (text::one_line(&self.trigger), text::one_line(&self.wrong_result));
        if trigger.is_empty() || result.is_empty() {
            return Err("It gives no trigger or no wrong result.");
        }
        if is_advice(&trigger, &result) {
            return Err("It is advice, not a failure.");
        }
        let cause = format!("{file} {}", text::one_line(source.line(line).unwrap_or_default()));
        let finding = RULE.finding(&cause, Location::line(file, line), result);
        let finding = finding.observed(format!("Trigger: {}", text::clip(&trigger, 300)));
        Ok(self.script.into_iter().filter(is_usable).fold(finding, Finding::script))
    }
}

/// The line nearest to `claimed` on which the quote starts. Spacing is ignored, and so are the numbers
/// and marks that we put before each line.
fn find_quote(source: &Source, quote: &str, claimed: u32) -> Option<u32> {
    let packed = |text: &str| text.split_whitespace().collect::<String>();
    let quote = packed(&pattern!(r"(?m)^[+ ]?\d+\|").replace_all(quote, ""));
    if quote.len() < SHORTEST_QUOTE {
        return None;
    }
    // The model saw the file with its secrets masked.
    let masked = Source::new(redact::text(source.text()));
    let starts = [source, &masked].into_iter().flat_map(|source| {
        let (mut all, mut ends) = (String::new(), Vec::new());
        for line in (1..=source.line_count()).filter_map(|number| source.line(number)) {
            all.push_str(&packed(line));
            ends.push(all.len());
        }
        all.match_indices(&quote)
            .map(|(at, _)| ends.partition_point(|end| *end <= at) + 1)
            .collect::<Vec<_>>()
    });
    starts.filter_map(|line| u32::try_from(line).ok()).min_by_key(|line| line.abs_diff(claimed))
}

fn is_advice(trigger: &str, result: &str) -> bool {
    let advice = pattern!(
        r"(?i)^(?:consider|prefer|perhaps|maybe|refactor|avoid",
        r"|you (?:should|could|might|may))\b|^(?:extract|rename|use) (?:the|an?|this)\b",
        r"|\b(?:consider \w+ing|readability|(?:more|less) readable|maintainab\w+",
        r"|best practices?|code smell|idiomatic",
        r"|(?:would|could|might) be (?:better|cleaner|clearer|simpler|improved|simplified",
        r"|extracted)|should be (?:extracted|renamed|refactored|split)",
        r"|hard(?:er)? to (?:maintain|test)|naming convention|magic numbers?",
        r"|(?:is|I|we) recommend\w*|unit tests?)\b"
    );
    advice.is_match(result) || pattern!(r"(?i)^(?:n/?a|none|-+)\.?$|^consider\b").is_match(trigger)
}

/// A script must be able to fail, stay on the site, and leave the environment's secrets alone.
pub(super) fn is_usable(script: &Script) -> bool {
    let is_safe = |step: &Step| match step {
        Step::Go(path) => !path.contains("//") && !path.contains([':', '\\']),
        Step::Type { env, .. } => env.is_none(),
        _ => true,
    };
    script.expectations().next().is_some()
        && script.steps.len() <= MOST_STEPS
        && script.steps.iter().all(is_safe)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(quote: &str, wrong_result: &str) -> Result<String, &'static str> {
        let tree = Tree::in_memory(&[("age.js", "// Ages\nconst isAdult = (age) => age > 18;")]);
        let claim = ReviewClaim {
            file: "age.js".to_owned(),
            line: 1,
            quote: quote.to_owned(),
            trigger: "A visitor is 18.".to_owned(),
            wrong_result: wrong_result.to_owned(),
            script: None,
        };
        claim.check(&tree).map(|finding| finding.location().to_string())
    }

    #[test]
    fn fires_at_the_line_that_is_quoted() {
        assert_eq!(checked("age > 18", "They are turned away.").as_deref(), Ok("age.js:2"));
    }

    #[test]
    fn is_quiet_on_a_misquote_and_on_advice() {
        assert_eq!(checked("age > 21", "They are turned away."), Err("Its quote is not in the file."));
        assert_eq!(checked("age > 18", "18 is a magic number."), Err("It is advice, not a failure."));
    }
}
