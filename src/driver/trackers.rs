//! Analytics, advertising, error reporting and hosts' toolbars, whose requests never leave the browser.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

#[rustfmt::skip]
const DOMAINS: &[&str] = &[
    "google-analytics.com", "analytics.google.com", "googletagmanager.com", "googletagservices.com",
    "googlesyndication.com", "googleadservices.com", "doubleclick.net", "adservice.google.com",
    "connect.facebook.net", "ads-twitter.com", "analytics.twitter.com", "analytics.tiktok.com", "ads.linkedin.com",
    "snap.licdn.com", "bat.bing.com", "clarity.ms", "ct.pinterest.com", "sc-static.net", "amazon-adsystem.com",
    "adnxs.com", "criteo.com", "criteo.net", "taboola.com", "outbrain.com", "carbonads.com", "carbonads.net",
    "buysellads.com", "ethicalads.io", "scorecardresearch.com", "quantserve.com", "hotjar.com", "hotjar.io",
    "segment.com", "segment.io", "mixpanel.com", "mxpnl.com", "amplitude.com", "heapanalytics.com", "posthog.com",
    "plausible.io", "usefathom.com", "simpleanalyticscdn.com", "umami.is", "goatcounter.com", "gc.zgo.at",
    "matomo.cloud", "statcounter.com", "mc.yandex.ru", "hm.baidu.com", "cloudflareinsights.com", "fullstory.com",
    "mouseflow.com", "crazyegg.com", "logrocket.io", "lr-ingest.io", "lr-in.com", "hs-analytics.net",
    "vercel-insights.com", "vercel-scripts.com", "sentry.io", "sentry-cdn.com", "bugsnag.com", "rollbar.com",
    "trackjs.com", "raygun.io", "honeybadger.io", "nr-data.net", "js-agent.newrelic.com",
    "datadoghq-browser-agent.com", "browser-intake-datadoghq.com", "browser-intake-datadoghq.eu",
    "vercel.live", "netlify-cdp-loader.netlify.app", "cdn.gpteng.co",
];

/// Collectors that hosts and self-hosted tools put on the site's own origin.
static PATHS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^/(_vercel/(insights|speed-insights)/|_next-live/|cdn-cgi/(rum|zaraz)|\.netlify/scripts/(rum|cdp)|~flock\.js|~api/analytics|gtag/js|g/collect)|/(matomo|piwik)\.(js|php)$|/api/\d+/envelope/?$",
    )
    .expect("valid pattern")
});

/// The globals that those scripts would have defined.
static GLOBALS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\b(ga|gtag|_gaq|_gat|_paq|dataLayer|fbq|twq|ttq|hj|clarity|analytics|mixpanel|amplitude|heap|posthog|plausible|fathom|umami|Sentry|Bugsnag|Rollbar|LogRocket|DD_RUM|newrelic|adsbygoogle|googletag)(\.\w+)* is not (defined|a function)",
    )
    .expect("valid pattern")
});

pub fn is_tracker(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let below =
        |domain: &&str| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    DOMAINS.iter().any(below)
        || (host == "www.facebook.com" && url.path() == "/tr")
        || PATHS.is_match(url.path())
}

/// Whether an error says no more than that a tracker's script is absent.
pub fn misses_tracker(message: &str) -> bool {
    GLOBALS.is_match(message)
}
