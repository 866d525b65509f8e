use super::answers::took;
use crate::compare::{Aspect, Difference, Side};
use crate::driver::observation::CoverKind;
use crate::layers::browser::change::property::{Breach, Ending, Property, Scene, about};
use crate::record::script::{Expectation, Step, Target};

pub const PROPERTY: Property = Property {
    rule: about(
        "out-of-reach",
        "What could be reached can no longer be",
        "A control that the base offers at phone width is gone there on the head, with no new control in its place. \
        Or a control stays covered, or the page stays locked, after a dialog has closed, or something invisible takes its clicks. \
        Or a form that has refused an entry stays disabled when it is filled in anew. Text that a theme makes \
        unreadable is reported by the accessibility layer, which checks each theme.\n\n\
        Look at the page in that state, and at the style or the clean-up that the change touched.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    left_disabled(scene).or_else(|| {
        ((scene.was_in_step() || scene.turns.len() == 1) && !scene.is_meant()).then_some(())?;
        lost_on_a_phone(scene).or_else(|| left_shut(scene)).or_else(|| veiled(scene))
    })
}

/// Both sides refused an entry. The head's button is still disabled with values that the base then takes.
fn left_disabled(scene: Scene) -> Option<Breach> {
    let (refusal, now) = (scene.at(scene.turns.len().checked_sub(2)?), scene.now());
    let ([head @ .., Step::Submit(button)], [base @ .., Step::Submit(twin)]) =
        (&now.input.steps[..], &now.base.steps[..])
    else {
        return None;
    };
    let is_button = |one: &&Difference| one.fact().target.as_ref() == Some(button);
    let difference = refusal.fresh(&[Aspect::Enabled]).find(is_button)?;
    let is_refused = |side: &Side| side.submits() && !took(side);
    let is_explained = now
        .head
        .view
        .texts
        .iter()
        .any(|text| scene.wording.adds(&text.shown) && !refusal.now().head.before.shows(&text.shown));
    let ending = |steps: &[Step], button: &Target| {
        [steps, &[Step::Expect(Expectation::Enabled(button.clone()))]].concat()
    };
    let ending = Ending { after: refusal.turns.len(), base: ending(base, twin), head: ending(head, button) };
    let has_refused = is_refused(&refusal.now().base) && is_refused(&refusal.now().head);
    let is_locked = now.input.is_ordinary && took(&now.base) && now.head.view.control(button)?.disabled;
    (has_refused && is_locked && refusal.was_in_step() && !is_explained && !took(&now.head)).then(|| Breach {
        ending: Some(ending),
        ..Breach::new(difference, "one refused entry locks the form, however it is then filled in")
    })
}

fn lost_on_a_phone(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let offers_another = scene.fresh(&[Aspect::Control, Aspect::Row]).any(|one| one.base.is_none());
    let [Step::Resize { width: ..=480, .. }] = now.input.steps[..] else { return None };
    let before = scene.earlier().last().filter(|_| !offers_another)?;
    scene.fresh(&[Aspect::Control, Aspect::Covered, Aspect::Row]).find_map(|one| {
        let lost = one.base.as_ref().filter(|fact| one.aspect != Aspect::Covered || fact.shown == "false")?;
        // A row that is gone takes its controls along.
        let control = match one.aspect {
            Aspect::Row => now.base.view.controls.iter().find(|control| control.row == lost.row)?,
            _ => lost,
        };
        let old = control.target.clone()?;
        let index = before.base.view.controls.iter().position(|fact| fact.target.as_ref() == Some(&old))?;
        let (_, own) = before.pairing.controls.both.iter().find(|pair| pair.0 == index)?;
        let expecting = |target| {
            vec![
                Step::Expect(Expectation::Visible(Clone::clone(&target))),
                Step::Expect(Expectation::Uncovered(target)),
            ]
        };
        let ending = Ending {
            after: scene.turns.len(),
            base: expecting(old),
            head: expecting(before.head.view.controls[*own].target.clone()?),
        };
        Some(Breach { ending: Some(ending), ..Breach::new(one, "a visitor with a phone cannot use it") })
    })
}

