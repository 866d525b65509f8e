//! Which of the values that redaction would mask are real credentials, and not public or made up.

use std::ops::Range;

use super::env_file::is_env_file;
use super::hard_coded;
use crate::layers::syntax::{Authorship, among, extension, pattern};
use crate::redact::named::{self, AssignmentForm, NamedValue, SecretClass, words};
use crate::redact::shapes::{self, KeyKind, ProviderKey};
use crate::redact::value;
use crate::repo::Source;

pub struct Credential {
    /// With its article: "a Stripe secret key".
    pub what: String,
    pub parts: Vec<Range<usize>>,
    /// The name beside it, if that is what gave it away.
    pub name: Option<String>,
    pub is_fallback: bool,
}

impl Credential {
    pub fn start(&self) -> usize {
        self.parts.first().map_or(0, |part| part.start)
    }

    pub fn value<'a>(&self, text: &'a str) -> &'a str {
        self.parts.first().map_or("", |part| &text[part.clone()])
    }

    pub fn conceal(&self, text: &str) {
        self.parts.iter().for_each(|part| hard_coded::conceal(text, part.start, &text[part.clone()]));
    }
}

pub fn credentials(path: &str, source: &Source) -> Vec<Credential> {
    let text = source.text();
    let authorship = Authorship::of(path, source);
    let is_prose = among(extension(path), "md mdx rst txt adoc po pot");
    let is_template = pattern!(r"(?i)example|sample|template|\.dist$|compose|\.github/|gitlab-ci|\.test$")
        .is_match(path.rsplit_once("src/").map_or(path, |(_, name)| name));
    let is_live = authorship == Authorship::Own && !is_prose && !is_template;
    let keys = shapes::find(text);
    let by_shape = |key: &ProviderKey| {
        let what = shaped(key, text, is_live)
            .filter(|_| authorship != Authorship::Sample || is_serious(key, text))?;
        Some(Credential { what: what.to_owned(), parts: key.parts.clone(), name: None, is_fallback: false })
    };
    let mut found: Vec<_> = keys.iter().filter_map(by_shape).collect();
    let holds_settings = is_env_file(path)
        || path.ends_with("Dockerfile")
        || among(
            extension(path),
            "js jsx mjs cjs ts tsx vue svelte html htm py php rb go java json yml yaml toml ini cfg conf \
                properties sh",
        );
    let is_data = pattern!(
        r"(?i)(?:^|/)(?:locales?|i18n|lang|languages|translations?|messages)[/.]|lock\.",
        r"|openapi|swagger"
    )
    .is_match(path);
    if is_live && holds_settings && !is_data {
        let is_shaped = |named: &NamedValue<'_>| {
            keys.iter().any(|key| key.whole.start < named.range.end && named.range.start < key.whole.end)
        };
        found.extend(
            named::find(text)
                .filter(|named| !is_shaped(named) && !is_translation(named, path, text))
                .filter_map(|named| by_name(&named, path, text)),
        );
    }
    found
}

/// Whether a value is a word for a label: it is written as words are, and its file is named after a language or
/// what stands around it is labels too.
fn is_translation(named: &NamedValue<'_>, path: &str, text: &str) -> bool {
    let is_words = |value: &str| value.chars().all(|c| c.is_alphabetic() || " -'’.,:;!?…()".contains(c));
    let is_label = |value: &&str| is_words(value) && !value.starts_with(char::is_lowercase);
    let is_language = |name: &str| {
        let code = pattern!(r"(?:^|[._-])([a-z]{2})(?:[_-][A-Z][A-Za-z]{1,3})?$").captures(name);
        code.is_some_and(|code| isolang::Language::from_639_1(&code[1]).is_some())
    };
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let nearby =
        pattern!(r#"[:=]>?\s*(?:"([^"\n]+)"|'([^'\n]+)')"#).captures_iter(around(text, &named.range, 300));
    let nearby = Vec::from_iter(nearby.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())));
    let is_among_labels =
        nearby.len() >= 4 && nearby.iter().copied().filter(is_label).count() * 5 >= nearby.len() * 4;
    matches!(named.form, AssignmentForm::Assigned | AssignmentForm::Bare)
        && is_words(named.value)
        && !value::is_random(named.value)
        && (stem.rsplit('/').take(2).any(is_language) || is_among_labels)
}

