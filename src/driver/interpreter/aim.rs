//! Finding an element, and pressing it.

use serde::Deserialize;
use serde_json::json;

use super::state::{Interpreter, Subject};
use crate::driver::element::Element;
use crate::driver::gesture::Point;
use crate::driver::observation::{Control, Halt};
use crate::driver::page::Patience;
use crate::driver::policy::{InputPhase, Licence};
use crate::record::script::{Step, Target};

/// An element that has been found and scrolled to.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Reached {
    pub reference: usize,
    pub point: Option<Point>,
    pub control: Control,
    pub element: Element,
    markup: String,
    around: usize,
}

/// An element by a script's words, or by the probe's number for it.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub(super) enum Aim<'t> {
    At(&'t Target),
    Known(usize),
}

impl Interpreter<'_> {
    /// Finds an element, waiting for it as a visitor would, and makes it the subject.
    pub(super) async fn reach(&mut self, aim: Aim<'_>) -> Result<Reached, Halt> {
        let mut found = self.look(aim).await?;
        for round in 0..2 {
            if found.is_none() {
                self.wait_longer(round).await?;
                found = self.look(aim).await?;
            }
        }
        found.ok_or_else(|| Halt::Impossible(format!("{} is not on the page", aim.name())))
    }

    async fn look(&mut self, aim: Aim<'_>) -> Result<Option<Reached>, Halt> {
        let found: Option<Reached> = self.page.ask("reach", json!([aim])).await?;
        if let Some(Reached { reference, element, control, .. }) = found.clone() {
            let (target, element, since) = (Some(control.target), Some(element), self.page.mark());
            self.subject = Some(Subject { reference, target, element, since });
        }
        Ok(found)
    }

    /// Reaches an element once the pointer is over it and any cool-down or splash screen has passed.
    pub(super) async fn reach_freely(&mut self, aim: Aim<'_>) -> Result<Reached, Halt> {
        let mut reached = self.reach(aim).await?;
        // What a hover opened may close when the pointer leaves, and move everything below it.
        let mut hovering =
            self.trace.transitions.iter().any(|earlier| matches!(earlier.step, Step::Hover(_)));
        for round in 0..3 {
            let is_free = reached.control.cover.is_none() && !reached.control.disabled;
            match (round, reached.point) {
                _ if !std::mem::take(&mut hovering) && is_free => break,
                (0, Some(point)) => {
                    self.page.point_at(point).await?;
                    self.page.settle(Patience::Glance).await?;
                }
                _ => self.wait_longer(round).await?,
            }
            reached = self.look(aim).await?.unwrap_or(reached);
        }
        Ok(reached)
    }

    /// Where a click reaches the element.
    pub(super) async fn approach(&mut self, aim: Aim<'_>) -> Result<(Reached, Point), Halt> {
        let reached = self.reach_freely(aim).await?;
        match (&reached.control.cover, reached.point) {
            _ if reached.control.disabled => Err(Halt::Impossible(format!("{} is disabled", aim.name()))),
            (Some(cover), _) => {
                self.name_subject(&reached);
                Err(Halt::Covered(Box::new(cover.clone())))
            }
            (None, Some(point)) => Ok((reached, point)),
            (None, None) => {
                Err(Halt::Impossible(format!("{} cannot be reached: it is out of view", aim.name())))
            }
        }
    }

    /// What changes by itself must be known before an input whose effect is `judged`.
    pub(super) async fn click(&mut self, aim: Aim<'_>, times: usize, judged: bool) -> Result<(), Halt> {
        if judged {
            self.reach(aim).await?;
            self.listen_idle().await?;
        }
        let (reached, point) = self.approach(aim).await?;
        self.begin_input(Some(&reached), false).await?;
        Ok(self.page.click_at(point, times).await?)
    }

    pub(super) async fn begin_input(&mut self, on: Option<&Reached>, judged: bool) -> Result<(), Halt> {
        if judged {
            self.listen_idle().await?;
        }
        let policy = self.page.browser().policy();
        let (options, is_member) = (self.page.options, self.page.log().sender.is_member);
        let may_sign_out = options.licence == Licence::SigningOut;
        let manner = json!({
            // With a throw-away backend, signing out and deleting an account cost nothing.
            "isReal": !options.signing_in && !self.page.is_renewing() && !policy.is_throw_away,
            // A journey may type a password to sign in, so only its requests are judged.
            "guardsAccount": options.licence == Licence::None && !options.founding && policy.risks_account(is_member),
            "maySignOut": may_sign_out,
            "around": on.map(|reached| reached.around),
            "compared": self.reads_content,
        });
        let phase = self.page.ask("beginInput", json!([on.map(|reached| reached.reference), manner])).await?;
        self.page.log().signs_out |= phase == InputPhase::SigningOut;
        let phase = if phase == InputPhase::SigningOut && !may_sign_out { InputPhase::Sealed } else { phase };
        self.page.begin_phase(phase, on.map(|reached| reached.control.name.clone()).unwrap_or_default());
        self.gave_input = true;
        on.into_iter().for_each(|reached| self.name_subject(reached));
        Ok(())
    }

    /// A step is about the first element that it acts on: a list, not the option chosen from it.
    fn name_subject(&mut self, reached: &Reached) {
        self.amend(|transition| {
            if transition.control.is_none() {
                transition.control = Some(reached.control.clone());
                transition.element = Some(reached.element.clone());
                transition.markup.clone_from(&reached.markup);
            }
        });
    }
}

impl Aim<'_> {
    fn name(self) -> String {
        match self {
            Self::At(target) => target.to_string(),
            Self::Known(_) => "the form's button".to_owned(),
        }
    }
}
