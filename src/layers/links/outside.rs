//! Asking other sites for an address, without ever being led into a private network.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header;
use url::{Host, Url};

use crate::site::http::{self, USER_AGENT};

const PATIENCE: Duration = Duration::from_secs(10);
const REDIRECT_LIMIT: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum OutsideStatus {
    Alive,
    /// Both complete a sentence about the address.
    Dead(String),
    Doubtful(String),
    /// It, or a redirect from it, leads where we do not go.
    Private,
}

pub(super) struct OutsideClient {
    client: reqwest::Client,
    may_contact: fn(IpAddr) -> bool,
}

/// Whether an address is on the public internet.
pub(super) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_reserved = matches!(
                v4.octets(),
                [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(v4.is_private()
                || v4.is_loopback()
                || v4.is_link_local()
                || v4.is_documentation()
                || is_reserved)
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 carry an IPv4 address inside.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [0x2001, 0 | 0xdb8, ..] => false,
            [first, ..] => first & 0xe000 == 0x2000,
        },
    }
}

impl OutsideClient {
    pub fn new(may_contact: fn(IpAddr) -> bool) -> Option<Self> {
        let builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(USER_AGENT)
            .timeout(PATIENCE);
        // Through a proxy, the proxy's own name is what gets resolved, and it is usually private.
        let has_proxy = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"]
            .iter()
            .any(|name| std::env::var_os(name).is_some());
        let builder = if has_proxy { builder } else { builder.dns_resolver(ScreeningResolver(may_contact)) };
        Some(Self { client: builder.build().ok()?, may_contact })
    }

    /// A dead address is asked for twice.
    pub async fn visit(&self, url: &Url) -> OutsideStatus {
        match self.follow(url.clone()).await {
            OutsideStatus::Dead(_) => self.follow(url.clone()).await,
            outside_status => outside_status,
        }
    }

    async fn follow(&self, mut url: Url) -> OutsideStatus {
        for _ in 0..=REDIRECT_LIMIT {
            if let Some(outside_status) = self.screen(&url).await {
                return outside_status;
            }
            let response =
                match self.client.get(url.clone()).header(header::ACCEPT, "text/html,*/*").send().await {
                    Ok(response) => response,
                    Err(error) if error.is_timeout() => {
                        return OutsideStatus::Doubtful(format!(
                            "did not answer within {} s",
                            PATIENCE.as_secs()
                        ));
                    }
                    Err(error) => {
                        return OutsideStatus::Doubtful(format!(
                            "could not be reached ({})",
                            http::cause(&error)
                        ));
                    }
                };
            let next =
                response.headers().get(header::LOCATION).and_then(|to| url.join(to.to_str().ok()?).ok());
            match (response.status().as_u16(), next) {
                (300..400, Some(next)) if matches!(next.scheme(), "http" | "https") => url = next,
                (..400, _) => return OutsideStatus::Alive,
                (status @ (404 | 410), _) => {
                    return OutsideStatus::Dead(format!("does not exist ({status})"));
                }
                (status, _) => return OutsideStatus::Doubtful(format!("answers with status {status}")),
            }
        }
        OutsideStatus::Doubtful("keeps redirecting".to_owned())
    }

    /// What is known of an address without contacting it.
    async fn screen(&self, url: &Url) -> Option<OutsideStatus> {
        let addresses: Vec<IpAddr> = match url.host()? {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(name) if is_local_name(name) => return Some(OutsideStatus::Private),
            Host::Domain(name) => match tokio::net::lookup_host((name, 0)).await {
                Ok(found) => found.map(|address| address.ip()).collect(),
                Err(error) => return Some(of_failed_lookup(&error.to_string())),
            },
        };
        addresses.into_iter().any(|address| !(self.may_contact)(address)).then_some(OutsideStatus::Private)
    }
}

