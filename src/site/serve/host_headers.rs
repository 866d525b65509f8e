//! The response headers that a project declares for its host.

use std::sync::LazyLock;

use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use globset::{GlobBuilder, GlobMatcher};
use regex::{Captures, Regex};
use serde_json::Value;

use super::host_files::{HostFiles, items};
use crate::driver::SUPABASE_DOMAINS;

const RULE_LIMIT: usize = 1000;
/// These are the server's own business, or Netlify's password.
const NOT_SET: [&str; 5] = ["content-length", "transfer-encoding", "connection", "location", "basic-auth"];
/// Here the site and its throw-away backend have these addresses.
const THIS_MACHINE: &str = "http://127.0.0.1:*";

#[derive(Debug, Default)]
pub(super) struct HostHeaders(Vec<HeaderRule>);

#[derive(Debug)]
struct HeaderRule {
    paths: Paths,
    /// A name with no value takes away what an earlier rule gave.
    headers: Vec<(HeaderName, Option<HeaderValue>)>,
}

#[derive(Debug)]
enum Paths {
    Pattern(fancy_regex::Regex),
    Glob(GlobMatcher),
}

type Written = Vec<(String, Option<String>)>;

impl HostHeaders {
    /// `is_production` tells whether a host's name is the site's own.
    pub fn read(files: &HostFiles, is_production: impl Fn(&str) -> bool) -> Self {
        let mut netlify = blocks(&files.headers);
        netlify.extend(
            items(&files.netlify["headers"])
                .filter_map(|rule| Some((rule["for"].as_str()?, table(&rule["values"])))),
        );
        // There the most specific rule wins, and on the other hosts the last.
        netlify.sort_by_key(|(path, _)| path.trim_end_matches('*').len());
        let netlify = netlify.into_iter().map(|(path, headers)| (Paths::of_route(path), headers));

        let is_for_all = |rule: &&Value| rule["has"].is_null() && rule["missing"].is_null();
        let vercel = items(&files.vercel["headers"]).filter(is_for_all);
        let vercel =
            vercel.map(|rule| (rule["source"].as_str().and_then(Paths::of_route), pairs(&rule["headers"])));
        let routes = items(&files.vercel["routes"]).filter(is_for_all);
        let routes =
            routes.map(|rule| (rule["src"].as_str().and_then(Paths::of_pattern), table(&rule["headers"])));
        let firebase = items(&files.firebase["headers"]).map(|rule| {
            let by_glob = rule["source"].as_str().or(rule["glob"].as_str()).and_then(Paths::of_glob);
            (by_glob.or_else(|| Paths::of_pattern(rule["regex"].as_str()?)), pairs(&rule["headers"]))
        });
        let rule = |(paths, written): (Option<Paths>, Written)| {
            let headers =
                written.into_iter().filter_map(|(name, value)| header(&name, value, &is_production));
            Some(HeaderRule { paths: paths?, headers: headers.collect() })
        };
        Self(netlify.chain(vercel).chain(routes).chain(firebase).take(RULE_LIMIT).filter_map(rule).collect())
    }

    pub fn apply(&self, path: &str, to: &mut HeaderMap) {
        for HeaderRule { headers, .. } in self.0.iter().filter(|rule| rule.paths.cover(path)) {
            headers.iter().for_each(|(name, _)| drop(to.remove(name)));
            for (name, value) in headers {
                value.iter().for_each(|value| _ = to.append(name, value.clone()));
            }
        }
    }
}

impl Paths {
    /// With `*`, `:name`, `:name*` and groups of a regular expression.
    fn of_route(route: &str) -> Option<Self> {
        static PART: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?::\w+)?(?<group>\(.*\))|(?<rest>/:\w+\*)|(?<any>:\w+\+|\*+)|(?<name>:\w+)|.")
                .expect("valid pattern")
        });
        let translate = |part: &Captures| match ["rest", "any", "name"].map(|name| part.name(name).is_some())
        {
            [true, ..] => "(/.*)?".to_owned(),
            [_, true, _] => ".*".to_owned(),
            [.., true] => "[^/]+".to_owned(),
            _ => {
                part.name("group").map_or_else(|| regex::escape(&part[0]), |group| group.as_str().to_owned())
            }
        };
        // A rule for one host, such as a preview's `noindex`, is not for every copy of the site.
        let path = Some(route.trim_end_matches('/')).filter(|_| !route.contains("://"))?;
        Self::of_pattern(&format!("{}/?", PART.replace_all(path, translate)))
    }

    fn of_pattern(pattern: &str) -> Option<Self> {
        fancy_regex::Regex::new(&format!("^(?:{pattern})$")).ok().map(Self::Pattern)
    }

    fn of_glob(glob: &str) -> Option<Self> {
        static ONE_OF: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"@\(([^)]*)\)").expect("valid pattern"));
        let glob = ONE_OF.replace_all(glob, |found: &Captures| format!("{{{}}}", found[1].replace('|', ",")));
        let glob =
            GlobBuilder::new(&format!("/{}", glob.trim_start_matches('/'))).literal_separator(true).build();
        Some(Self::Glob(glob.ok()?.compile_matcher()))
    }

    fn cover(&self, path: &str) -> bool {
        match self {
            Self::Pattern(pattern) => pattern.is_match(path).unwrap_or(false),
            Self::Glob(glob) => glob.is_match(path),
        }
    }
}

