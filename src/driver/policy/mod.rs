//! What may be sent to a site, by the crawler and by the browser.

mod address;
mod request;

use std::sync::Arc;

use url::{Host, Origin, Url};

use self::address::Address;
pub use self::address::{Act, Lead};
pub(super) use self::request::Outgoing;
use self::request::Purpose;
use super::accounts::Accounts;
use super::server_data::ServerData;
use super::stand_in::StandIn;
use super::trackers::is_tracker;
use crate::config::Secret;
use crate::process::lock;
use crate::record::Script;

/// Declares `guardSockets` and `guardWorker`.
pub(super) const SOCKET_GUARD: &str = include_str!("sockets.js");
const PAYING: &str = "pay payment payments charge charges checkout purchase billing";

/// Which origins are the site's, and what may leave the browser.
#[derive(Debug, Clone, Default)]
pub struct RequestPolicy {
    /// The site's own origins, the home page's first.
    pub origins: Vec<Origin>,
    /// Whether every other origin is refused.
    pub offline: bool,
    /// Sent to the first origin only.
    pub headers: Vec<(String, Secret)>,
    /// Address prefixes to which writes are really sent: our own servers, and what the user lists.
    pub writable: Vec<String>,
    /// Whether the first origin is our static server, which refuses writes that a real host may handle.
    pub static_host: bool,
    /// Whether the project has a backend that is not running, so that any request for it must fail.
    pub absent_backend: bool,
    /// The paths at which our static server has only Git LFS's pointer to a file.
    pub pointers: Vec<String>,
    /// Controls never to press, by a part of their name or by CSS selector.
    pub avoid: Vec<String>,
    /// Where requests for Supabase go instead.
    pub stand_in: Option<StandIn>,
    /// The data of the servers that we started, or of a backend that the user can reset.
    pub data: Option<Arc<ServerData>>,
    /// Whether nothing that the site itself answers can reach a real backend, so that any control may be pressed.
    pub is_throw_away: bool,
    pub accounts: Arc<Accounts>,
    /// The address by which the user opens the site.
    pub home: Option<Url>,
    /// The user's own scripts, and the one of them that signs in.
    pub journeys: Vec<Script>,
    pub sign_in: Option<Script>,
}

/// How far a page is trusted to act on the world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputPhase {
    /// We have given no input, so what it sends it would send for any visitor.
    #[default]
    Untouched,
    SigningIn,
    Touched,
    /// A journey has pressed something that signs out.
    SigningOut,
    /// We pressed something that signs out, pays, or changes or deletes an account.
    Sealed,
}

/// What is known of the page that sends a request.
#[derive(Debug, Clone, Default)]
pub(super) struct Sender {
    pub phase: InputPhase,
    pub licence: Licence,
    /// Whether it has the session of the user's own account.
    pub is_member: bool,
    /// What was last pressed on it.
    pub lead: Lead,
    /// The address that we ourselves are opening.
    pub opening: Option<Url>,
}

/// What the user has asked of a page, beyond what exploring may do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Licence {
    #[default]
    None,
    /// A journey that runs beside other pages, whose session it must not end.
    Journey,
    SigningOut,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Disposition {
    #[default]
    Sent,
    /// A tracker's request, answered here.
    Answered,
    /// Outside the policy.
    Refused,
    /// It would change what is not ours to change.
    Held,
}

impl RequestPolicy {
    pub fn owns(&self, url: &Url) -> bool {
        self.origins.contains(&url.origin())
    }

    pub fn is_for_stand_in(&self, url: &Url) -> bool {
        self.stand_in.as_ref().is_some_and(|stand_in| stand_in.answers(url))
    }

    /// Whether the backend is ours to write to.
    pub fn is_disposable(&self) -> bool {
        self.stand_in.is_some() || self.data.as_ref().is_some_and(|data| data.keeper.holds_data())
    }

    pub(super) fn restores(&self) -> usize {
        self.data.as_ref().map_or(0, |data| data.restores())
    }

    pub fn is_home_origin(&self, url: &Url) -> bool {
        self.origins.first() == Some(&url.origin())
    }

    /// What a GET of this address may do.
    pub fn act(&self, url: &Url, lead: &Lead) -> Option<Act> {
        Address::new(url, self.home.as_ref()).act(lead).filter(|_| self.home.as_ref() != Some(url))
    }

    /// Whether the crawler must not ask for an address. It never changes data, even where the browser may.
    pub fn spares(&self, url: &Url, lead: &Lead) -> bool {
        let is_harmless = |act| act == Act::Unknown && self.is_throw_away;
        !self.only_serves_files(url) && self.act(url, lead).is_some_and(|act| !is_harmless(act))
    }