/// Something that cannot be seen takes a control's clicks.
fn veiled(scene: Scene) -> Option<Breach> {
    let view = &scene.now().head.view;
    let is_veiled = |one: &&Difference| {
        let cover = one.fact().target.as_ref().and_then(|target| view.control(target)?.cover.as_ref());
        cover.is_some_and(|cover| {
            (cover.invisible || cover.kind == CoverKind::Veil) && !cover.faded && !cover.marked
        })
    };
    let is_alike = view.snapshot.dialogs.is_empty() && view.is_same_screen(&scene.now().base.view)
        || scene.now().fresh().all(|one| one.aspect == Aspect::Covered);
    let difference = scene.fresh(&[Aspect::Covered]).find(is_veiled).filter(|_| is_alike)?;
    Some(Breach::new(difference, "something that cannot be seen takes its clicks"))
}

fn left_shut(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let has_closed = now.base.changed_screen
        && now.head.view.snapshot.dialogs.is_empty()
        && now.fresh().all(|one| !matches!(one.aspect, Aspect::Control | Aspect::Field));
    let is_shut = |one: &&Difference| one.fact().shown == (one.aspect == Aspect::Covered).to_string();
    let difference =
        scene.fresh(&[Aspect::Covered, Aspect::Scrolling]).find(is_shut).filter(|_| has_closed)?;
    scene.earlier().iter().find(|turn| turn.base.view.is_same_screen(&now.base.view))?;
    Some(Breach::new(difference, "nothing is open that would explain it"))
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;
    use crate::record::script::Step;

    #[test]
    fn a_control_may_move_into_a_menu_and_may_not_vanish() {
        let narrowed = |head| {
            Story::opening("[Pay]; [Help]").parts(
                vec![Step::Resize { width: 390, height: 844 }],
                "[Pay]; [Help]",
                head,
            )
        };
        assert!(PROPERTY.reason(&narrowed("[Help]")).unwrap().contains("phone"));
        assert_eq!(PROPERTY.reason(&narrowed("[Help]; [Menu]")), None);
    }

    #[test]
    fn a_row_that_a_phone_hides_takes_its_button_along() {
        let narrowed = |last: &str, head| {
            let page = format!("- Monday | [Book Monday]; - {last}");
            let story = Story::opening(&page);
            PROPERTY.reason(&story.parts(vec![Step::Resize { width: 390, height: 844 }], &page, head))
        };
        assert!(narrowed("Sunday | [Book Sunday]", "- Monday | [Book Monday]").is_some());
        assert_eq!(narrowed("Sunday | [Book Sunday]", "- Monday | [Book Monday]; [Later days]"), None);
        assert_eq!(narrowed("Sunday", "- Monday | [Book Monday]"), None);
    }

    #[test]
    fn a_refused_entry_can_be_corrected() {
        let correcting = |after, said: &str, head: &str| {
            let refused = Story::reworded("", after, "Name =; [Send]", "Name =; [Send]").parts(
                submit(&[], "Send"),
                "Name =; [Send]; Who are you?",
                &format!("Name =; [Send]!; {said}"),
            );
            PROPERTY.reason(&refused.parts(submit(&[("Name", "Ida")], "Send"), "Thanks; +stores", head))
        };
        let (old, new) = ("Who are you?", "Wait for a minute");
        assert!(correcting("", old, "Name = Ida; [Send]!; Who are you?").unwrap().contains("locks the form"));
        assert_eq!(correcting("", old, "Thanks; +stores"), None);
        assert_eq!(
            correcting("say('Wait for a minute')", new, "Name = Ida; [Send]!; Wait for a minute"),
            None
        );
    }

    #[test]
    fn a_closed_dialog_leaves_the_page_free() {
        let closed = |head| {
            Story::opening("[Open]").then(click("Open"), "[Open]~; [Shut]; +locked").parts(
                click("Shut"),
                "[Open]",
                head,
            )
        };
        assert!(PROPERTY.reason(&closed("[Open]; +locked")).is_some());
        assert!(PROPERTY.reason(&closed("[Open]~")).is_some());
        assert_eq!(PROPERTY.reason(&closed("[Open]")), None);
    }
}
