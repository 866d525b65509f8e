use crate::layers::Rule;
use crate::layers::syntax::{Authorship, Project, pattern};
use crate::record::{Finding, Layer, Location, Severity};
use crate::repo::Source;

pub const RULE: Rule = Rule {
    id: "open-firebase-rules",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "Firebase rules let anyone in.",
    explanation: "A Firestore, Storage or Realtime Database rule lets anyone overwrite or delete data, or \
        read the whole database. Test mode's rule, which is open until a date, counts too.\n\nPublic \
        reading of one collection, public `create` and any rule with a real condition stay quiet. Require \
        `request.auth` and name the owner.",
};

pub fn check(project: &Project) -> Vec<Finding> {
    let is_rules = |path: &&String| {
        pattern!(r"\.rules$|rules\.json$").is_match(path) && Authorship::of_path(path) == Authorship::Own
    };
    let mut findings = Vec::new();
    for path in project.tree.files().iter().filter(is_rules) {
        let Ok(source) = project.source(path) else { continue };
        let blank = |comment: &regex::Captures<'_>| " ".repeat(comment[0].len());
        let rules = pattern!(r"//[^\n]*|(?s:(?:^|[ \t\n])/\*.*?\*/)").replace_all(source.text(), blank);
        findings.extend(
            in_rules_language(&rules).chain(in_json(&rules)).map(|open| finding(path, &source, &open)),
        );
    }
    findings
}

struct OpenRule<'a> {
    at: usize,
    /// The path that the rule is for.
    scope: &'a str,
    writes: bool,
}

fn in_rules_language(rules: &str) -> impl Iterator<Item = OpenRule<'_>> {
    let allow = pattern!(
        r"(?m)\ballow\s+([a-z, ]+?)\s*",
        r"(?::\s*if\s+\(?(?:true|request\.time\s*<\s*timestamp\.date\([^)]*\))\)?[ \t]*(?:;",
        r"|\r?$|\})|;)"
    );
    allow.captures_iter(rules).filter_map(|allow| {
        let at = allow.get(0)?.start();
        let before = &rules[..at];
        let mut scopes: Vec<_> =
            pattern!(r"\bmatch\s+(\S+)").captures_iter(before).filter_map(|found| found.get(1)).collect();
        let scope = scopes.pop()?;
        // Two blocks are open at the top: the service's and the database's.
        let depth = before.matches('{').count().saturating_sub(before.matches('}').count());
        let is_everything = depth <= 3
            && pattern!(r"^/\{\w+=\*\*\}").is_match(scope.as_str())
            && !rules.contains("firebase.storage");
        let writes = pattern!("write|update|delete").is_match(&allow[1]);
        (writes || is_everything).then_some(OpenRule { at, scope: scope.as_str(), writes })
    })
}

fn in_json(rules: &str) -> impl Iterator<Item = OpenRule<'_>> {
    pattern!(r#""\.(read|write)"\s*:\s*(?:true|"true"|"now < \d+")"#).captures_iter(rules).filter_map(
        |rule| {
            let at = rule.get(0)?.start();
            let before = &rules[..at];
            let is_root = before.matches('{').count() <= before.matches('}').count() + 2;
            let key = pattern!(r#""([^"]+)"\s*:\s*\{"#).captures_iter(before).last()?.get(1)?.as_str();
            let writes = &rule[1] == "write";
            (writes || is_root).then_some(OpenRule { at, scope: if is_root { "/" } else { key }, writes })
        },
    )
}

fn finding(path: &str, source: &Source, OpenRule { at, scope, writes }: &OpenRule<'_>) -> Finding {
    let action = if *writes { "overwrite or delete" } else { "read all" };
    let failure =
        format!("The rule for `{scope}` asks nothing of the visitor, so anyone can {action} the data there.");
    let finding =
        RULE.finding(&format!("{path} {scope}"), Location::line(path, source.line_of(*at)), failure);
    finding.suggest("Require a signed-in visitor, and check that the data is theirs.")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const RULES: &str = "service firebase.storage {
            match /b/{bucket}/o {
                match /avatars/{name} {
                    allow delete: if true;
                }
            }
        }";

    #[test]
    fn fires_when_anyone_may_delete() {
        assert_eq!(reported(&RULE, &[("storage.rules", RULES)]), ["storage.rules:4"]);
    }

    #[test]
    fn is_quiet_when_anyone_may_read_one_folder() {
        let rules = RULES.replace("delete", "get");
        assert!(reported(&RULE, &[("storage.rules", &rules)]).is_empty());
    }
}
