use std::collections::HashSet;

use crate::driver::observation::{Control, Cover, CoverKind, Halt, Moment, Snapshot, Transition};
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Dependence, Fault};
use crate::record::script::{Expectation, Step};
use crate::record::{Layer, Severity};

const ABOUT: Rule = Rule {
    id: "covered-control",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Something lies over a control and takes its clicks",
    explanation: "No point of the control can be clicked, at desktop or at phone width, because an empty or \
        invisible element or a fixed bar lies over it, or because a dialog that has closed left the \
        page locked. An open dialog, a consent banner and a splash screen that goes away stay quiet.\n\n\
        Give the covering element `pointer-events: none`, hide it properly, or undo the lock on \
        closing.",
};

pub const RULE: BrowserRule = BrowserRule { reads_halts: true, ..BrowserRule::new(ABOUT, check) };

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    match (&now.halt, &now.control, &now.measured.approached) {
        (Some(Halt::Covered(cover)), Some(control), _) => {
            Vec::from_iter(is_wrong(cover).then(|| fault(control, cover)))
        }
        (Some(_), ..) => Vec::new(),
        (None, _, Some(control)) => {
            let mut asked =
                now.measured.asked.iter().rev().filter(|asked| matches!(asked, Expectation::Uncovered(_)));
            let judged =
                control.cover.as_ref().zip(asked.next()).map(|(cover, asked)| match is_wrong(cover) {
                    true => fault(control, cover),
                    false => Fault::unjudged(asked.clone(), cover.describe()),
                });
            Vec::from_iter(judged)
        }
        (None, ..) => newly_covered(now),
    }
}

/// A control for each cover that a page loads with, or that an input leaves behind.
fn newly_covered(now: &Transition) -> Vec<Fault> {
    let is_laid_out_anew = now.is_load() || matches!(now.step, Step::Resize { .. });
    // A panel that opens may bring its own backdrop.
    if !is_laid_out_anew && now.reaction.revealed > 2 {
        return Vec::new();
    }
    let wrongly = |snapshot: &Snapshot| {
        let covered = snapshot.controls.iter().filter_map(|control| Some((control, control.cover.as_ref()?)));
        // Scrolling may bring a control out from under a bar.
        let wrong = covered.filter(|(control, cover)| {
            (!control.disabled || cover.kind == CoverKind::InertPage)
                && is_wrong(cover)
                && (is_laid_out_anew || cover.kind != CoverKind::Bar)
        });
        Vec::from_iter(wrong.map(|(control, cover)| fault(control, cover)))
    };
    let mut known: HashSet<_> = wrongly(&now.before).into_iter().map(|fault| fault.cause).collect();
    wrongly(&now.after).into_iter().filter(|fault| known.insert(fault.cause.clone())).collect()
}

fn is_wrong(cover: &Cover) -> bool {
    let is_meant = cover.faded || cover.under_dialog || cover.backdrop || cover.stacked || cover.operable;
    !is_meant
        && match cover.kind {
            CoverKind::Layer => !cover.speaks,
            CoverKind::Bar | CoverKind::LockedPage | CoverKind::InertPage => true,
            CoverKind::Veil | CoverKind::Untouchable => !cover.marked,
            CoverKind::UntouchablePart => false,
        }
}

fn fault(control: &Control, cover: &Cover) -> Fault {
    Fault {
        sentence: Some(format!("{} cannot be clicked{{width}}: {}", control.label(), cover.describe())),
        cause: Cause::Anywhere(cover.describe()),
        dependence: Dependence::Styles,
        blame: Blame::Markup,
        control: Some(control.clone()),
        ..Fault::new(Expectation::Uncovered(control.target.clone()), cover.describe())
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    fn under(cover: Cover) -> Vec<Transition> {
        let cover = Some(Cover { selector: "body".to_owned(), ..cover });
        let after = Snapshot { controls: vec![Control { cover, ..button("Buy") }], ..showing(&[]) };
        vec![step(Step::Press("Escape".to_owned()), showing(&[]), after)]
    }

    #[test]
    fn a_page_is_locked_only_once_its_dialog_has_gone() {
        let locked = Cover { kind: CoverKind::LockedPage, ..Cover::default() };
        assert_eq!(seen(&RULE, under(locked.clone())), ["`body` is left with `pointer-events: none`"]);
        assert_eq!(seen(&RULE, under(Cover { under_dialog: true, ..locked })), NOTHING);
    }

    #[test]
    fn an_empty_layer_is_wrong_and_one_that_can_be_put_away_is_not() {
        assert_eq!(seen(&RULE, under(Cover::default())), ["`body` lies over it"]);
        assert_eq!(seen(&RULE, under(Cover { operable: true, ..Cover::default() })), NOTHING);
    }
}
