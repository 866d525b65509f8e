use super::env_file::{self, is_env_file};
use super::judge;
use crate::layers::Rule;
use crate::layers::security::side::{self, Side};
use crate::layers::syntax::{Code, Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Location, Severity};
use crate::redact::{shapes, value};

pub const RULE: Rule = Rule {
    id: "public-secret",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A server's secret stands behind a public prefix such as VITE_.",
    explanation: "Bundlers copy variables that start with `VITE_`, `NEXT_PUBLIC_`, `REACT_APP_` and the \
        like, and those in Vite's `define`, into the code that every visitor downloads. The variable's name \
        or value shows that this one is a secret.\n\nPublishable and anon keys stay quiet. Drop the prefix, \
        and make the call from a server.",
};

pub fn check(project: &Project) -> Vec<Finding> {
    let mut findings =
        project.search(pattern!(r"VITE_|PUBLIC_|REACT_APP_|VUE_APP_|GATSBY_|\bdefine:"), in_code);
    for path in project.tree.files().iter().filter(|path| is_env_file(path)) {
        let Ok(source) = project.source(path) else { continue };
        for entry in pattern!(r#"(?m)^(?:export )?(\w+) *= *["']?([^"' \r\n]+)"#).captures_iter(source.text())
        {
            let (name, written) = (&entry[1], &entry[2]);
            let keys = shapes::find(&entry[0]);
            let holds_secret = match keys.first() {
                Some(key) => judge::shaped(key, &entry[0], false).is_some(),
                None => names_a_secret(name) && !value::is_placeholder(written),
            };
            if is_public(name) && holds_secret {
                let line = source.line_of(entry.get_match().start());
                let mut finding = finding(name, Location::line(path, line));
                finding.evidence.snippet = Some(env_file::snippet(line, name));
                findings.push(finding);
            }
        }
    }
    findings
}

fn in_code(code: &Code) -> Vec<Finding> {
    let is_server = side::evident(code) == Some(Side::Server);
    let exposed = |read: Node<'_>| {
        let is_variable = read.receiver().is_some_and(|object| object.is_named("env"))
            || read.write().is_some_and(|write| {
                pattern!(r"\$env/|= (?:import\.meta|process)\.env").is_match(write.name.statement().text())
                    && !write.name.statement().text().contains("env.")
            });
        if !is_variable || !names_a_secret(read.name()) {
            return None;
        }
        let is_defined = code.path.contains("vite.config")
            && read.ancestors().any(|option| option.is(Kind::Pair) && option.is_named("define"));
        let finding = finding(read.name(), read.location());
        match is_public(read.name()) {
            _ if is_defined => Some(finding),
            true if is_server => {
                Some(finding.undecided("Only a server reads it today; one use in a page would publish it."))
            }
            is_public => is_public.then_some(finding),
        }
    };
    code.root().descendants().filter_map(exposed).collect()
}

fn is_public(name: &str) -> bool {
    pattern!("^(?:VITE|(?:NEXT_|NUXT_|EXPO_)?PUBLIC|REACT_APP|VUE_APP|GATSBY)_").is_match(name)
}

fn names_a_secret(name: &str) -> bool {
    let secret = pattern!(
        r"(?:SECRET|SECRET_(?:\w+_)?KEY|SERVICE_(?:ROLE|ROLE_KEY|KEY)|PRIVATE_KEY|PASSWORD",
        r"|_PASS|(?:POSTGRES|MYSQL|MONGO|MONGODB|REDIS|NEON)_(?:\w+_)?UR[LI]",
        r"|(?:VITE|PUBLIC|APP)_DATABASE_URL",
        r"|(?:OPEN_?AI|ANTHROPIC|CLAUDE|GEMINI|GROQ|OPENROUTER|DEEPSEEK|MISTRAL|COHERE",
        r"|PERPLEXITY|REPLICATE|HUGGING_?FACE|ELEVEN_?LABS|SENDGRID|RESEND|MAILGUN|TWILIO",
        r"|AIRTABLE|NOTION|GITHUB|BOT)_(?:API_|AUTH_|ACCESS_)?(?:KEY|TOKEN))$"
    );
    secret.is_match(name)
        && !pattern!("_(?:ENABLE|SHOW|USE|ALLOW|REQUIRE|DISABLE|FORGOT|RESET)_").is_match(name)
}

fn finding(name: &str, at: Location) -> Finding {
    let failure =
        format!("`{name}` is a secret, but the build copies it into the code that every visitor downloads.");
    RULE.finding(name, at, failure).suggest(
        "Keep the secret on a server, under a name without the public prefix, and make the call from there.",
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const CODE: &str = "const mail = new Resend(import.meta.env.VITE_RESEND_API_KEY);";

    #[test]
    fn fires_on_a_secret_behind_a_public_prefix() {
        assert_eq!(reported(&RULE, &[("src/mail.js", CODE)]), ["src/mail.js:1"]);
    }

    #[test]
    fn is_quiet_on_a_value_that_is_no_secret() {
        let code = CODE.replace("RESEND_API_KEY", "RESEND_AUDIENCE_ID");
        assert!(reported(&RULE, &[("src/mail.js", &code)]).is_empty());
    }
}
