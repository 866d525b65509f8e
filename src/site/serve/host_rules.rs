//! The redirects and rewrites that a project declares for its host.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::host_files::{HostFiles, items};

const RULE_LIMIT: usize = 5000;

#[derive(Debug, Default)]
pub(super) struct HostRules(Vec<HostRule>);

#[derive(Debug)]
struct HostRule {
    from: PathPattern,
    to: String,
    status: u16,
    /// Whether it applies even where a file exists.
    forced: bool,
}

#[derive(Debug)]
enum PathPattern {
    Path(String),
    Pattern(Regex),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum HostAction {
    Redirect(String),
    Rewrite(String),
}

impl HostRules {
    pub fn read(files: &HostFiles) -> Self {
        let mut rules = Self::default();
        rules.read_lines(&files.redirects);
        rules.read_netlify(&files.netlify);
        rules.read_json(&files.vercel);
        rules.read_json(&files.firebase);
        rules
    }

    fn read_lines(&mut self, text: &str) {
        for line in text.split(['\n', '\r']) {
            let fields: Vec<_> =
                line.split_whitespace().take_while(|field| !field.starts_with('#')).collect();
            // Longer lines carry conditions, such as a country, that do not hold for every visitor.
            match fields[..] {
                [from, to] => self.add(from, to, 301, false),
                [from, to, status] => self.add(
                    from,
                    to,
                    status.trim_end_matches('!').parse().unwrap_or(0),
                    status.ends_with('!'),
                ),
                _ => {}
            }
        }
    }

    fn read_netlify(&mut self, config: &Value) {
        for rule in
            items(&config["redirects"]).filter(|rule| rule["conditions"].is_null() && rule["query"].is_null())
        {
            if let (Some(from), Some(to)) = (rule["from"].as_str(), rule["to"].as_str()) {
                let status = rule["status"].as_u64().and_then(|status| status.try_into().ok());
                self.add(from, to, status.unwrap_or(301), rule["force"] == true);
            }
        }
    }

    fn read_json(&mut self, config: &Value) {
        let lists = [
            ("redirects", "source", "destination", 301),
            ("rewrites", "source", "destination", 200),
            ("routes", "src", "dest", 200),
        ];
        for (list, from, to, status) in lists {
            for rule in items(&config[list]).filter(|rule| rule["has"].is_null()) {
                if let (Some(from), Some(to)) = (rule[from].as_str(), rule[to].as_str()) {
                    self.add(from, to, status, status != 200);
                }
            }
        }
    }

    fn add(&mut self, from: &str, to: &str, status: u16, forced: bool) {
        static PART: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\(.*\)|\.\*|\*+|/:(\w+)([*+]?)(?:\([^)]*\))?|[^(*/]|/").expect("valid pattern")
        });
        let translate = |part: &regex::Captures| match (&part[0], part.get(1)) {
            (_, Some(name)) if part[2].is_empty() => format!("/(?<{}>[^/]+)", name.as_str()),
            (_, Some(name)) => format!("/(?<{}>.*)", name.as_str()),
            (any, _) if any.starts_with(['(', '*']) || any == ".*" => "(?<splat>.*)".to_owned(),
            (literal, _) => regex::escape(literal),
        };
        let from = match from.contains(['*', ':', '(']) {
            true => Regex::new(&format!("^{}/?$", PART.replace_all(from.trim_end_matches('/'), translate)))
                .ok()
                .map(PathPattern::Pattern),
            false => Some(PathPattern::Path(from.trim_end_matches('/').to_owned())),
        };
        if let Some(from) = from.filter(|_| self.0.len() < RULE_LIMIT && (200..400).contains(&status)) {
            self.0.push(HostRule { from, to: to.to_owned(), status, forced });
        }
    }

    /// The first rule for `path`; with `forced_only`, the first that outranks a file.
    pub fn apply(&self, path: &str, forced_only: bool) -> Option<HostAction> {
        static SLOT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r":([a-zA-Z]\w*)[*+]?|\$1").expect("valid pattern"));
        self.0.iter().filter(|rule| rule.forced || !forced_only).find_map(|rule| {
            let to = match &rule.from {
                PathPattern::Path(from) if from == path.trim_end_matches('/') => rule.to.clone(),
                PathPattern::Path(_) => return None,
                PathPattern::Pattern(pattern) => {
                    let parts = pattern.captures(path)?;
                    let fill = |slot: &regex::Captures| {
                        let part = parts.name(slot.get(1).map_or("splat", |name| name.as_str()));
                        part.map_or(&slot[0], |part| part.as_str()).to_owned()
                    };
                    SLOT.replace_all(&rule.to, fill).into_owned()
                }
            };
            // Hosts skip a rule that only adds or drops the closing slash of an address that is right.
            let ruling = if rule.status == 200 { HostAction::Rewrite } else { HostAction::Redirect };
            (to != path).then(|| ruling(to))
        })
    }
}
