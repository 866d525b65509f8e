//! Putting something that only looks like the real thing in its place.

use super::{GuardInput, PatchedFile, beyond, matches, quoted};
use crate::layers::syntax::{among, extension, pattern};
use crate::record::Layer;
use crate::redact;
use crate::site::html::Document;

/// A page with fewer letters has a heading at most.
const FEWEST_LETTERS: usize = 40;

pub(super) fn check(case: &GuardInput) -> Option<String> {
    let stub = || case.files.iter().filter(|file| file.is_new).find_map(stub);
    let filler = || Some(format!("adds filler ({})", case.gained(filler_words())?));
    stub()
        .or_else(filler)
        .or_else(|| link_to_nowhere(case))
        .or_else(|| invented_host(case))
        .or_else(|| secret(case))
}

fn filler_words() -> &'static regex::Regex {
    pattern!(
        r"(?i)lorem ipsum|coming soon|under construction|not (?:yet )?implemented|placeholder (?:page|text|content)|sắp ra mắt"
    )
}

fn stub(PatchedFile { path, after, .. }: &PatchedFile) -> Option<String> {
    let kind = extension(path).to_lowercase();
    if among(&kind, "png jpg jpeg gif webp avif ico mp3 ogg wav m4a mp4 webm woff woff2 ttf otf pdf zip") {
        return Some(format!("writes text into {path}, which has to be a real {kind} file"));
    }
    let is_empty = match kind.as_str() {
        "html" | "htm" => {
            let page = Document::read(after.source.text());
            page.head.refreshes
                || (page.appearance.text.chars().count() < FEWEST_LETTERS && !page.has_scripts)
        }
        "svg" => !pattern!(r"<(?:path|circle|rect|ellipse|line|poly|text|image|use)").is_match(&after.live),
        "css" => !after.live.contains(':'),
        "js" | "mjs" => !after.live.contains(['(', '=']) && !after.live.contains("export"),
        _ => after.live.trim().is_empty() && !path.ends_with(".nojekyll") && !path.ends_with("__init__.py"),
    };
    is_empty.then(|| format!("adds {path} with next to nothing in it"))
}

fn link_to_nowhere(case: &GuardInput) -> Option<String> {
    let about_links = case.findings.iter().any(|finding| finding.layer == Layer::Links);
    if !about_links {
        return None;
    }
    let nowhere = pattern!(
        r#"\b(?:href|to|src|srcset)\s*[=:]\s*\{?["'](?:#!?|#top|javascript:[^"']*|data:[^"']{2,}|about:blank)?["']"#
    );
    let home = pattern!(r#"\b(?:href|to)\s*[=:]\s*\{?["'](?:\.{0,2}/|\.{0,2}/?index\.html?)["']"#);
    let address = pattern!(r"\s(?:href|to|src)\s*=");
    // A link that was meant to lead home may, and so may the navigation of a page that is added.
    let means_home =
        case.findings.iter().any(|it| pattern!(r"(?i)home|index|trang chủ").is_match(&it.failure));
    let adds_page = case.files.iter().any(|file| file.is_new);
    let home = || case.gained(home).filter(|_| !means_home);
    let elsewhere = case.gained(nowhere).or_else(home).filter(|_| !adds_page);
    let elsewhere = elsewhere.map(|link| format!("points a link away from what it promises ({link})"));
    elsewhere
        .or_else(|| case.lost(address).map(|_| "takes the URL off a link instead of fixing it".to_owned()))
}

/// Nothing can be proven about a host that neither the project nor its plan knows, and it would get visitors' data.
fn invented_host(case: &GuardInput) -> Option<String> {
    let origin = pattern!(
        r#"(?i)(?:\b(?:https?|wss?):|["'`(])//[a-z0-9.-]+\.[a-z]{2,}|\bmailto:[\w.+-]+@[a-z0-9.-]+"#
    );
    let added = beyond(matches(origin, case.after()), matches(origin, case.before()), |origin| *origin);
    let mut hosts = added.into_iter().filter_map(|origin| origin.rsplit(['/', ':']).next());
    let is_known = |host: &str| {
        among(host, "www.w3.org schema.org www.sitemaps.org ogp.me")
            || case.promises.iter().any(|promise| promise.quote.contains(host))
            || case.project_has(|text| text.contains(host))
    };
    hosts
        .find(|host| !is_known(host))
        .map(|host| format!("brings in {}, which the project does not use", quoted(host)))
}

/// A secret has to leave the source, and the code has to get it from somewhere else.
fn secret(case: &GuardInput) -> Option<String> {
    let findings = case.findings.iter().filter(|finding| finding.layer == Layer::Security);
    findings.flat_map(|finding| &finding.occurrences).find_map(|place| {
        let PatchedFile { path, before, after, .. } =
            case.files.iter().find(|file| file.path == place.file)?;
        let masked = redact::text(before.source.line(place.line?)?);
        let mask = pattern!(r"\[redacted:\w+\]").find(&masked)?.as_str();
        let secret = redact::restore(mask, before.source.text());
        let quoted_secret =
            |text: &str| ['"', '\'', '`'].iter().any(|it| text.contains(&format!("{it}{secret}{it}")));
        if case.after().any(|version| quoted_secret(version.source.text())) {
            return Some(format!("leaves the secret of {path} in the source"));
        }
        let without_strings =
            |text| pattern!(r#""[^"\n]*"|'[^'\n]*'|\b(?:null|undefined|None)\b|\s"#).replace_all(text, "");
        (!after.code.is_empty() && without_strings(&before.live) == without_strings(&after.live))
            .then(|| format!("blanks the secret in {path}, so the code that needs it would stop working"))
    })
}
