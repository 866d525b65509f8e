//! Whether a game that has audio code can be heard.

use super::Table;
use crate::driver::InputRoute;
use crate::driver::interpreter::Fault;
use crate::layers::browser::explain;
use crate::record::script::Expectation;

impl Table<'_> {
    pub(super) async fn sound(&self) {
        if !self.has_audio {
            return;
        }
        let script = self.playing_for(Expectation::Sound);
        let performance = self.run.browser.perform(&script, InputRoute::Fast).await;
        let Some(stop) = performance.stop.clone() else { return self.held("sound is heard") };
        let Some(Fault::Silent(silence)) = stop.fault() else {
            return self
                .run
                .tally(|tally| tally.leave_out("The sound", format!("{} ({})", self.path(), stop.seen())));
        };
        if self.reached_by_hint(Expectation::Sound).await {
            return self.held("sound is heard");
        }
        let judgement = match silence.attempts {
            0 => explain::silence(self.run, &script, self.game.switches > 0).await,
            _ => Some(explain::Judgement::default()),
        };
        let Some(judgement) = judgement else { return };
        let finding = match (&judgement.doubt, self.game.is_game) {
            (None, _) => self.confirmed(&script, &stop, "").await,
            (Some(_), true) => self.finding(&script, stop.clone(), "", &performance).await,
            (Some(_), false) => None,
        };
        if let Some(finding) = finding {
            self.run.report(judgement.applied_to(finding));
        }
    }
}
