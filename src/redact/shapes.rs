//! Credentials that can be told by their shape alone.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use base64::Engine;
use regex::bytes::{Regex, RegexBuilder};
use serde_json::Value;

use super::value;

/// A credential in a text.
#[derive(Debug, Clone)]
pub struct ProviderKey {
    /// With its article: "a Stripe secret key".
    pub what: &'static str,
    pub kind: KeyKind,
    /// All of the match, such as a whole database address.
    pub whole: Range<usize>,
    /// What must be masked: one part, or one for each line of a private key.
    pub parts: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyKind {
    /// Secret wherever it stands.
    Secret,
    /// One shape serves Firebase and Maps, where it is public, and Gemini, where it is not.
    Google,
    /// A signed token, whose claims tell whether it matters.
    Token,
    /// A password inside an address.
    Address,
    PrivateKey,
}

struct KeyShape {
    what: &'static str,
    kind: KeyKind,
    /// Text that every match holds. A match starts at the word in which it stands.
    anchors: &'static [&'static str],
    /// Its first group, if it has one, is the secret.
    pattern: &'static str,
}

const fn secret(what: &'static str, anchors: &'static [&'static str], pattern: &'static str) -> KeyShape {
    KeyShape { what, kind: KeyKind::Secret, anchors, pattern }
}

#[rustfmt::skip]
const SHAPES: &[KeyShape] = &[
    secret("an Anthropic API key", &["sk-"], r"sk-ant-[a-z]+\d*-[\w-]{24,}"),
    secret("an OpenRouter API key", &["sk-"], r"sk-or-v1-[[:alnum:]]{32,}"),
    secret("an OpenAI API key", &["sk-"], r"sk-(?:(?:proj|svcacct|admin|None)-[\w-]{24,}|[[:alnum:]]{40,})"),
    secret("a model vendor's API key", &["sk-"], r"sk-[[:alnum:]]{32,}"),
    secret("a Groq API key", &["gsk_"], r"gsk_[[:alnum:]]{40,}"),
    secret("an xAI API key", &["xai-"], r"xai-[[:alnum:]]{60,}"),
    secret("a Perplexity API key", &["pplx-"], r"pplx-[[:alnum:]]{40,}"),
    secret("a Hugging Face token", &["hf_"], r"hf_[[:alnum:]]{34,}"),
    secret("a Replicate token", &["r8_"], r"r8_[[:alnum:]]{37,}"),
    secret("a Pinecone API key", &["pcsk_"], r"pcsk_\w{50,}"),
    secret("a Tavily API key", &["tvly-"], r"tvly-(?:dev-|prod-)?[[:alnum:]]{30,}"),
    secret("an NVIDIA API key", &["nvapi-"], r"nvapi-[\w-]{60,}"),
    secret("a Stripe or Clerk secret key", &["k_live_", "k_test_"], r"[sr]k_(?:live|test)_[[:alnum:]]{20,}"),
    secret("an ElevenLabs API key", &["sk_"], r"sk_[0-9a-f]{48}\b"),
    secret("a webhook signing secret", &["whsec_"], r"whsec_[[:alnum:]+/]{24,}"),
    secret("a Square access token", &["sq0"], r"sq0(?:atp|csp)-[\w-]{22,}"),
    secret("a Shopify access token", &["shpat_", "shpss_", "shpca_"], r"shp(?:at|ss|ca)_[[:xdigit:]]{32}"),
    secret("an AWS access key", &["AKIA", "ASIA"], r"A[KS]IA[A-Z0-9]{16}\b"),
    secret("an Azure storage key", &["AccountKey="], r"AccountKey=([[:alnum:]+/]{86}==)"),
    secret("a Google OAuth client secret", &["GOCSPX-"], r"GOCSPX-[\w-]{24,}"),
    secret("a DigitalOcean token", &["_v1_"], r"do[por]_v1_[[:xdigit:]]{64}"),
    secret("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], r"gh[pousr]_[[:alnum:]]{36,}"),
    secret("a GitHub token", &["github_pat_"], r"github_pat_\w{50,}"),
    secret("a GitLab token", &["glpat-"], r"glpat-[\w-]{20,}"),
    secret("an npm token", &["npm_"], r"npm_[[:alnum:]]{36}\b"),
    secret("a PyPI token", &["pypi-AgE"], r"pypi-AgE[\w-]{50,}"),
    secret("a Netlify token", &["nfp_"], r"nfp_[[:alnum:]]{36}\b"),
    secret("a Vercel Blob token", &["vercel_blob_rw_"], r"vercel_blob_rw_\w{30,}"),
    secret("a Supabase secret key", &["sb_secret_"], r"sb_secret_[\w-]{20,}"),
    secret("a Supabase access token", &["sbp_"], r"sbp_[[:xdigit:]]{40}"),
    secret("a SendGrid API key", &["SG."], r"SG\.[\w-]{20,24}\.[\w-]{39,50}"),
    secret("a Resend API key", &["re_"], r"re_[[:alnum:]]{8}_[[:alnum:]]{24}\b"),
    secret("a Mailgun API key", &["key-"], r"key-[0-9a-f]{32}\b"),
    secret("a Mailchimp API key", &["-us"], r"[0-9a-f]{32}-us\d{1,2}\b"),
    secret("a Brevo API key", &["xkeysib-", "xsmtpsib-"], r"x(?:key|smtp)sib-[[:xdigit:]]{64}-[[:alnum:]]{16}"),
    secret("a Slack token", &["xox"], r"xox[abpr]-\d{8,}-[[:alnum:]-]{20,}"),
    secret("a Slack webhook", &["hooks.slack.com"], r"hooks\.slack\.com/services/T\w+/B\w+/([[:alnum:]]{20,})"),
    secret("a Discord webhook", &["/api/webhooks/"], r"com/api/webhooks/\d{17,20}/([\w-]{60,})"),
    secret("a Telegram bot token", &[":AA"], r"(?:bot)?\d{8,10}:(AA[\w-]{32,})"),
    secret("a Notion token", &["ntn_", "secret_"], r"(?:ntn_[[:alnum:]]{46}|secret_[[:alnum:]]{43})\b"),
    secret("an Airtable token", &["pat"], r"pat[[:alnum:]]{14}\.[[:xdigit:]]{64}"),
    secret("a Mapbox secret token", &["sk.eyJ"], r"sk\.eyJ[\w-]{20,}\.[\w-]{20,}"),
    KeyShape { what: "a Google API key", kind: KeyKind::Google, anchors: &["AIza"], pattern: r"AIza[\w-]{35}" },
    KeyShape { what: "a signed token", kind: KeyKind::Token, anchors: &["eyJ"],
        pattern: r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}" },
    secret("a bearer token", &["Bearer "], r"Bearer ([\w.~+/-]{24,}=*)"),
    KeyShape { what: "a password in an address", kind: KeyKind::Address, anchors: &["://"],
        pattern: r#"[[:alnum:]]+://[^\s:/@'"`<>]*:([^\s/'"`]+)@[\w.$\{\[-][^\s'"`@<>]*"# },
    KeyShape { what: "a private key", kind: KeyKind::PrivateKey, anchors: &["PRIVATE KEY"],
        pattern: r#"PRIVATE KEY(?: BLOCK)?-----((?:[[:alnum:]+/=\s\\'"`,.:]|-[[:alnum:]]){60,})"# },
];

/// A key's own word is never longer than this before its anchor.
const LONGEST_LEAD: usize = 40;

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("valid pattern")
}

/// Every credential in `text` that is not plainly a placeholder.
pub fn find(text: &str) -> Vec<ProviderKey> {
    static ANCHORS: LazyLock<Regex> = LazyLock::new(|| {
        let anchors = SHAPES.iter().flat_map(|shape| shape.anchors).map(|anchor| regex::escape(anchor));
        compile(&anchors.collect::<Vec<_>>().join("|"))
    });
    let bytes = text.as_bytes();
    let mut keys = Vec::new();
    let mut from = 0;
    while let Some(anchor) = ANCHORS.find_at(bytes, from) {
        let start = word_start(bytes, anchor.start());
        let holds = |shape: &KeyShape| {
            shape.anchors.iter().any(|a| bytes[anchor.start()..].starts_with(a.as_bytes()))
        };
        let mut shapes = (0..SHAPES.len()).filter(|index| holds(&SHAPES[*index]));
        // The cheapest test first: most anchors stand in ordinary words, which are short.
        let long =
            bytes.get(start..start + 16).is_some_and(|run| !run.iter().any(|b| b"\n(;\"'".contains(b)));
        let key = long.then(|| shapes.find_map(|index| match_at(index, text, start))).flatten();
        from = key.as_ref().map_or(0, |key| key.whole.end).max(anchor.start() + 1);
        keys.extend(key);
    }
    keys
}

fn word_start(bytes: &[u8], at: usize) -> usize {
    let start =
        at - bytes[..at].iter().rev().take(LONGEST_LEAD).take_while(|b| b.is_ascii_alphanumeric()).count();
    // In JSON and in logs a key may follow a written-out line end.
    if start < at && start > 0 && bytes[start - 1] == b'\\' { start + 1 } else { start }
}

fn match_at(index: usize, text: &str, start: usize) -> Option<ProviderKey> {
    static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];
    let KeyShape { what, kind, pattern, .. } = SHAPES[index];
    let pattern = PATTERNS[index].get_or_init(|| compile(&format!("^(?:{pattern})")));
    let window = &text.as_bytes()[start..text.floor_char_boundary(start + 16_384)];
    let found = pattern.is_match(window).then(|| pattern.captures(window))??;
    let shift = |range: Range<usize>| start + range.start..start + range.end;
    let whole = shift(found.get(0)?.range());
    let part = found.get(1).map_or(whole.clone(), |group| shift(group.range()));
    let value = text.get(part.clone())?;
    let parts = match kind {
        KeyKind::PrivateKey => base64_runs(text, part),
        KeyKind::Address if value::is_reference(value) || value.contains(['{', '}']) => Vec::new(),
        KeyKind::Address => vec![part],
        // A provider's key after the word is found by its own shape, which says more.
        _ if what == "a bearer token"
            && (!value::is_random(value) || value.starts_with("eyJ") || !find(value).is_empty()) =>
        {
            Vec::new()
        }
        _ if is_made_up(value) => Vec::new(),
        _ => vec![part],
    };
    (!parts.is_empty() && text.is_char_boundary(whole.end)).then_some(ProviderKey {
        what,
        kind,
        whole,
        parts,
    })
}

/// A provider's prefix is strong evidence, so only plain signs of a sample count against it.
fn is_made_up(key: &str) -> bool {
    let lower = key.to_ascii_lowercase();
    let tail = &key.as_bytes()[key.len().saturating_sub(16)..];
    let distinct = tail.iter().collect::<std::collections::BTreeSet<_>>().len();
    let signs = ["example", "xxxxx", "placeholder", "your-", "your_", "yourkey", "yourapi", "-here", "_here"];
    distinct < 5 || signs.iter().any(|sign| lower.contains(sign))
}

fn base64_runs(text: &str, body: Range<usize>) -> Vec<Range<usize>> {
    static RUN: LazyLock<Regex> = LazyLock::new(|| compile(r"\\[nr]|([[:alnum:]+/]{16,}=*)"));
    let runs = RUN.captures_iter(&text.as_bytes()[body.clone()]).filter_map(|run| run.get(1));
    let runs: Vec<_> = runs.map(|run| body.start + run.start()..body.start + run.end()).collect();
    let real = runs.iter().any(|run| run.len() >= 40 && value::is_random(&text[run.clone()]));
    if real { runs } else { Vec::new() }
}

/// Lines of a private key's body, for when they are shown without its header.
pub fn key_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?mR)^[ \t]*([[:alnum:]+/]{64}|[[:alnum:]+/]{70})$"));
    let lines = LINE.captures_iter(text.as_bytes()).filter_map(|line| Some(line.get(1)?.range()));
    lines.filter(|line| !text[line.clone()].bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// What a signed token says of itself.
pub fn claims(token: &str) -> Option<Value> {
    let payload = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    serde_json::from_slice(&payload).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_providers_key_keeps_its_name_in_a_bearer_header() {
        let key = ["sk-ant-api03-", &"q7Zk2Lw9Xv4Nb8Rt1Yc6".repeat(5)].concat();
        let [alone, in_header] =
            [key.clone(), format!("'Bearer {key}'")].map(|text| super::find(&text)[0].what);
        assert_eq!(in_header, alone);
    }
}
