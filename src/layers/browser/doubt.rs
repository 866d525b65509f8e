//! When a failure may be our own doing: a write that we held, or a script that did not load.

use std::sync::LazyLock;

use regex::Regex;

use super::rule::Dependence;
use crate::driver::Disposition;
use crate::driver::observation::{Effect, HostKind, Moment, Request, Signal, SignalKind, Transition};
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

/// Each holds a clause that names what may be to blame, other than the page.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Doubt {
    /// We kept an answer from the page, so nothing is known.
    Hindered(String),
    /// Something that the page needs did not load, and might not for a visitor either.
    Missing(String),
}

impl Doubt {
    pub fn clause(&self) -> &str {
        let (Self::Hindered(clause) | Self::Missing(clause)) = self;
        clause
    }

    pub fn of(moment: Moment, dependence: &Dependence) -> Option<Self> {
        let (host, requests) = (moment.trace.host, || moment.so_far().iter().flat_map(Transition::requests));
        let thrown = match dependence {
            Dependence::Nothing => return None,
            Dependence::Rows => return made_up_rows(requests()).map(Self::Missing),
            Dependence::Answer(request) => return unserved(request, host),
            Dependence::Styles => return missing_styles(requests()).map(Self::Missing),
            Dependence::AnyScript => {
                let script = requests().find(|request| request.kind == "Script" && did_not_load(request));
                return script.map(missing).or(missing_styles(requests()).map(Self::Missing));
            }
            Dependence::Thrown(message) => Some(message.as_str()),
            Dependence::Code | Dependence::Data => None,
        };
        if let Some(clause) = (0..=moment.index).find_map(|index| held_back(moment, index, dependence)) {
            return Some(Self::Hindered(clause));
        }
        // Data that never came explains what is missing or garbled on screen, but not a control that sends nothing.
        let needs_data = !matches!(dependence, Dependence::Code);
        let is_needed =
            |request: &&Request| request.kind == "Script" || (needs_data && request.kind != "Image");
        if let Some(pointer) = requests().filter(|request| request.got_pointer).find(is_needed) {
            return Some(Self::Hindered(format!("Git LFS has not fetched {}", shown(pointer))));
        }
        let calls =
            || requests().filter(|request| needs_data && (request.is_for_data() || request.top_level));
        if let Some(doubt) = calls().find_map(|request| unserved(request, host)) {
            return Some(doubt);
        }
        let lost = calls().find(|request| !request.own && did_not_load(request));
        let lost = lost.map(|request| format!("{} could not be reached", shown(request)));
        let clause = lost.or(made_up_rows(calls()));
        match clause.filter(|_| !thrown.is_some_and(|message| message.starts_with("ReferenceError"))) {
            Some(clause) => Some(Self::Missing(clause)),
            None => owning_script(moment, thrown).map(missing),
        }
    }
}

/// What was held back at an earlier step of the trace or at this one, if the fault may follow from it.
fn held_back(moment: Moment, index: usize, dependence: &Dependence) -> Option<String> {
    static LACKS_VALUE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(undefined|null)|not iterable").expect("valid pattern"));
    let (then, is_this_input) = (&moment.trace.transitions[index], index >= moment.input_began().index);
    let thrown = if let Dependence::Thrown(message) = dependence { Some(message.as_str()) } else { None };
    let may_follow = |caused: bool| match thrown {
        Some(message) if message.contains("Failed to fetch") || message.contains("Network Error") => true,
        Some(message) if message.starts_with("ReferenceError") => false,
        // What a timer sends in the background feeds neither the page nor the input.
        _ if !caused && !then.is_load() && !then.loaded_document() => false,
        _ if is_this_input => true,
        Some(message) => LACKS_VALUE.is_match(message) && moment.now().reaction.missing.is_empty(),
        None => matches!(dependence, Dependence::Data),
    };
    then.effects.iter().find_map(|effect| match effect {
        Effect::Request(held)
            if held.disposition == Disposition::Held && held.kind != "Ping" && may_follow(held.caused) =>
        {
            let why = if held.refusal.is_some() {
                "needs more than the throw-away Supabase has"
            } else {
                "was held back"
            };
            Some(format!("{} {} {why}", held.method, shown(held)))
        }
        Effect::Signal(Signal { kind: SignalKind::HeldSocket, caused, .. }) if may_follow(*caused) => {
            Some("a WebSocket message was held back".to_owned())
        }
        _ => None,
    })
}