/// In `_headers`, each path is followed by its headers.
fn blocks(text: &str) -> Vec<(&str, Written)> {
    let mut blocks: Vec<(&str, Written)> = Vec::new();
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')) {
        let written = match (line.strip_prefix('!'), line.split_once(':')) {
            _ if line.starts_with(['/', '*']) || line.starts_with("https://") => {
                blocks.push((line, Vec::new()));
                continue;
            }
            (Some(name), _) => (name.to_owned(), None),
            (None, Some((name, value))) => (name.to_owned(), Some(value.to_owned())),
            (None, None) => continue,
        };
        if let Some((_, headers)) = blocks.last_mut() {
            headers.push(written);
        }
    }
    blocks
}

fn table(values: &Value) -> Written {
    let values = values.as_object().into_iter().flatten();
    values.filter_map(|(name, value)| Some((name.clone(), Some(value.as_str()?.to_owned())))).collect()
}

fn pairs(list: &Value) -> Written {
    items(list)
        .filter_map(|pair| Some((pair["key"].as_str()?.to_owned(), Some(pair["value"].as_str()?.to_owned()))))
        .collect()
}

fn header(
    name: &str,
    value: Option<String>,
    is_production: impl Fn(&str) -> bool,
) -> Option<(HeaderName, Option<HeaderValue>)> {
    let name = HeaderName::try_from(name.trim()).ok().filter(|name| !NOT_SET.contains(&name.as_str()))?;
    let Some(value) = value.map(|value| crate::text::one_line(&value)) else { return Some((name, None)) };
    let value =
        if name == header::CONTENT_SECURITY_POLICY { for_this_machine(&value, is_production) } else { value };
    Some((name, Some(value.try_into().ok()?)))
}

/// Wherever a policy allows the site or its Supabase by their real addresses, it allows them here too.
fn for_this_machine(policy: &str, is_production: impl Fn(&str) -> bool) -> String {
    let stands_here = |source: &str| {
        let host = source
            .trim_start_matches("https://")
            .trim_start_matches("*.")
            .split('/')
            .next()
            .unwrap_or_default();
        source == "https:"
            || SUPABASE_DOMAINS.iter().any(|domain| host.ends_with(domain))
            || (host.contains('.') && is_production(host))
    };
    let adapt = |directive: &str| match directive.split_whitespace().skip(1).any(stands_here) {
        true => format!("{directive} {THIS_MACHINE}"),
        false => directive.to_owned(),
    };
    let directives = policy.split(';').map(str::trim);
    Vec::from_iter(
        directives
            .filter(|one| *one != "upgrade-insecure-requests" && !one.starts_with("report-"))
            .map(adapt),
    )
    .join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::Tree;

    fn sent(file: &str, text: &str, path: &str) -> String {
        let files = HostFiles::read("/absent".as_ref(), &Tree::in_memory(&[(file, text)]));
        let mut headers = HeaderMap::new();
        HostHeaders::read(&files, |host| host == "kiln.example").apply(path, &mut headers);
        Vec::from_iter(headers.iter().map(|(name, value)| format!("{name}: {}", value.to_str().unwrap())))
            .join("\n")
    }

    #[test]
    fn each_hosts_file_sets_headers_on_its_paths_alone() {
        let rule = |source: &str| serde_json::json!({ "headers": [{ "source": source, "headers": [{ "key": "X-A", "value": "1" }] }] });
        for (file, text) in [
            (
                "_headers",
                "/shop/*\r\n\tX-A: 1\r\n# old\r\n/*\r\n  X-A: 0\r\n/help\r\n  ! X-A\r\nhttps://kiln.example/*\r\n  X-B: 1",
            ),
            ("netlify.toml", "[[headers]]\nfor = '/shop/*'\n[headers.values]\nX-A = '''\n1'''"),
            ("vercel.json", &rule("/((?!help).*)").to_string()),
            ("vercel.json", &rule("/shop/:rest*").to_string()),
            ("firebase.json", &format!(r#"{{ "hosting": {} }}"#, rule("**/*.@(html|js)"))),
        ] {
            assert_eq!(sent(file, text, "/shop/mugs/a.html"), "x-a: 1", "{text}");
            assert_eq!(sent(file, text, "/help"), "", "{text}");
        }
    }

    #[test]
    fn a_policy_that_names_the_sites_own_host_allows_it_here() {
        let policy =
            "script-src https://kiln.example; img-src https://cdn.example; upgrade-insecure-requests";
        assert_eq!(
            sent("_headers", &format!("/*\n Content-Security-Policy: {policy}"), "/"),
            "content-security-policy: script-src https://kiln.example http://127.0.0.1:*; img-src https://cdn.example"
        );
    }
}
