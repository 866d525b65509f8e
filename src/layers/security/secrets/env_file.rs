use super::judge::Credential;
use crate::layers::Rule;
use crate::layers::syntax::pattern;
use crate::record::{Finding, Layer, Location, Severity, Snippet};
use crate::redact::MASK_START;
use crate::repo::Source;

pub const RULE: Rule = Rule {
    id: "committed-env-file",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A .env file with secrets is part of the repository.",
    explanation: "git tracks the file, or would with the next commit, so everyone who can read the \
        repository holds its secrets.\n\nAn ignored file, a template such as `.env.example` and a file of \
        public values stay quiet. Revoke the secrets, remove the file from git and add it to `.gitignore`.",
};

pub fn is_env_file(path: &str) -> bool {
    pattern!(r"(?:^|/)(?:\.env(?:[.-][\w.-]+)?|\w+\.env|\.dev\.vars)$").is_match(path)
        && !pattern!(r"(?i)(?:example|sample|template|dist)[^/]*$").is_match(path)
}

pub fn check(path: &str, source: &Source, credential: &Credential) -> Option<Finding> {
    is_env_file(path).then(|| finding(path, source, credential))
}

fn finding(path: &str, source: &Source, credential: &Credential) -> Finding {
    let line = source.line_of(credential.start());
    let variable = source.line(line).and_then(|line| pattern!(r"(\w+) *=").captures(line));
    let variable = variable.as_ref().map_or("a variable", |variable| &variable[1]);
    let failure = format!(
        "{path} is not ignored by git and holds {} in `{variable}`, so anyone who reads the repository can \
            use it.",
        credential.what
    );
    let mut finding = RULE.finding(path, Location::line(path, line), failure).detail(variable);
    finding.evidence.snippet = Some(snippet(line, variable));
    finding.suggest("Revoke the secrets, remove the file from git and add it to .gitignore.")
}

/// The variable alone: the lines around it may hold secrets that no mask recognises.
pub fn snippet(line: u32, variable: &str) -> Snippet {
    Snippet { first_line: line, text: format!("{variable}={MASK_START}]") }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::{reported, stripe_key};

    fn in_env_file(key: &str) -> Vec<String> {
        reported(&RULE, &[("api/.env.staging", &format!("PORT=80\nSTRIPE_KEY={key}"))])
    }

    #[test]
    fn fires_on_a_secret_key() {
        assert_eq!(in_env_file(&stripe_key("sk")), ["api/.env.staging:2"]);
    }

    #[test]
    fn is_quiet_on_public_values() {
        assert!(in_env_file(&stripe_key("pk")).is_empty());
    }
}
