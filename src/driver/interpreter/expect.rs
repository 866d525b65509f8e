//! The expectations.

use std::time::Duration;

use serde_json::json;

use super::stage::Subject;
use super::steps::Aim;
use super::{BrokenValue, Fault, Stage, Stop};
use crate::driver::not_found::{self, MADE_UP};
use crate::driver::{Patience, SignalKind};
use crate::record::script::{Expectation, Target};
use crate::text;

impl Stage<'_> {
    pub(super) async fn expect(&mut self, expectation: &Expectation) -> Result<(), Stop> {
        match expectation {
            Expectation::SomethingHappens => self.something_happens().await,
            Expectation::DoesAsLabelled => self.does_as_labelled().await,
            Expectation::FormDelivers => self.form_delivers().await,
            Expectation::Sound => self.sound_is_heard().await,
            Expectation::ScoreChanges => self.score_moved().await,
            Expectation::InputMatters => self.input_matters().await,
            Expectation::PurchaseHelps(target) => self.purchase_helps(target).await,
            Expectation::NoError => self.no_error(),
            Expectation::NoBrokenValue => self.no_broken_value().await,
            Expectation::PageLoads => self.page_loads().await,
            Expectation::Uncovered(target) => match self.reach_freely(Aim::At(target)).await?.cover {
                Some(cover) if cover.rightly => Err(Stop::CouldNotRun(cover.how)),
                Some(cover) => Err(Stop::Failed(Fault::Covered, cover.how)),
                None => Ok(()),
            },
            _ => self.comes_true(expectation).await,
        }
    }

    /// What a visitor would wait for is given time before it counts as unmet.
    async fn comes_true(&mut self, expectation: &Expectation) -> Result<(), Stop> {
        let mut round = 0;
        loop {
            match self.shortfall(expectation).await? {
                None => return Ok(()),
                Some(seen) if round == 2 => {
                    return Err(Self::unmet(format!("expected {expectation}, but {seen}")));
                }
                Some(_) if round == 1 => tokio::time::sleep(Duration::from_millis(300)).await,
                Some(_) => {}
            }
            self.wait_longer(round).await?;
            round += 1;
        }
    }

    /// What is so instead, if the expectation does not hold just now.
    async fn shortfall(&mut self, expectation: &Expectation) -> Result<Option<String>, Stop> {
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
                        && (!part.is_empty()
                            || matches!(request.kind.as_str(), "XHR" | "Fetch")
                            || request.is_write())
                });
                unless(made.next().is_some(), "none was made")
            }
            Expectation::Storage(part) => unless(
                activity.details(SignalKind::Storage).any(|written| has(written, part)),
                "nothing like it was",
            ),
            _ => {
                let now: u32 = self.page.ask("pictureHash", json!([])).await?;
                unless(Some(now) != self.watching.picture, "it stayed the same")
            }
        })
    }

    async fn count(&self, target: &Target) -> Result<u32, Stop> {
        Ok(self.page.ask("countOf", json!([target])).await?)
    }

    async fn number_shortfall(
        &mut self,
        target: &Target,
        moved: fn(f64, f64) -> bool,
    ) -> Result<Option<String>, Stop> {
        let now: Option<f64> = self.page.ask("numberIn", json!([target])).await?;
        let (Some(&then), Some(now)) = (self.watching.numbers.get(target), now) else {
            return Err(Stop::CouldNotRun(format!("{target} shows no number both before and after")));
        };
        Ok((!moved(then, now)).then(|| match then == now {
            true => format!("it stayed at {now}"),
            false => format!("it went from {then} to {now}"),
        }))
    }

    async fn something_happens(&mut self) -> Result<(), Stop> {
        let reaction = self.full_reaction().await?;
        if !reaction.effects.is_empty() {
            self.note(format!("It {}.", reaction.effects.join(", ")));
            return Ok(());
        }
        self.note(
            "Watched the page, its fields, focus, scrolling and canvases, the address, requests, storage, \
             dialogs, the clipboard and sound, and let pending timers run: nothing changed.",
        );
        let seen = "nothing happens".to_owned();
        Err(match reaction.restless {
            true => Stop::Doubtful(
                Fault::Dead(Box::new(reaction)),
                seen,
                "its effect could hide on a canvas, or in what moves by itself".to_owned(),
            ),
            false => Stop::Failed(Fault::Dead(Box::new(reaction)), seen),
        })
    }

    async fn does_as_labelled(&mut self) -> Result<(), Stop> {
        let mut seen = String::new();
        for round in 0..2 {
            let unmet: Option<String> = self.page.ask("unmetClaim", json!([])).await.unwrap_or_default();
            let Some(unmet) = unmet else { return Ok(()) };
            self.wait_longer(round).await?;
            if self.reaction(false).await?.reaches_outside() {
                return Ok(());
            }
            seen = unmet;
        }
        Err(Stop::Failed(Fault::WrongEffect, seen))
    }

    fn no_error(&self) -> Result<(), Stop> {
        let after_input = self.watching.first_input.map(|mark| self.page.since(mark)).unwrap_or_default();
        if let Some(stop) = self.failed_request(&after_input) {
            return Err(stop);
        }
        match self.own_errors(&self.page.since(self.watching.since)).into_iter().next() {
            Some(error) => {
                Err(Stop::Failed(Fault::Threw(error.clone()), format!("it throws {}", error.message)))
            }
            None => Ok(()),
        }
    }

    /// Those that the site's own markup and scripts do not spell out: prose about NaN is no fault.
    pub async fn broken_values(&self) -> Result<Vec<BrokenValue>, Stop> {
        Ok(self.page.ask("brokenValues", json!([])).await?)
    }

    async fn no_broken_value(&mut self) -> Result<(), Stop> {
        let mut found = self.broken_values().await?.into_iter();
        let Some(broken) = found.find(|found| !self.watching.broken_before.contains(&found.text)) else {
            return Ok(());
        };
        let (reference, since) = (broken.reference, self.page.mark());
        self.subject = Some(Subject { reference, target: None, element: None, markup: String::new(), since });
        let seen = format!("the page shows \"{}\"", text::clip(&broken.text, 80));
        Err(Stop::Failed(Fault::BrokenValue(Box::new(broken)), seen))
    }

    pub async fn is_blank(&self) -> Result<bool, Stop> {
        for round in 0..3 {
            if !self.page.ask::<bool>("isBlank", json!([])).await.unwrap_or(false) {
                return Ok(false);
            }
            self.wait_longer(round).await?;
        }
        self.page.settle(Patience::Glance).await?;
        Ok(self.page.ask("isBlank", json!([])).await?)
    }

    async fn page_loads(&mut self) -> Result<(), Stop> {
        let document = self
            .page
            .requests()
            .into_iter()
            .rfind(|request| request.top_level && request.status != Some(204));
        self.status = document.and_then(|request| request.status);
        let here = self.page.url();
        match self.status {
            Some(401 | 403) => return Err(Stop::CouldNotRun(format!("{} asks for a sign-in", here.path()))),
            Some(status @ 400..) => return Err(Self::unmet(format!("{} answers {status}", here.path()))),
            _ => {}
        }
        if self.is_blank().await? {
            return Err(Stop::Failed(Fault::Blank, "the page is blank".to_owned()));
        }
        let (shown, browser) = (self.page.appearance().await?, self.page.browser());
        let hash_route = here.fragment().filter(|route| route.starts_with('/') && route.len() > 1);
        let is_home = here.path().trim_end_matches("index.html")
            == browser.home().path().trim_end_matches("index.html");
        if is_home && hash_route.is_none() {
            return Ok(());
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
        if mistaken {
            Err(Self::unmet(format!("{} shows the site's not-found page", shown.path)))
        } else {
            Ok(())
        }
    }
}
