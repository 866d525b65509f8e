//! The variables that a confined command inherits.

use std::ffi::OsString;

use url::Url;

use crate::redact;

/// What toolchains need in order to run.
const PLAIN: &[&str] = &[
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "TZ",
    "TMPDIR",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "NO_PROXY",
    "no_proxy",
    "PIP_CERT",
    "COREPACK_INTEGRITY_KEYS",
];

/// How they reach their registries. Each may hold a password.
const ADDRESSES: &[&str] = &[
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "http_proxy",
    "https_proxy",
    "npm_config_registry",
    "NPM_CONFIG_REGISTRY",
    "PIP_INDEX_URL",
    "COREPACK_NPM_REGISTRY",
];

/// A stranger's code gets the addresses without their credentials.
pub(super) fn inherited(is_for_stranger: bool) -> impl Iterator<Item = (&'static str, OsString)> {
    let plain = PLAIN.iter().filter_map(|name| Some((*name, std::env::var_os(name)?)));
    plain.chain(ADDRESSES.iter().filter_map(move |name| {
        let address = std::env::var(name).ok()?;
        let given = if is_for_stranger { without_credentials(&address)? } else { address };
        Some((*name, given.into()))
    }))
}

/// Nothing, where a token is part of the path or the query, since the rest is of no use without it.
fn without_credentials(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
    let bare = format!("{scheme}://{}", rest.rsplit('@').next()?);
    let url = Url::parse(&bare).ok()?;
    (url.query().is_none() && !url.path().split('/').any(redact::value::is_random)).then_some(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_loses_its_credentials_or_is_left_out() {
        for (address, left) in [
            ("http://ci:p@ss/word@proxy.example:3128", Some("http://proxy.example:3128")),
            ("ci:secret@proxy.example:3128", Some("http://proxy.example:3128")),
            ("https://registry.example/npm/", Some("https://registry.example/npm/")),
            ("https://registry.example/k3Xv9Qm2Lp7Zt4Rw8Bn1/npm/", None),
            ("https://registry.example/simple?token=1", None),
        ] {
            assert_eq!(without_credentials(address).as_deref(), left, "{address}");
        }
    }
}
