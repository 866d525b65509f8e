//! Whether what was typed into a form was sent, stored or put to use.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::json;

use super::form::{FieldPlan, Filled};
use super::{Fault, Stage, Stop};
use crate::driver::{Activity, Disposition, Patience, Request, SignalKind};
use crate::text;

static THANKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\bthank(s| you)|\b(been|was|successfully) (sent|submitted|received)|\b(message|request|inquiry|enquiry|feedback|form|application) (sent|submitted|received)|\b(sent|submitted) successfully|^\W*(sent|submitted)\W*$|\b(settings|profile|changes|preferences) ((have|has) been )?(saved|updated)|^\W*saved\b|\bsubscribed\b|subscription (successful|confirmed)|\bbe in touch|get back to you|on the (wait ?)?list|check your (inbox|e-?mail)|c[ảá]m ơn|đã (được )?gửi|(gửi|đăng ký) .{0,20}thành công|gracias|merci|vielen dank|obrigad|grazie",
    )
    .expect("valid pattern")
});
/// Words of the note that goes with thanks, in which a name or an address is only echoed.
static ASSURANCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\bwe\b|\bour\b|confirmation|\byou('ll| will)\b|chúng tôi").expect("valid pattern")
});
static REPEATS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)confirm|repeat|again|card|cvc|cvv|expir|coupon|promo|search").expect("valid pattern")
});

/// What is known of one submission.
struct Submission<'s> {
    filled: &'s Filled,
    activity: &'s Activity,
    /// The requests that it caused, but for a mere reload.
    carriers: Vec<&'s Request>,
    reload: Option<&'s Request>,
    /// The text that it brought on screen.
    new_text: Vec<String>,
}

impl Stage<'_> {
    pub(super) async fn form_delivers(&mut self) -> Result<(), Stop> {
        let used = self.judge_submission().await?;
        self.note(text::sentence(&used));
        Ok(())
    }

    /// Whether a request holds something that we typed.
    pub(super) fn carries_typed(&self, request: &Request) -> bool {
        let carried = contents(request);
        self.filled.iter().flat_map(|filled| &filled.typed).any(|field| field.appears_in(&carried))
    }

    async fn judge_submission(&self) -> Result<String, Stop> {
        let nothing_typed = Filled::default();
        let filled = self.filled.as_ref().unwrap_or(&nothing_typed);
        // A pretended send often takes a second or two.
        if Self::caused_requests(&self.activity()).next().is_none() {
            self.page.settle(Patience::LateEffect).await?;
        }
        let (reaction, activity) = (self.full_reaction().await?, self.activity());
        let same_page = |request: &&Request| {
            request.top_level
                && filled.address.as_ref().is_some_and(|before| before.path() == request.url.path())
        };
        let reload = Self::caused_requests(&activity).next().filter(same_page).filter(|request| {
            let policy = self.page.browser().policy();
            let has_no_action =
                filled.plan.action.as_deref().is_some_and(|action| matches!(action.trim(), "" | "#"));
            let nothing_listens = policy.static_host && !policy.absent_backend && !filled.plan.host_handles;
            !request.is_write() || (has_no_action && nothing_listens)
        });
        let carriers = Self::caused_requests(&activity)
            .filter(|request| reload.is_none() || !request.top_level)
            .collect();
        let blocks: Vec<String> = self.page.ask("textBlocks", json!([])).await.unwrap_or_default();
        let new_text = blocks
            .into_iter()
            .chain(reaction.texts.clone())
            .filter(|block| !filled.text_before.contains(block));
        let submission =
            Submission { filled, activity: &activity, carriers, reload, new_text: new_text.collect() };

        // A failure that may be ours still leaves the request to be read.
        let failure = self.failed_request(&activity).filter(|_| reload.is_none());
        if let Some(stop) =
            failure.filter(|stop| stop.fault().is_some_and(|fault| self.doubt(fault).is_none()))
        {
            return Err(stop);
        }
        if let Some(verdict) = submission.by_what_left(self.page.browser().policy().static_host) {
            return verdict;
        }
        if let Some(verdict) = submission.by_what_shows() {
            return verdict;
        }
        if !activity.navigated
            && let Some(refusal) =
                self.page.ask::<Option<String>>("refusalOf", json!([filled.plan.reference])).await?
        {
            return Err(Stop::CouldNotRun(format!(
                "the form refused our values ({})",
                text::clip(&refusal, 80)
            )));
        }
        // A dialog that closes on what it was given, and shows nothing new, has thrown it away.
        let emptied = reaction.effects.iter().any(|effect| effect == "emptied a field");
        let leaves_no_trace = emptied && submission.new_text.is_empty() && !submission.has_password();
        let discarded = leaves_no_trace && reaction.concealed > 0;
        // What was typed is known not to be in what was stored.
        let saved_without = leaves_no_trace && submission.recognisable().next().is_some();
        let tidies = |effect: &str| {
            matches!(effect, "emptied a field" | "moved the focus")
                || (saved_without && effect == "stored something")
                || (discarded && matches!(effect, "changed the page" | "showed or hid something"))
        };
        let acted = reaction.effects.iter().any(|effect| !tidies(effect));
        if acted
            || filled.plan.live
            || (filled.reacted && (filled.plan.search || submission.recognisable().next().is_none()))
        {
            return Ok("the page put what was typed to use".to_owned());
        }
        let seen = match reaction.effects.is_empty() {
            true => "nothing happens",
            false => "the fields are emptied and nothing is sent, stored or shown",
        };
        Err(match reaction.restless {
            true => Stop::CouldNotRun("an effect could hide in what moves by itself".to_owned()),
            false => Stop::Failed(Fault::Dead(Box::new(reaction)), seen.to_owned()),
        })
    }
}