    /// Whether a page may be signed in to an account that is the user's, and not a copy.
    pub(super) fn risks_account(&self, is_member: bool) -> bool {
        let is_session = |name: &str| ["cookie", "authorization"].contains(&name.to_lowercase().as_str());
        !self.is_throw_away && (is_member || self.headers.iter().any(|(name, _)| is_session(name)))
    }

    fn only_serves_files(&self, url: &Url) -> bool {
        self.static_host && self.is_home_origin(url)
    }

    /// What a request does, as far as it shows. A guess from an address holds only for a link that is followed.
    pub(super) fn act_of(&self, request: &Outgoing, sender: &Sender) -> Option<Act> {
        let is_followed = request.kind == "Document" && sender.opening.as_ref() != Some(request.url);
        let is_call = matches!(request.kind, "XHR" | "Fetch" | "Ping");
        let least = match () {
            () if !request.is_by_get() => Act::Alters,
            () if sender.licence != Licence::None => Act::Destroys,
            () if is_followed && !self.is_throw_away => Act::Unknown,
            () if is_followed || (is_call && sender.phase != InputPhase::Untouched) => Act::Alters,
            () => Act::Destroys,
        };
        let unled = Lead::default();
        let by_address = self.act(request.url, if is_followed { &sender.lead } else { &unled });
        request.act(&Address::new(request.url, None), by_address).filter(|act| *act >= least)
    }

    pub(super) fn disposition(&self, request: &Outgoing, sender: &Sender) -> Disposition {
        let url = request.url;
        if !matches!(url.scheme(), "http" | "https") {
            return if url.scheme() == "file" { Disposition::Refused } else { Disposition::Sent };
        }
        if is_tracker(url) {
            return Disposition::Answered;
        }
        if self.is_for_stand_in(url) {
            return Disposition::Sent;
        }
        // Leaving for another site is refused below, whatever the link would do there.
        let has_left =
            !matches!(sender.phase, InputPhase::Untouched | InputPhase::SigningIn) && request.leaves_page;
        let is_outward_link = has_left && request.is_by_get() && !self.owns(url);
        if !is_outward_link && self.would_do_harm(request, sender) {
            return Disposition::Held;
        }
        let outside = self.offline || (is_local(url) && !self.lists(url)) || has_left;
        if outside && !self.owns(url) { Disposition::Refused } else { Disposition::Sent }
    }

    fn would_do_harm(&self, request: &Outgoing, sender: &Sender) -> bool {
        let (url, phase) = (request.url, sender.phase);
        if self.only_serves_files(url) || phase == InputPhase::SigningIn {
            return false;
        }
        if phase == InputPhase::Sealed && matches!(request.kind, "Document" | "XHR" | "Fetch" | "Ping") {
            return true;
        }
        let (address, purpose, act) =
            (Address::new(url, None), request.purpose(), self.act_of(request, sender));
        let is_ours = self.is_throw_away && self.lists(url);
        match act {
            Some(Act::SignsOut) => return !is_ours && sender.licence != Licence::SigningOut,
            Some(Act::DeletesAccount) => return !is_ours,
            None if purpose == Purpose::Reads => return false,
            _ => {}
        }
        let is_as_for_any_visitor = phase == InputPhase::Untouched || request.is_sent_on_load;
        if purpose == Purpose::Unknown && act.is_none() && is_as_for_any_visitor {
            return false;
        }
        let is_never_sent = !request.is_by_get()
            && (address.has_word(PAYING)
                || (self.risks_account(sender.is_member)
                    && request.changes_credentials(&address, &lock(&self.accounts.addresses))));
        is_never_sent || !(self.lists(url) || phase == InputPhase::SigningOut)
    }