fn is_local_name(name: &str) -> bool {
    let name = name.trim_end_matches('.');
    !name.contains('.')
        || [".localhost", ".local", ".internal", ".lan", ".home.arpa"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

/// A resolver that cannot be reached says nothing about the name.
fn of_failed_lookup(error: &str) -> OutsideStatus {
    match ["not known", "No address", "does not resolve"].iter().any(|words| error.contains(words)) {
        true => OutsideStatus::Dead("names a host that does not exist".to_owned()),
        false => OutsideStatus::Doubtful("names a host that could not be looked up".to_owned()),
    }
}

/// Screens a name again as it is connected to, since it may resolve differently the second time.
struct ScreeningResolver(fn(IpAddr) -> bool);

impl Resolve for ScreeningResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let may_contact = self.0;
        Box::pin(async move {
            let found: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            Ok(Box::new(found.into_iter().filter(move |address| may_contact(address.ip()))) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use axum::http::{StatusCode, Uri};
    use axum::response::IntoResponse;

    use super::*;

    #[test]
    fn only_the_public_internet_is_public() {
        let is = |host: &str| match Url::parse(&format!("http://{host}/")).unwrap().host().unwrap() {
            Host::Ipv4(address) => is_public(address.into()),
            Host::Ipv6(address) => is_public(address.into()),
            Host::Domain(name) => !is_local_name(name),
        };
        let v4 = [
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "127.0.0.1",
            "0.0.0.0",
            "169.254.1.1",
            "100.64.0.1",
            "2130706433",
            "0x7f.1",
        ];
        let others = [
            "[::1]",
            "[::]",
            "[fe80::1]",
            "[fd00::1]",
            "[::ffff:10.0.0.1]",
            "[64:ff9b::a00:1]",
            "localhost",
            "db.internal.",
            "intranet",
        ];
        assert_eq!(v4.iter().chain(&others).find(|host| is(host)), None);
        assert_eq!(
            ["93.184.215.14", "172.32.0.1", "[2606:4700::1]", "example.com"].iter().find(|host| !is(host)),
            None
        );
    }

    #[test]
    fn only_an_unknown_name_is_dead() {
        assert!(matches!(
            of_failed_lookup("failed to lookup address information: Name or service not known"),
            OutsideStatus::Dead(_)
        ));
        assert!(matches!(
            of_failed_lookup("Temporary failure in name resolution"),
            OutsideStatus::Doubtful(_)
        ));
    }

    async fn serve(address: &str, router: axum::Router) -> String {
        let listener = tokio::net::TcpListener::bind((address, 0)).await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, router).await });
        url
    }

    #[tokio::test]
    async fn answers_are_graded_and_a_redirect_is_screened() {
        let hits = Arc::new(AtomicUsize::new(0));
        let counter = hits.clone();
        let count = async move || counter.fetch_add(1, Ordering::Relaxed).to_string();
        let private = serve("127.0.0.2", axum::Router::new().fallback(count)).await;
        let answer = async move |uri: Uri| match uri.path()[1..].parse() {
            Ok(status) => StatusCode::from_u16(status).unwrap().into_response(),
            Err(_) => axum::response::Redirect::to(if uri.path() == "/moved" { "/410" } else { &private })
                .into_response(),
        };
        let public = serve("127.0.0.1", axum::Router::new().fallback(answer)).await;
        let client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy()
            .build()
            .unwrap();
        let visitor = OutsideClient { client, may_contact: |address| address == Ipv4Addr::LOCALHOST };
        let outside_status =
            async |path: &str| visitor.visit(&Url::parse(&format!("{public}/{path}")).unwrap()).await;

        assert_eq!(outside_status("200").await, OutsideStatus::Alive);
        assert_eq!(outside_status("404").await, OutsideStatus::Dead("does not exist (404)".to_owned()));
        assert_eq!(outside_status("moved").await, OutsideStatus::Dead("does not exist (410)".to_owned()));
        assert_eq!(
            outside_status("429").await,
            OutsideStatus::Doubtful("answers with status 429".to_owned())
        );
        assert_eq!(
            (outside_status("inward").await, hits.load(Ordering::Relaxed)),
            (OutsideStatus::Private, 0)
        );
    }
}