/// Tests hold keys that were made for them, but a provider's live key is a leak anywhere.
fn is_serious(key: &ProviderKey, text: &str) -> bool {
    let whole = &text[key.whole.clone()];
    key.kind == KeyKind::Secret
        && !whole.starts_with("Bearer")
        && !pattern!("(?i)test|fake|mock|dummy|hooks|abcdef|12345").is_match(whole)
}

fn around<'a>(text: &'a str, range: &Range<usize>, reach: usize) -> &'a str {
    &text[text.floor_char_boundary(range.start.saturating_sub(reach))
        ..text.floor_char_boundary(range.end + reach)]
}

/// What the key is, unless it is public by design. `is_live` is false in documents, templates and bundles,
/// where only an unmistakable key counts.
pub fn shaped(key: &ProviderKey, text: &str, is_live: bool) -> Option<&'static str> {
    let whole = &text[key.whole.clone()];
    let line_before = text[..key.whole.start]
        .rsplit('\n')
        .next()
        .map_or("", |line| &line[line.floor_char_boundary(line.len().saturating_sub(80))..]);
    match key.kind {
        KeyKind::Secret if whole.starts_with("Bearer") => is_live.then_some(key.what),
        // A signed link names the key that signed it, which is no secret.
        KeyKind::Secret => {
            (!pattern!("(?:Credential|AccessKeyId)=$").is_match(line_before)).then_some(key.what)
        }
        KeyKind::PrivateKey => Some(key.what),
        KeyKind::Google => {
            let gemini = pattern!(r"(?i)gemini|generative[-_]?(?:ai|language)|gen_?ai");
            let public = pattern!(
                r"(?i)firebase|authDomain|projectId|maps|places|youtube|current_key|GOOGLE_APP_ID",
                r"|fonts|recaptcha"
            );
            match () {
                () if gemini.is_match(line_before) => Some("a Gemini API key"),
                () if public.is_match(around(text, &key.whole, 300)) => None,
                () if gemini.is_match(around(text, &key.whole, 2000)) => Some("a Gemini API key"),
                () => is_live.then_some(key.what),
            }
        }
        KeyKind::Token => {
            let claims = shapes::claims(whole)?;
            let now = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
            match claims["role"].as_str() {
                _ if claims["iss"] == "supabase-demo" || claims["sub"] == "1234567890" => None,
                Some("service_role") => Some("a Supabase service-role key"),
                Some("anon") => None,
                _ if claims["exp"].as_u64().is_some_and(|end| end < now) || claims.get("url").is_some() => {
                    None
                }
                _ => (is_live
                    && pattern!(r"(?i)bearer |(?:token|key|secret|jwt)\W{1,6}$").is_match(line_before)
                    && !pattern!(r"(?i)public|anon|[?&]\w+=$").is_match(line_before))
                .then_some(key.what),
            }
        }
        KeyKind::Address => {
            let password = &text[key.parts.first()?.clone()];
            let host = whole.rsplit('@').next()?.split([':', '/']).next()?;
            let is_local =
                !host.contains('.') || pattern!(r"^(?:127\.|0\.0)|example\.|xxx|your|\$|\{").is_match(host);
            let is_stock = value::is_placeholder(password)
                || pattern!(
                    r"(?i)^(?:my|db|strong|secure)?[_-]?(?:pass(?:word|wd)?|pwd|pw|secret|token|postgres",
                    r"|root|test)$"
                )
                .is_match(password);
            let is_real = if is_live {
                !is_local || value::is_distinctive(password)
            } else {
                !is_local && value::is_distinctive(password)
            };
            (is_real && !is_stock).then_some(if whole.starts_with("http") {
                key.what
            } else {
                "a database password"
            })
        }
    }
}