impl Submission<'_> {
    fn recognisable(&self) -> impl Iterator<Item = &FieldPlan> {
        self.filled.typed.iter().filter(|field| field.value.len() >= 5 && field.kind != "number")
    }

    fn has_password(&self) -> bool {
        self.filled.typed.iter().any(|field| field.kind == "password")
    }

    fn thanks(&self) -> Option<&String> {
        let echoes_message = |block: &&String| {
            self.recognisable()
                .any(|field| field.kind == "textarea" && field.appears_in(&block.to_lowercase()))
        };
        self.new_text
            .iter()
            .filter(|block| !echoes_message(block))
            .filter(|block| THANKS.is_match(block))
            .min_by_key(|block| block.len())
    }

    fn shows_typed(&self) -> bool {
        let is_thanks = |block: &&String| {
            self.thanks().is_some() && (THANKS.is_match(block) || ASSURANCE.is_match(block))
        };
        let mut shown = self.new_text.iter().filter(|block| !is_thanks(block));
        shown.any(|block| self.recognisable().any(|field| field.appears_in(&block.to_lowercase())))
    }

    /// The verdict if anything was sent or stored.
    fn by_what_left(&self, static_host: bool) -> Option<Result<String, Stop>> {
        use SignalKind::{Clipboard, HeldSocket, Navigation, Popup, Socket, Storage};
        // A static page that says thanks is no recipient, though the address that opened it holds the fields.
        let is_static_page = |request: &Request| {
            !request.is_write() && request.top_level && (static_host || request.url.path().ends_with(".html"))
        };
        let only_thanked = self.thanks().is_some() && !self.shows_typed();
        let carriers: Vec<_> =
            self.carriers.iter().filter(|request| !(only_thanked && is_static_page(request))).collect();
        let by_link = self.activity.details(Navigation).filter(|address| !address.starts_with("http"));
        let signalled =
            [Socket, HeldSocket, Popup, Clipboard].into_iter().flat_map(|kind| self.activity.details(kind));
        let sent: String = carriers
            .iter()
            .map(|request| contents(request))
            .chain(by_link.chain(signalled).map(decoded))
            .collect();
        let stored: String = self.activity.details(Storage).map(decoded).collect();
        let left = format!("{sent}{stored}");
        let (carried, dropped): (Vec<_>, Vec<_>) =
            self.recognisable().partition(|field| field.appears_in(&left));
        let write = carriers.iter().find(|request| request.is_write());
        let was_stored = self.recognisable().any(|field| field.appears_in(&stored));
        if carried.is_empty() && write.is_none() {
            let opaque = self.activity.has(SignalKind::Download)
                || self.activity.has(HeldSocket)
                || self.activity.has(Socket);
            return opaque.then(|| Ok("what was typed left the page".to_owned()));
        }
        let way = match write.or(carriers.first()) {
            Some(request) if !was_stored || request.is_write() => {
                format!("{} {}", request.method, request.url.path())
            }
            _ => if was_stored { "what is stored" } else { "what is sent" }.to_owned(),
        };
        // A sign-up or an upload may take several requests, of which we saw only the first.
        let cut_short = write.is_some_and(|request| {
            !request.top_level && (request.disposition != Disposition::Sent || request.failed())
        });
        let in_stages = self.has_password() || (cut_short && self.filled.plan.has_file);
        let unreadable = carried.is_empty()
            && write.is_some_and(|request| !request.top_level && !is_hollow(&request.body));
        let shown: String = self.new_text.concat().to_lowercase();
        let lost = |field: &&&FieldPlan| {
            !REPEATS.is_match(&field.label) && (write.is_some() || !field.appears_in(&shown))
        };
        let lost: Vec<_> = dropped.iter().filter(lost).map(|field| format!("\"{}\"", field.label)).collect();
        let only_asked = write.is_none() && !was_stored && carriers.iter().any(|request| !request.top_level);
        Some(if lost.is_empty() || in_stages || only_asked || self.filled.plan.search {
            let held = write.is_some_and(|request| request.disposition == Disposition::Held);
            Ok(format!("what was typed is in {way}{}", if held { ", which was held back" } else { "" }))
        } else if unreadable {
            Err(Stop::CouldNotRun(format!("what {way} carries cannot be read")))
        } else {
            Err(Stop::Failed(
                Fault::DroppedField,
                format!("what was typed into {} is missing from {way}", text::list(&lost, 4)),
            ))
        })
    }

    /// The verdict if nothing left the page, but it reloaded or said something.
    fn by_what_shows(&self) -> Option<Result<String, Stop>> {
        if self.shows_typed() {
            return Some(Ok("the page shows what was typed".to_owned()));
        }
        let thanks = self.thanks().filter(|_| !self.has_password() && self.recognisable().next().is_some());
        if let Some(thanks) = thanks.filter(|_| self.reload.is_none()) {
            let seen = format!("it says \"{}\" while nothing is sent or stored", text::clip(thanks, 70));
            return Some(Err(Stop::Failed(Fault::FalseThanks, seen)));
        }
        let request = self.reload?;
        // The server, or a script, read the address and answered with something new.
        let answered = request.url.query().is_some_and(|query| !query.is_empty())
            && !self.new_text.is_empty()
            && thanks.is_none();
        Some(match answered {
            true => Ok("the page reloaded with a result".to_owned()),
            false => Err(Stop::Failed(
                Fault::FormReloads,
                "the page only reloads, and what was typed is lost".to_owned(),
            )),
        })
    }
}

impl FieldPlan {
    /// `carried` is in lower case. A telephone number may have been given other punctuation.
    fn appears_in(&self, carried: &str) -> bool {
        let digits = |text: &str| text.chars().filter(|c| !" ()-.+".contains(*c)).collect::<String>();
        let number = digits(&self.value);
        let is_number = number.len() >= 7 && number.bytes().all(|byte| byte.is_ascii_digit());
        let value = self.value.to_lowercase();
        carried.contains(&value)
            || (is_number && digits(carried).contains(&number[1..]))
            || (value.contains(' ') && value.split(' ').all(|word| carried.contains(word)))
    }
}

fn contents(request: &Request) -> String {
    decoded(&format!("{} {} ", &request.url[url::Position::BeforePath..], request.body))
}

fn decoded(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().replace("\\/", "/").to_lowercase()
}

/// Whether a body has keys at most, and no values.
fn is_hollow(body: &str) -> bool {
    static KEYS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""\w+"\s*:|\w+=|null|undefined|\[object Object\]|-+WebKitFormBoundary\w+-*"#)
            .expect("valid pattern")
    });
    !KEYS.replace_all(body, "").contains(char::is_alphanumeric)
}
