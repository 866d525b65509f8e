//! Takes the measurements by which a rule decides an expectation.

use serde_json::json;

use super::aim::Aim;
use super::state::{Interpreter, Variation};
use crate::driver::observation::{Halt, Income, PageChange, Purchase, Reaction, SoundReport, Transition};
use crate::driver::page::{Page, PageOptions, Patience};
use crate::record::script::{Expectation, Step, Target};

const MOST_EARNING_ROUNDS: usize = 6;

/// A form that was filled in and sent once more.
struct SecondRun {
    /// The page's text and its fields' values, just before.
    shown: Vec<String>,
    output: String,
}

impl Interpreter<'_> {
    /// Whether it takes a rule to decide this expectation.
    pub fn measures(expectation: &Expectation) -> bool {
        use Expectation::*;
        matches!(
            expectation,
            SomethingHappens
                | FormDelivers
                | DoesAsLabelled
                | NoError
                | NoBrokenValue
                | PageLoads
                | Sound
                | ScoreChanges
                | InputMatters
                | PurchaseHelps(_)
                | Uncovered(_)
        )
    }

    /// Adds to the last transition what is needed to decide this expectation.
    pub async fn measure(&mut self, expectation: &Expectation) -> Result<(), Halt> {
        self.amend(|last| last.measured.asked.push(expectation.clone()));
        let measured = match expectation {
            Expectation::SomethingHappens => self.look_for_response().await,
            Expectation::FormDelivers => self.follow_submission().await,
            Expectation::DoesAsLabelled => self.watch_aftermath().await,
            Expectation::NoError => self.await_late_effects().await,
            Expectation::PageLoads => self.await_content().await,
            Expectation::Sound => self.listen().await,
            Expectation::ScoreChanges => self.read_score().await,
            Expectation::InputMatters => self.play_without_input().await,
            Expectation::PurchaseHelps(upgrade) => self.buy(upgrade).await,
            Expectation::Uncovered(target) => {
                let control = self.reach_freely(Aim::At(target)).await?.control;
                self.amend(|last| last.measured.approached = Some(Box::new(control)));
                Ok(())
            }
            _ => self.observe(false).await,
        };
        if let Err(halt) = &measured
            && halt.is_freeze()
        {
            self.amend(|last| last.halt = Some(halt.clone()));
        }
        measured
    }

    pub async fn look_for_game(&mut self) -> Result<(), Halt> {
        let signs = self.page.ask("gameSigns", json!([self.avoid()])).await?;
        self.amend(|last| last.measured.game = Some(signs));
        Ok(())
    }

    fn last_is(&self, test: impl FnOnce(&Transition) -> bool) -> bool {
        self.last().is_some_and(test)
    }

    async fn look_for_response(&mut self) -> Result<(), Halt> {
        let is_faint =
            |last: &Transition| last.changed_at_most(&[PageChange::LiveContent, PageChange::OwnValue]);
        if self.last_is(is_faint) {
            self.wait_longer(0).await?;
            self.observe(true).await?;
        }
        let Some(Transition { step: Step::Click(target), .. }) =
            self.last().filter(|last| is_faint(last) && last.reaction.restless)
        else {
            return Ok(());
        };
        let differs = self.pictures_after(target, true).await? != self.pictures_after(target, false).await?;
        self.amend(|last| last.measured.differs_without_input = Some(differs));
        Ok(())
    }

    /// Takes all steps but the last again, clicks or only points, and watches the page for a few seconds.
    async fn pictures_after(&self, target: &Target, clicks: bool) -> Result<Vec<u32>, Halt> {
        let page = self.second_page().await?;
        let mut twin = self.take_again(&page, self.trace.transitions.len() - 1, None).await?;
        let (reached, point) = twin.approach(Aim::At(target)).await?;
        twin.begin_input(Some(&reached), false).await?;
        page.click_at(point, usize::from(clicks)).await?;
        let mut pictures = Vec::new();
        for ms in [1100, 1000, 3000] {
            twin.advance(ms, false).await?;
            pictures.push(page.ask("pictureHash", json!([])).await?);
        }
        Ok(pictures)
    }

    /// Under a stepped clock, two runs differ only by what we do differently.
    async fn second_page(&self) -> Result<Page, Halt> {
        Ok(self.page.browser().open_with(PageOptions::STEPPED).await?)
    }

    async fn take_again<'p>(
        &self,
        page: &'p Page,
        transitions: usize,
        variation: Option<Variation>,
    ) -> Result<Interpreter<'p>, Halt> {
        crate::process::lock(&self.turn).take();
        let mut twin = Interpreter::new(page);
        let script =
            [self.trace.steps_before(transitions), vec![Step::Expect(Expectation::InputMatters)]].concat();
        // Another choice in an earlier form would lead somewhere else altogether.
        let last_fill = script.iter().rposition(|step| matches!(step, Step::Fill(_)));
        for (index, step) in script.iter().enumerate().take(script.len() - 1) {
            twin.variation =
                variation.clone().filter(|it| *it == Variation::HandsOff || Some(index) == last_fill);
            Box::pin(twin.perform(step, &script[index + 1..])).await?;
        }
        Ok(twin)
    }

    async fn follow_submission(&mut self) -> Result<(), Halt> {
        // A pretended send often takes a second or two.
        if !self.last_is(|last| last.requests().any(|request| request.caused)) {
            self.await_late_effects().await?;
        }
        if !self.last_is(Transition::has_response) {
            self.observe(true).await?;
        }
        let Some(last) = self.last() else { return Ok(()) };
        let (entries, output) = (last.submission.iter().flat_map(|one| &one.entries), last.output());
        let carried =
            Vec::from_iter(entries.clone().filter(|it| it.is_marked() && it.appears_in(&output)).cloned());
        let unseen = entries
            .filter(|entry| !output.is_empty() && entry.another.is_some() && !entry.appears_in(&output));
        let (mut ignored, mut usual) = (Vec::new(), None);
        for label in unseen.map(|entry| entry.label.clone()).take(4).collect::<Vec<_>>() {
            if usual.is_none() {
                usual = Some(self.output_with(None).await?);
            }
            let other = self.output_with(Some(Variation::OtherChoice(label.clone()))).await?;
            // Two runs are alike too if both failed to send the form, or if the other choice did not take.
            let is_sent = !other.output.is_empty() && carried.iter().all(|it| it.appears_in(&other.output));
            if is_sent
                && usual
                    .as_ref()
                    .is_some_and(|usual| usual.output == other.output && usual.shown != other.shown)
            {
                ignored.push(label);
            }
        }
        self.amend(|last| last.submission.iter_mut().for_each(|one| one.ignored = Some(ignored.clone())));
        Ok(())
    }

    /// What the last two steps send and store in a second run. A choice may be sent as soon as it is made.
    async fn output_with(&self, variation: Option<Variation>) -> Result<SecondRun, Halt> {
        let page = self.second_page().await?;
        let mut twin = self.take_again(&page, self.trace.transitions.len(), variation).await?;
        twin.await_late_effects().await?;
        let sending = twin.last().map(|last| last.before.clone()).unwrap_or_default();
        let values = sending.fields.iter().map(|field| &field.value);
        Ok(SecondRun {
            shown: sending.text.iter().chain(values).cloned().collect(),
            output: twin.trace.transitions.iter().rev().take(2).map(Transition::output).collect(),
        })
    }

    async fn watch_aftermath(&mut self) -> Result<(), Halt> {
        self.await_late_effects().await?;
        let Some(first) = self.last().cloned() else { return Ok(()) };
        self.advance(7000, false).await?;
        // A fade takes real time.
        if first.after.sounding {
            tokio::time::sleep(std::time::Duration::from_millis(1200)).await;
        }
        self.observe(false).await?;
        let Some(later) = self.last().cloned() else { return Ok(()) };
        let mut changes_on_repeat = later.reaction.rest_changed;
        for _ in 0..2 {
            if !changes_on_repeat && !later.after.sounding {
                self.page.ask::<()>("pressAgain", json!([])).await?;
                self.observe(false).await?;
                changes_on_repeat = self.last_is(|last| last.reaction.rest_changed);
            }
        }
        let moves_on = later.after.text != first.after.text;
        self.amend(|last| {
            // A message that was shown for a moment is judged as it stood.
            *last = Transition { reaction: later.reaction, effects: later.effects, ..first };
            last.after =
                if later.after.sounding == last.after.sounding { last.after.clone() } else { later.after };
            (last.measured.moves_on, last.measured.changes_on_repeat) =
                (Some(moves_on), Some(changes_on_repeat));
        });
        Ok(())
    }

    /// Gives a page that is empty or still loading the time that a patient visitor would.
    pub async fn await_content(&mut self) -> Result<(), Halt> {
        for round in 0..3 {
            if !self.last_is(|last| last.after.empty || (last.after.busy.is_some() && last.after.is_sparse()))
            {
                break;
            }
            self.wait_longer(round).await?;
            self.observe(false).await?;
        }
        Ok(())
    }

    async fn listen(&mut self) -> Result<(), Halt> {
        let mut report: SoundReport = self.page.ask("soundReport", json!([true])).await?;
        if !report.heard && report.attempts == 0 {
            self.wait_longer(0).await?;
            report = self.page.ask("soundReport", json!([true])).await?;
            report.has_audio = self.page.ask("hasAudioCode", json!([])).await?;
        }
        self.read_log();
        self.amend(|last| last.measured.sound = Some(report));
        Ok(())
    }

    async fn read_score(&mut self) -> Result<(), Halt> {
        let score = self.page.ask("scoreReport", json!([])).await?;
        self.amend(|last| last.measured.score = Some(score));
        Ok(())
    }

    async fn play_without_input(&mut self) -> Result<(), Halt> {
        if self.pictures.is_empty() {
            return Err(Halt::Impossible("`input-matters` needs a `play` step before it".to_owned()));
        }
        let page = self.second_page().await?;
        let idle = self.take_again(&page, self.trace.transitions.len(), Some(Variation::HandsOff)).await?;
        let differs = idle.pictures != self.pictures;
        self.amend(|last| last.measured.differs_without_input = Some(differs));
        Ok(())
    }

    async fn buy(&mut self, upgrade: &Target) -> Result<(), Halt> {
        // The clicks of a purchase are no part of the step before, which may be a load.
        let earlier = std::mem::take(&mut self.trace.transitions);
        let purchase = self.earn_and_buy(upgrade).await;
        (self.trace.transitions, self.gave_input) = (earlier, false);
        let purchase = purchase?;
        self.amend(|last| last.measured.purchase = Some(purchase));
        Ok(())
    }

    async fn earn_and_buy(&mut self, upgrade: &Target) -> Result<Purchase, Halt> {
        self.begin_input(None, false).await?;
        let starts_disabled = self.reach(Aim::At(upgrade)).await?.control.disabled;
        for _ in 0..MOST_EARNING_ROUNDS {
            if !self.page.ask::<bool>("earn", json!([self.avoid()])).await? {
                break;
            }
            if let Some(purchase) = self.try_purchase(upgrade, starts_disabled).await? {
                return Ok(purchase);
            }
        }
        Ok(Purchase::NeverPaid)
    }

    async fn try_purchase(
        &mut self,
        upgrade: &Target,
        starts_disabled: bool,
    ) -> Result<Option<Purchase>, Halt> {
        let before: Income = self.page.ask("income", json!([])).await?;
        if self.click(Aim::At(upgrade), 1, false).await.is_err() {
            return Ok(None);
        }
        self.page.settle(Patience::Glance).await?;
        let balances = async || self.page.ask::<Vec<f64>>("balances", json!([])).await;
        let paid = before
            .balances
            .iter()
            .zip(balances().await?)
            .map(|(then, now)| then - now)
            .find(|paid| *paid > 0.0);
        if let Some(price) = paid {
            let after = self.page.ask("income", json!([])).await?;
            return Ok(Some(Purchase::Paid { price, before, after }));
        }
        // A button that earning has enabled can be afforded, and a chime is no purchase.
        self.advance(1100, false).await?;
        let reaction: Reaction = self.page.ask("reaction", json!([false])).await?;
        let only_sounds = reaction
            .changes
            .iter()
            .all(|change| matches!(change, PageChange::SoundStarted | PageChange::SoundChanged));
        Ok((starts_disabled && only_sounds && balances().await? == before.balances)
            .then_some(Purchase::Unmoved))
    }
}
