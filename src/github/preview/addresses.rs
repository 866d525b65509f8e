//! Picks a preview's address out of what a host wrote.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

/// Where hosts keep dashboards, logs and logos. Subdomains count too.
const NOT_PREVIEWS: &[&str] = &[
    "github.com",
    "githubusercontent.com",
    "vercel.com",
    "vercel.live",
    "vercel.link",
    "netlify.com",
    "cloudflare.com",
    "render.com",
    "railway.com",
    "heroku.com",
    "fly.io",
    "aws.amazon.com",
    "google.com",
];
/// Previews live below these, and the hosts' own pages at them.
const BARE: &[&str] = &["pages.dev", "workers.dev", "workers.cloudflare.com", "railway.app"];

/// `address`, if a site could be there. `repository` is its own page on GitHub Enterprise.
pub fn usable(address: &str, repository: &str) -> Option<String> {
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let host = url.host_str()?;
    let is_below =
        |domain: &&str| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let is_hosts_own = NOT_PREVIEWS.iter().any(is_below) || BARE.contains(&host) || names_a_resource(&url);
    (!is_hosts_own && !address.starts_with(&format!("{repository}/"))).then(|| address.trim().to_owned())
}

/// A site is given by its home page. A dashboard shows a project or a deployment by its id.
fn names_a_resource(url: &Url) -> bool {
    static RESOURCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/(projects?|services?|deploy(ment)?s?|environments?)/[0-9a-f]{8}-[0-9a-f-]{27}\b")
            .expect("valid pattern")
    });
    RESOURCE.is_match(url.path())
}

/// The first usable address in Markdown or HTML. Hosts put a commit's own address before the branch's.
pub fn first_in(text: &str, repository: &str) -> Option<String> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let picture = r#"!\[[^\]]*\]\([^)]*\)|<img[^>]*>"#;
        Regex::new(&format!(r#"{picture}|(?<address>https?://[^\s<>"'`()\[\]|*]+)"#)).expect("valid pattern")
    });
    let addresses = ADDRESS.captures_iter(text).filter_map(|found| found.name("address"));
    addresses
        .filter_map(|address| usable(address.as_str().trim_end_matches(['.', ',', '!']), repository))
        .next()
}

/// Whether the text quotes the commit's id, whole or shortened.
pub fn names_commit(text: &str, commit: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word.len() >= 7 && commit.starts_with(word))
}

/// Whether the text speaks of some commit at all.
pub fn names_a_commit(text: &str) -> bool {
    static COMMIT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?is)commit.{0,80}?\b[0-9a-f]{7,40}\b").expect("valid pattern"));
    COMMIT.is_match(text)
}
