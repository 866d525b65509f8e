//! When a failure may be our own doing: a write that we held, or a script that did not load.

use std::sync::LazyLock;

use regex::Regex;

use super::{Fault, Stage};
use crate::driver::{Activity, Disposition, LogPosition, Request, SignalKind};
use crate::text;

/// Libraries by their address, each with the markup that it can bring to life. None means that it only decorates.
const LIBRARIES: &[(&str, Option<&str>)] = &[
    (r"bootstrap|popper", Some(r"data-(bs-)?(toggle|dismiss|slide|ride)")),
    (
        r"font-?awesome|lucide|feather|ionicons|iconify|phosphor|tailwind|/aos|wow(\.min)?\.js|particles|typed(\.umd|\.min)?\.js|webfont|polyfill|html5shiv|modernizr|mathjax|katex|highlight|prism|lazysizes|widgets\.js|platform\.js",
        None,
    ),
    (r"sb-forms", Some(r"data-sb-")),
    (r"alpine", Some(r"\bx-|@")),
    (r"htmx", Some(r"\bhx-")),
    (r"swiper|splide|slick|glide", Some(r"swiper|splide|slick|glide")),
    (r"lightbox|fancybox", Some(r"lightbox|fancybox|portfolio|gallery")),
    (r"flowbite|preline", Some(r"data-\w+-(toggle|target|hide)|data-hs-|\bhs-")),
    (r"recaptcha|hcaptcha|turnstile", Some(r"captcha|sitekey")),
];

static PATTERNS: LazyLock<Vec<(Regex, Option<Regex>)>> = LazyLock::new(|| {
    let compile = |pattern: &str| Regex::new(&format!("(?i){pattern}")).expect("valid pattern");
    LIBRARIES.iter().map(|(address, markup)| (compile(address), markup.map(compile))).collect()
});

static NETWORK_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)fetch|network|load|json|unexpected token|axios|request").expect("valid pattern")
});

impl Stage<'_> {
    /// A clause that names what may be to blame for a fault, other than the page.
    pub fn doubt(&self, fault: &Fault) -> Option<String> {
        let all = self.page.since(LogPosition::default());
        let policy = self.page.browser().policy();
        let needs_backend = |request: &Request| {
            let unserved = policy.static_host && policy.is_home_origin(&request.url) && request.failed();
            unserved
                && (request.is_write() || (policy.absent_backend && !request.url.path().ends_with(".html")))
        };
        let unserved = |request: &Request| {
            format!("{} {} needs a server that is not running here", request.method, request.url.path())
        };
        match fault {
            Fault::Frozen | Fault::DroppedField => return None,
            Fault::RequestFailed(request) => return needs_backend(request).then(|| unserved(request)),
            Fault::Covered => return all.missing_styles(),
            Fault::Unmet if self.status.is_some_and(|status| status >= 400) => return None,
            _ => {}
        }
        if let Some(held) = all.requests.iter().find(|request| request.disposition == Disposition::Held) {
            return Some(format!("{} {} was held back", held.method, shown(held)));
        }
        if all.signals.iter().any(|signal| signal.kind == SignalKind::HeldSocket && signal.caused) {
            return Some("a WebSocket message was held back".to_owned());
        }
        // Data that never came explains what is missing or garbled on screen, but not a control that sends nothing.
        let depends_on_data = !matches!(fault, Fault::Dead(_) | Fault::FormReloads | Fault::FalseThanks);
        let calls = all
            .requests
            .iter()
            .filter(|request| matches!(request.kind.as_str(), "XHR" | "Fetch" | "Document"));
        let lost = |request: &&Request| {
            !policy.owns(&request.url) && (request.disposition == Disposition::Refused || request.failed())
        };
        if let Some(request) = calls.clone().find(|request| depends_on_data && needs_backend(request)) {
            return Some(unserved(request));
        }
        let unrelated = matches!(fault, Fault::Threw(error) if error.message.starts_with("ReferenceError") && !NETWORK_ERROR.is_match(&error.message));
        if let Some(request) = calls
            .filter(|request| request.kind != "Document" || request.top_level)
            .find(lost)
            .filter(|_| depends_on_data && !unrelated)
        {
            return Some(format!("{} could not be reached", shown(request)));
        }
        self.missing_script(&all, fault)
    }

    fn missing_script(&self, all: &Activity, fault: &Fault) -> Option<String> {
        let markup = self.subject.as_ref().map_or("", |subject| &subject.markup);
        let undefined = match fault {
            Fault::Threw(error) => {
                error.message.strip_suffix(" is not defined").and_then(|rest| rest.rsplit(' ').next())
            }
            _ => None,
        };
        // A script that stopped at a library's missing name has left its own controls unwired.
        let stops_at =
            |script: &Request, name: &str| script.url.as_str().to_lowercase().contains(&name.to_lowercase());
        let names: Vec<_> = all
            .errors
            .iter()
            .filter_map(|error| error.message.strip_suffix(" is not defined")?.rsplit(' ').next())
            .collect();
        let may_own = |script: &&Request| match PATTERNS
            .iter()
            .find(|(address, _)| address.is_match(script.url.as_str()))
        {
            Some((_, owned)) => {
                let blamed = names.iter().filter(|name| **name != "tailwind" || undefined == Some(**name));
                owned.as_ref().is_some_and(|owned| owned.is_match(markup))
                    || blamed.clone().any(|name| stops_at(script, name))
            }
            None => true,
        };
        let scripts = || all.requests.iter().filter(|request| request.kind == "Script");
        // Many pages fall back on a copy of their own.
        let replaced = |missing: &Request| {
            scripts().any(|other| {
                !did_not_load(other)
                    && other.url != missing.url
                    && stem(other) == stem(missing)
                    && !matches!(stem(other), "index" | "main" | "app" | "script" | "")
            })
        };
        let script = scripts().filter(|script| did_not_load(script) && !replaced(script)).find(may_own)?;
        Some(format!("the script {} did not load", shown(script)))
    }
}

impl Activity {
    /// A clause that names a missing style sheet, without which the page does not look as it would to a visitor.
    pub fn missing_styles(&self) -> Option<String> {
        let lays_out = |request: &&Request| {
            let address = request.url.as_str().to_lowercase();
            let only_type = ["font", "icon"].iter().any(|word| address.contains(word));
            (request.kind == "Stylesheet" && !only_type)
                || (request.kind == "Script" && address.contains("tailwind"))
        };
        let missing = self.requests.iter().filter(|request| did_not_load(request)).find(lays_out)?;
        Some(format!("the styles of {} did not load", shown(missing)))
    }
}

/// A script's name without its version or endings: `jquery` of `jquery-3.7.1.min.js`.
fn stem(request: &Request) -> &str {
    let name = request.url.path().rsplit('/').next().unwrap_or_default();
    name.split(|c: char| c.is_ascii_digit())
        .next()
        .unwrap_or(name)
        .trim_end_matches("js")
        .trim_end_matches("min.")
        .trim_end_matches(['-', '.', '@'])
}

fn did_not_load(request: &Request) -> bool {
    request.disposition == Disposition::Refused || request.failed()
}

fn shown(request: &Request) -> String {
    let host =
        request.url.host_str().filter(|host| !matches!(*host, "127.0.0.1" | "localhost")).unwrap_or_default();
    text::clip(&format!("{host}{}", request.url.path()), 120)
}
