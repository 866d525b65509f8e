//! The expectations that need no judgement: each compares the page with what the script itself names.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::json;

use super::aim::Aim;
use super::state::Interpreter;
use crate::driver::not_found::{self, MADE_UP};
use crate::driver::observation::{Halt, SignalKind, SoundReport};
use crate::driver::page::Patience;
use crate::record::script::{Expectation, Target};
use crate::text;

impl Interpreter<'_> {
    /// What is so instead, if the expectation does not come true in the time that a visitor would wait.
    pub async fn unmet(&mut self, expectation: &Expectation) -> Result<Option<String>, Halt> {
        // Waiting cannot take back a sound, and might take back a change.
        let patience = if matches!(expectation, Expectation::NoSound | Expectation::Same(_)) { 0 } else { 2 };
        for round in 0..patience {
            if self.shortfall(expectation).await?.is_none() {
                return Ok(None);
            }
            if round == 1 {
                tokio::time::sleep(Duration::from_millis(300)).await;
            }
            self.wait_longer(round).await?;
        }
        self.read_log();
        self.shortfall(expectation).await
    }

    /// What is so instead, if the expectation does not hold just now.
    pub(super) async fn shortfall(&mut self, expectation: &Expectation) -> Result<Option<String>, Halt> {
        let unless = |holds: bool, seen: &str| (!holds).then(|| seen.to_owned());
        let has = |whole: &str, part: &str| text::fold(whole).contains(&text::fold(part));
        let activity = self.page.since(self.watching.since);
        Ok(match expectation {
            Expectation::Text(wanted) => {
                let shown: String = self.page.ask("pageText", json!([])).await?;
                let passing: Vec<String> = self.page.ask("passingTexts", json!([])).await?;
                let mut texts =
                    activity.details(SignalKind::Dialog).chain(passing.iter().map(String::as_str));
                unless(
                    has(&shown, wanted) || texts.any(|text| has(text, wanted)),
                    "the page does not show it",
                )
            }
            Expectation::NoText(unwanted) => unless(
                !has(&self.page.ask::<String>("pageText", json!([])).await?, unwanted),
                "the page shows it",
            ),
            Expectation::TextIn { of, contains } => {
                let mut shown: Option<String> = self.page.ask("textIn", json!([of])).await?;
                if shown.is_none() {
                    self.reach(Aim::At(of)).await?;
                    shown = self.page.ask("textIn", json!([of])).await?;
                }
                let shown = shown.unwrap_or_default();
                unless(has(&shown, contains), &format!("it shows \"{}\"", text::clip(&shown, 80)))
            }
            Expectation::Offers { of, option } => {
                self.reach(Aim::At(of)).await?;
                let options: Option<Vec<String>> = self.page.ask("optionsOf", json!([of])).await?;
                unless(options.iter().flatten().any(|one| has(one, option)), "it has no such option")
            }
            Expectation::Visible(target) => unless(self.count(target).await? > 0, "it is not on the page"),
            Expectation::Hidden(target) => unless(
                !self.page.ask::<Option<bool>>("isShown", json!([target])).await?.unwrap_or(false),
                "it shows",
            ),
            Expectation::Count { of, is, at_least } => {
                let count = self.count(of).await?;
                unless(
                    is.map_or(count >= at_least.unwrap_or(1), |is| count == is),
                    &format!("there are {count}"),
                )
            }
            Expectation::Value { of, is } => {
                let values: Vec<String> = self.read("valuesOf", of).await?;
                let shown = text::clip(values.last().map_or("", String::as_str), 80);
                unless(
                    values.iter().any(|value| text::one_line(value) == text::one_line(is)),
                    &format!("it holds \"{shown}\""),
                )
            }
            Expectation::Checked(target) => unless(self.read("isOn", target).await?, "it is off"),
            Expectation::Unchecked(target) => unless(!self.read::<bool>("isOn", target).await?, "it is on"),
            Expectation::Enabled(target) => unless(self.read("isEnabled", target).await?, "it is disabled"),
            Expectation::Disabled(target) => {
                unless(!self.read::<bool>("isEnabled", target).await?, "it is enabled")
            }
            Expectation::Every { of, contains } => {
                let texts: Vec<String> = self.page.ask("textsOf", json!([of])).await?;
                let other = texts.iter().find(|text| !has(text, contains));
                let other = other.map(|text| format!("one shows \"{}\"", text::clip(text, 80)));
                unless(!texts.is_empty(), "there is none").or(other)
            }
            Expectation::Order(texts) => {
                out_of_order(&self.page.ask::<String>("pageText", json!([])).await?, texts)
            }
            Expectation::Number { of, is } => {
                let now: f64 = self.read("numberIn", of).await?;
                unless((now - is).abs() < 1e-6, &format!("it is {now}"))
            }
            Expectation::Same(target) => {
                let Some(Some(then)) = self.watching.contents.get(target).cloned() else {
                    return Err(Halt::Impossible(format!("{target} was not there when watching began")));
                };
                let now: Option<(String, i64)> = self.page.ask("contentOf", json!([target])).await?;
                unless(now == Some(then), if now.is_some() { "it has changed" } else { "it is gone" })
            }
            Expectation::Scrolls => unless(self.page.ask("scrolls", json!([])).await?, "it is locked"),
            Expectation::NoSound => {
                let report: SoundReport = self.page.ask("soundReport", json!([true])).await?;
                unless(!report.heard, "one is heard")
            }
            Expectation::NumberChanges(target) => {
                self.number_shortfall(target, |then, now| then != now).await?
            }
            Expectation::NumberRises(target) => self.number_shortfall(target, |then, now| now > then).await?,
            Expectation::NumberFalls(target) => self.number_shortfall(target, |then, now| now < then).await?,
            Expectation::Address(part) => {
                let here = self.page.url();
                let mut asked =
                    activity.details(SignalKind::Navigation).chain(activity.details(SignalKind::Popup));
                let left_for =
                    asked.any(|url| has(url, part) && !url.starts_with(&here.origin().ascii_serialization()));
                let readable = percent_encoding::percent_decode_str(here.as_str()).decode_utf8_lossy();
                let shown = &here[url::Position::BeforePath..];
                unless(
                    has(here.as_str(), part) || has(&readable, part) || left_for,
                    &format!("it is {shown}"),
                )
            }
            Expectation::Request(part) => {
                let mut made = activity.requests.iter().filter(|request| {
                    has(request.url.as_str(), part)
                        && (!part.is_empty() || request.is_for_data() || request.is_write())
                });
                unless(made.next().is_some(), "none was made")
            }
            Expectation::Storage(part) => unless(
                activity.details(SignalKind::Storage).any(|written| has(written, part)),
                "nothing like it was",
            ),
            Expectation::Output(part) => {
                let mut given =
                    activity.details(SignalKind::Clipboard).chain(activity.details(SignalKind::FileMade));
                unless(given.any(|text| has(text, part)), "nothing like it was")
            }
            Expectation::Readable(target) => {
                let reached = self.reach(Aim::At(target)).await?;
                self.page.point_at(reached.point.unwrap_or_default()).await?;
                self.page.settle(Patience::Load).await?;
                let shown: Option<bool> = self.page.ask("isShown", json!([target])).await?;
                unless(shown == Some(true), "it stays transparent")
            }
            _ => {
                let now: u32 = self.page.ask("pictureHash", json!([])).await?;
                unless(Some(now) != self.watching.picture, "it stayed the same")
            }
        })
    }

    /// What the probe tells of an element, which is waited for if need be.
    async fn read<T: DeserializeOwned>(&mut self, function: &str, target: &Target) -> Result<T, Halt> {
        self.reach(Aim::At(target)).await?;
        let answer: Option<T> = self.page.ask(function, json!([target])).await?;
        answer.ok_or_else(|| Halt::Impossible(format!("{target} shows no such value")))
    }

    pub(super) async fn count(&self, target: &Target) -> Result<u32, Halt> {
        Ok(self.page.ask("countOf", json!([target])).await?)
    }

    async fn number_shortfall(
        &mut self,
        target: &Target,
        moved: fn(f64, f64) -> bool,
    ) -> Result<Option<String>, Halt> {
        let now: Option<f64> = self.page.ask("numberIn", json!([target])).await?;
        let (Some(&then), Some(now)) = (self.watching.numbers.get(target), now) else {
            return Err(Halt::Impossible(format!("{target} shows no number both before and after")));
        };
        Ok((!moved(then, now)).then(|| match then == now {
            true => format!("it stayed at {now}"),
            false => format!("it went from {then} to {now}"),
        }))
    }

    /// The page's path, if it shows what the site shows for an address that does not exist.
    pub async fn shows_not_found(&self) -> Result<Option<String>, Halt> {
        let here = self.page.url();
        let (shown, browser) = (self.page.appearance().await?, self.page.browser());
        let hash_route = here.fragment().filter(|route| route.starts_with('/') && route.len() > 1);
        let is_home = here.path().trim_end_matches("index.html")
            == browser.home().path().trim_end_matches("index.html");
        if is_home && hash_route.is_none() {
            return Ok(None);
        }
        let made_up = format!("{}/{MADE_UP}", if hash_route.is_some() { "#" } else { "" });
        let other = browser.open().await?;
        let loaded = match browser.address_of(&made_up) {
            Some(url) => other.goto(&url).await.ok(),
            None => None,
        };
        other.dismiss_consent(&[]).await?;
        let mistaken = match loaded {
            Some(_) => not_found::is_not_found(&shown, &other.appearance().await.unwrap_or_default()),
            None => not_found::says_so(&shown),
        };
        Ok(mistaken.then_some(shown.path))
    }
}

/// The first of the texts that does not follow those before it.
fn out_of_order(shown: &str, texts: &[String]) -> Option<String> {
    let shown = text::fold(shown);
    let mut rest = shown.as_str();
    for (index, wanted) in texts.iter().enumerate() {
        let folded = text::fold(wanted);
        match rest.split_once(&folded) {
            Some((_, after)) => rest = after,
            None if shown.contains(&folded) => {
                return Some(format!("\"{wanted}\" comes before \"{}\"", texts[index - 1]));
            }
            None => return Some(format!("the page does not show \"{wanted}\"")),
        }
    }
    None
}
