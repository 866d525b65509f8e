use super::env_file::is_env_file;
use super::judge::Credential;
use crate::layers::Rule;
use crate::record::{Finding, Layer, Location, Severity};
use crate::redact::{self, value};
use crate::repo::Source;

pub const RULE: Rule = Rule {
    id: "hard-coded-credential",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A key, a password or a signing secret is written in the source.",
    explanation: "Everyone who can read the repository, or the bundle that is built from it, holds the \
        credential. It is told by its provider's shape, or by a random value or a password under a telling \
        name. A fall-back after an environment read counts, since it is used whenever the variable is \
        missing.\n\nWhat is public by design stays quiet: a Supabase anon key, a Stripe publishable key, \
        Firebase's web config. So do placeholders, and passwords in tests. Revoke the credential, since \
        git's history keeps it, and read the new one from the environment on a server.",
};

pub fn check(path: &str, source: &Source, credential: &Credential) -> Option<Finding> {
    (!is_env_file(path)).then(|| finding(path, source, credential))
}

fn finding(path: &str, source: &Source, credential: &Credential) -> Finding {
    let Credential { what, name, is_fallback, .. } = credential;
    // A password can be guessed from its hash, so it must not decide the finding's id.
    let cause = match name {
        Some(name) => format!("{path} {name}"),
        None if what.contains("password") => format!("{path} {what}"),
        None => credential.value(source.text()).to_owned(),
    };
    let failure = match name {
        Some(name) if *is_fallback => {
            format!(
                "`{name}` falls back to {what} that is written here, so anyone who reads the code can use \
                    it wherever the variable is not set."
            )
        }
        Some(name) => {
            format!("`{name}` holds {what} in plain text, so anyone who reads the code can use it.")
        }
        None => format!("The file holds {what} in plain text, so anyone who reads it can use it."),
    };
    let finding = RULE.finding(&cause, Location::line(path, source.line_of(credential.start())), failure);
    finding.suggest("Revoke it, and read its replacement from the environment on a server.")
}

/// Masks from now on the `secret` that stands at `start` of `text`. An ordinary word is masked only there.
pub fn conceal(text: &str, start: usize, secret: &str) {
    if value::is_distinctive(secret) {
        return redact::register(secret);
    }
    let lead = &text[text.floor_char_boundary(start.saturating_sub(8))..start];
    redact::register_after(lead.rsplit('\n').next().unwrap_or(lead), secret);
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::{reported, stripe_key};

    fn in_source(key: &str) -> Vec<String> {
        reported(&RULE, &[("pay.py", &format!("import stripe\nstripe.api_key = '{key}'"))])
    }

    #[test]
    fn fires_on_a_secret_key() {
        assert_eq!(in_source(&stripe_key("sk")), ["pay.py:2"]);
    }

    #[test]
    fn is_quiet_on_a_publishable_key() {
        assert!(in_source(&stripe_key("pk")).is_empty());
    }
}