    fn lists(&self, url: &Url) -> bool {
        self.writable.iter().any(|prefix| {
            let rest = url.as_str().strip_prefix(prefix.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
        })
    }
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            name == "localhost" || name.ends_with(".localhost") || name.ends_with(".internal")
        }
        Some(Host::Ipv4(ip)) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
        }
        Some(Host::Ipv6(ip)) => ip.segments()[0] == 0 || ip.is_unique_local() || ip.is_unicast_link_local(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{Disposition::*, InputPhase::*, *};

    fn passage(sender: &Sender, kind: &str, request: &str) -> Disposition {
        let home = Url::parse("https://shop.example").unwrap();
        let writable = ["/api/notes", "/api/checkout", "/own"].map(|path| home.join(path).unwrap().into());
        let policy = RequestPolicy {
            origins: vec![home.origin()],
            writable: writable.to_vec(),
            ..RequestPolicy::default()
        };
        lock(&policy.accounts.addresses).push("ada+shop@example.com".to_owned());
        let mut parts = request.splitn(3, ' ');
        let [method, path, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let (url, leaves_page) = (&home.join(path).unwrap(), kind == "Document");
        policy.disposition(&Outgoing { url, method, body, kind, leaves_page, is_sent_on_load: false }, sender)
    }

    fn in_phase(phase: InputPhase) -> Sender {
        Sender { phase, ..Sender::default() }
    }

    #[test]
    fn each_request_gets_its_passage() {
        for (phase, request, expected) in [
            (Untouched, "POST /api/session", Sent),
            (Untouched, "POST https://db.example/rest/v1/rpc/totals", Sent),
            (Untouched, "POST https://db.example/rest/v1/visits", Held),
            (Untouched, "PUT /api/seen", Held),
            (Untouched, "POST /api/offers/3/accept", Held),
            (Untouched, "PATCH /api/notes/7", Sent),
            (Untouched, "GET /api/offers/3/summary?token=abc", Sent),
            (Touched, "POST /api/contact", Held),
            (Touched, "POST https://forms.example/f/1", Held),
            (SigningIn, "POST /api/login", Sent),
            (Touched, "POST /api/notes/7", Sent),
            (Touched, "POST /api/notes-purge", Held),
            (Touched, "POST /api/checkout", Held),
            (Sealed, "POST /api/notes", Held),
            (Touched, "GET /logout", Held),
            (Touched, "GET /api/loans/3/toggle", Held),
            (Touched, "GET /api/notes/3/delete", Sent),
            (Touched, "POST https://id.example/token?grant_type=refresh_token", Sent),
            (Touched, r#"POST /graphql {"query":"query { cart }"}"#, Sent),
            (Touched, r#"POST /graphql {"query":"mutation { buy }"}"#, Held),
            (Touched, "POST https://db.example/storage/v1/object/list/photos", Sent),
            (Touched, "POST https://db.example/storage/v1/object/sign/photos/a.png", Sent),
            (Touched, "POST https://db.example/storage/v1/object/photos/list/a.png", Held),
            (Touched, "POST https://db.example/google.firestore.v1.Firestore/Listen/channel", Sent),
            (Untouched, "POST https://db.example/google.firestore.v1.Firestore/Write/channel", Held),
            (Untouched, "GET https://www.googletagmanager.com/gtag/js", Answered),
            (Untouched, "POST /_vercel/insights/view", Answered),
            (Untouched, "GET https://not-sentry.io/app.js", Sent),
            (Untouched, "GET http://localhost:3001/api", Refused),
            (Untouched, "GET http://10.0.0.7/", Refused),
        ] {
            assert_eq!(passage(&in_phase(phase), "Fetch", request), expected, "{phase:?} {request}");
        }
    }

    #[test]
    fn the_users_account_is_kept_even_where_writes_are_allowed() {
        let member = Sender { is_member: true, licence: Licence::SigningOut, ..in_phase(Touched) };
        for (request, expected) in [
            ("POST /own/password x=1", Held),
            (r#"POST /own/save {"newPassword":"x"}"#, Held),
            (r#"PUT /own/auth/v1/user {"password":"x"}"#, Held),
            ("POST /own/profile mail=eve%40example.com", Held),
            ("POST /own/profile name=Ada&password=&mail=ada%2Bshop%40example.com", Sent),
            (r#"POST /own/orders {"email":"eve@example.com"}"#, Sent),
            (r#"POST /own/login {"password":"x"}"#, Sent),
            ("DELETE /own/users/7", Held),
            ("DELETE /own/users/7/notes/2", Sent),
            ("DELETE /api/session", Sent),
        ] {
            assert_eq!(passage(&member, "Fetch", request), expected, "{request}");
        }
    }

    #[test]
    fn a_guess_stops_a_link_but_not_a_journey() {
        let journey = Sender { licence: Licence::Journey, ..in_phase(Touched) };
        assert_eq!(passage(&in_phase(Touched), "Document", "GET /loans/3/verlaengern"), Held);
        assert_eq!(passage(&journey, "Document", "GET /loans/3/verlaengern"), Sent);
        assert_eq!(passage(&journey, "Document", "GET /loans/3/delete"), Held);
    }
}