/// Our own server of files answers no write, and nothing that the project's backend would.
pub(super) fn unserved(request: &Request, host: HostKind) -> Option<Doubt> {
    let is_backend = request.is_write() || (host.lacks_backend() && !request.url.path().ends_with(".html"));
    let clause = format!("{} {} needs a server that is not running here", request.method, request.url.path());
    (host.is_static() && request.refusal.is_none() && request.own && request.failed() && is_backend)
        .then_some(Doubt::Hindered(clause))
}

fn made_up_rows<'r>(mut requests: impl Iterator<Item = &'r Request>) -> Option<String> {
    let table = requests.find_map(|request| request.got_samples.as_ref())?;
    Some(format!("the rows of {table} are made up, and may not be as the app expects"))
}

fn missing(script: &Request) -> Doubt {
    Doubt::Missing(format!("the script {} did not load", shown(script)))
}

fn undefined_name(message: &str) -> Option<&str> {
    message.strip_suffix(" is not defined")?.rsplit(' ').next()
}

/// A script that did not load, and that could have brought the control to life.
fn owning_script<'t>(moment: Moment<'t>, thrown: Option<&str>) -> Option<&'t Request> {
    // A script that stopped at a library's missing name has left its own controls unwired.
    let errors = moment.so_far().iter().flat_map(Transition::errors);
    let names: Vec<_> = errors
        .filter_map(|error| undefined_name(&error.message))
        .filter(|name| *name != "tailwind" || thrown.and_then(undefined_name) == Some(name))
        .map(str::to_lowercase)
        .collect();
    let may_own = |script: &&Request| {
        let library = PATTERNS.iter().find(|(address, _)| address.is_match(script.url.as_str()));
        library.is_none_or(|(_, owned)| {
            owned.as_ref().is_some_and(|owned| owned.is_match(&moment.now().markup))
                || names.iter().any(|name| script.url.as_str().to_lowercase().contains(name))
        })
    };
    let scripts =
        || moment.so_far().iter().flat_map(Transition::requests).filter(|request| request.kind == "Script");
    // Many pages fall back on a copy of their own.
    let is_replaced = |missing: &Request| {
        let is_copy = |other: &Request| {
            !did_not_load(other) && other.url != missing.url && stem(other) == stem(missing)
        };
        !matches!(stem(missing), "index" | "main" | "app" | "script" | "") && scripts().any(is_copy)
    };
    scripts().filter(|script| did_not_load(script) && !is_replaced(script)).find(may_own)
}

/// A clause that names a missing style sheet, without which the page does not look as it would to a visitor.
pub fn missing_styles<'r>(requests: impl IntoIterator<Item = &'r Request>) -> Option<String> {
    let lays_out = |request: &&Request| {
        let address = request.url.as_str().to_lowercase();
        let only_type = ["font", "icon"].iter().any(|word| address.contains(word));
        (request.kind == "Stylesheet" && !only_type)
            || (request.kind == "Script" && address.contains("tailwind"))
    };
    let missing = requests.into_iter().filter(|request| did_not_load(request)).find(lays_out)?;
    Some(format!("the styles of {} did not load", shown(missing)))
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

/// What the site's own policy forbids is missing for every visitor, and excuses nothing.
fn did_not_load(request: &Request) -> bool {
    !request.is_forbidden && (request.disposition == Disposition::Refused || request.failed())
}

fn shown(request: &Request) -> String {
    let host =
        request.url.host_str().filter(|host| !matches!(*host, "127.0.0.1" | "localhost")).unwrap_or_default();
    text::clip(&format!("{host}{}", request.url.path()), 120)
}