fn by_name(named: &NamedValue<'_>, path: &str, text: &str) -> Option<Credential> {
    let NamedValue { name, class, form, value, .. } = *named;
    let before = &text[..named.range.start];
    let line = before.rsplit('\n').next().filter(|line| line.len() < 400)?;
    let is_config = is_env_file(path)
        || among(extension(path), "yml yaml toml ini cfg conf properties sh")
        || path.ends_with("Dockerfile");
    let is_comment = pattern!(r"^\s*(?://|#|\*|/\*|<!--|>>>|\.\.\.)").is_match(line);
    let is_outside_script =
        || among(extension(path), "html htm") && before.rfind("<script") <= before.rfind("</script");
    let is_public = pattern!(
        r"(?i)public_?(?:api_?)?(?:key|token)|publishable|anon|site_?key|captcha|search",
        r"|client_?(?:key|token)|csrf|firebase|maps|posthog|verification"
    )
    .is_match(name)
        || pattern!(
            r"^(?:pk[_.]|phc_|sb_publishable_|rzp_|0x|6L|G-|\$2[aby]\$|\$argon|pbkdf2|scrypt:",
            r"|sha\d+[-:]|data:|eyJ)"
        )
        .is_match(value);
    let is_random = value::is_random(value) && !value::is_placeholder(value) && !value.contains("://");
    let is_only_a_part =
        text[named.range.end..].get(1..).is_some_and(|rest| rest.trim_start_matches(' ').starts_with('+'));
    if is_public
        || is_only_a_part
        || (form == AssignmentForm::Bare && !is_config && !line.ends_with('='))
        || (is_comment && !is_random)
        || !named.needs_mask()
    {
        return None;
    }
    let is_chosen =
        !named.is_label() && !value::is_placeholder(value) && (form != AssignmentForm::Bare || is_config);
    let what = match class {
        SecretClass::Key
            if is_random
                && value.len() >= 20
                && names_a_credential(name, line)
                && !is_widget(around(text, &named.range, 400)) =>
        {
            "an API key"
        }
        // Whatever stands here signs real sessions, even if it says "change me".
        SecretClass::Secret
            if named.signs()
                && form != AssignmentForm::Bare
                && form != AssignmentForm::Compared
                && !is_config
                && (name != "secret" || pattern!("(?i)jwt|session").is_match(text)) =>
        {
            "a signing secret"
        }
        SecretClass::Secret if is_random || (is_chosen && value::is_distinctive(value)) => "a secret",
        SecretClass::Password
            if is_chosen
                && (value::is_distinctive(value)
                    || named.is_app_password()
                    || form == AssignmentForm::Compared
                    || pattern!("(?i)^(?:admin|master|root|db|database|mysql|pg|smtp|mail)")
                        .is_match(name)
                    || pattern!(r"(?i)\bhost.?\s*[:=]").is_match(around(text, &named.range, 120))) =>
        {
            "a password"
        }
        _ => return None,
    };
    let parts = vec![named.range.clone()];
    (!is_outside_script()).then(|| Credential {
        what: what.to_owned(),
        parts,
        name: Some(name.to_owned()),
        is_fallback: form == AssignmentForm::Fallback,
    })
}

/// A list's `key` or a storage key can be random too.
fn names_a_credential(name: &str, line: &str) -> bool {
    let words = words(name);
    let has = |listed: &str| words.iter().any(|word| among(word, listed));
    let is_constant =
        words.len() > 1 && (!name.contains(char::is_lowercase) || line.contains(&format!("{name} = ")));
    !has("storage cache cookie idempotency page row object file asset index")
        && (is_constant
            || has(
                "api apikey access accesskey auth authtoken accesstoken private service admin master token \
                    license subscription",
            )
            || name == "appid")
}

/// Services whose browser keys are meant to be published.
fn is_widget(nearby: &str) -> bool {
    pattern!(
        r"(?i)algolia|docsearch|web3forms|emailjs|mixpanel|amplitude|segment|beacon|posthog",
        r"|authDomain|bugsnag|rollbar"
    )
    .is_match(nearby)
}
