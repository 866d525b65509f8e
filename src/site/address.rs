//! Addresses: how they are named, compared, and mapped from production onto the preview.

use percent_encoding::percent_decode_str;
use url::{Position, Url};

/// Stands for every address that cannot be parsed.
pub const INVALID: &str = "about:invalid";

/// The folder that holds an address, without query or fragment.
pub fn folder_of(url: &Url) -> Url {
    url.join("./").unwrap_or_else(|_| url.clone())
}

pub fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// An address of the site as a person would write it: without the origin, which differs between runs.
pub fn shown(url: &Url) -> String {
    decoded(&url[Position::BeforePath..])
}

/// The route in a hash router's address, as in `#/cart` or `#!/cart`.
pub fn hash_route(url: &Url) -> Option<&str> {
    let fragment = url.fragment()?;
    Some(fragment.strip_prefix('!').unwrap_or(fragment)).filter(|route| route.starts_with('/'))
}

/// The same for every spelling that static hosts answer with one page: `/a`, `/a/`, `/a.html`, `/a/index.html`.
pub fn page_key(path: &str) -> &str {
    let bare = path.strip_suffix(".html").or_else(|| path.strip_suffix(".htm")).unwrap_or(path);
    let bare =
        bare.strip_suffix("index").filter(|rest| rest.is_empty() || rest.ends_with('/')).unwrap_or(bare);
    bare.trim_end_matches('/')
}

/// As [`page_key`], with the fragment that tells one view of a single-page app from another.
pub fn view_key(url: &Url) -> (String, Option<String>) {
    (page_key(url.path()).to_owned(), url.fragment().map(str::to_owned))
}

/// The lower-case extension of a path's last segment, or nothing.
pub fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// The picture behind an address of a framework's or a host's resizing service.
pub fn before_resizing(address: &str) -> Option<String> {
    let (path, query) = address.split_once('?')?;
    let is_service = ["/_next/image", "/_vercel/image", "/.netlify/images", "/_image"]
        .iter()
        .any(|name| path.trim_end_matches('/').ends_with(name));
    let mut pairs = url::form_urlencoded::parse(query.as_bytes()).filter(|_| is_service);
    pairs.find(|(key, _)| key == "url" || key == "href").map(|(_, original)| original.into_owned())
}

/// Whether two addresses have one host, with or without `www.`.
pub fn same_host(one: &Url, other: &Url) -> bool {
    fn bare(url: &Url) -> Option<&str> {
        url.host_str().map(|host| host.trim_start_matches("www."))
    }
    bare(one).is_some() && bare(one) == bare(other) && one.port() == other.port()
}

/// Where the site lives in production, and the folder of the preview that stands for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Production {
    /// Both end with a slash.
    pub folder: Url,
    pub preview: Url,
}

impl Production {
    /// The preview's address for one in production. The scheme and a leading `www.` do not matter.
    pub fn onto_preview(&self, url: &Url) -> Option<Url> {
        if !matches!(url.scheme(), "http" | "https") || !same_host(url, &self.folder) {
            return None;
        }
        let rest = url.path().strip_prefix(self.folder.path().trim_end_matches('/'))?;
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        let mut mapped = self.preview.clone();
        mapped.set_path(&format!("{}{rest}", self.preview.path()));
        mapped.set_query(url.query());
        mapped.set_fragment(url.fragment());
        Some(mapped)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    fn production(folder: &str, preview: &str) -> Production {
        Production {
            folder: url(&format!("https://shop.example/{folder}")),
            preview: url(&format!("http://127.0.0.1:4100/{preview}")),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn mapping_keeps_the_route_query_and_fragment(
            folder in "([a-z]{1,5}/){0,2}",
            preview in "([a-z]{1,5}/){0,2}",
            host in "https?://(www\\.)?(shop|SHOP)\\.example",
            route in "([a-zA-Z0-9é:@ _-]{1,6}/){0,3}[a-z0-9]{0,5}(\\.html)?(\\?[a-z]=[a-z/]{0,4})?(#/?[a-z]{0,4})?",
        ) {
            let mapped = production(&folder, &preview).onto_preview(&url(&format!("{host}/{folder}{route}")));
            prop_assert_eq!(mapped, Some(url(&format!("http://127.0.0.1:4100/{preview}{route}"))));
        }

        #[test]
        fn mapping_never_leaves_the_preview(folder in "([a-z]{1,2}/)?", path in "([/\\\\.@:a?#]|%2e|%2f|\\PC){0,20}") {
            let production = production(&folder, "app/");
            let address = Url::parse(&format!("https://shop.example/{folder}{path}"));
            if let Some(mapped) = address.ok().and_then(|address| production.onto_preview(&address)) {
                prop_assert!(mapped.as_str().starts_with(production.preview.as_str()), "{mapped}");
            }
        }

        #[test]
        fn lookalike_hosts_and_folders_are_not_mapped(extra in "[a-v]{1,5}") {
            let production = production("docs/", "");
            for address in [
                format!("https://{extra}shop.example/docs/"),
                format!("https://{extra}.shop.example/docs/"),
                format!("https://shop.example.{extra}/docs/"),
                format!("https://shop.example@{extra}.example.org/docs/"),
                format!("https://shop.example/docs{extra}"),
            ] {
                prop_assert_eq!(production.onto_preview(&url(&address)), None);
            }
        }

        #[test]
        fn spellings_of_a_page_share_a_key(path in "(/[a-h]{1,6}){1,3}") {
            for ending in ["/", ".html", "/index.html", "/index.htm"] {
                let spelling = format!("{path}{ending}");
                prop_assert_eq!(page_key(&spelling), &path);
            }
        }
    }
}
