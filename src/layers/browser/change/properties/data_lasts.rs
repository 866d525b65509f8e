use super::visitors::differs_for_this_visitor;
use crate::compare::{Aspect, Difference, Turn};
use crate::layers::browser::change::property::{Breach, DATA, Property, Scene, about};
use crate::record::script::Step;

pub const PROPERTY: Property = Property {
    rule: about(
        "lost-on-reload",
        "What outlived a reload no longer does",
        "A record, an order, a setting or some progress shows again after a reload on the base. The head showed \
        it too before the reload, and shows something else after it. Or the head no longer reads what the base \
        stored. Keeping more than the base did stays quiet.\n\n\
        Store it whenever it changes, and read all of it back, with `false`, zero, empty values and older forms.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    lost_on_reload(scene)
        .map(|difference| Breach::new(difference, "it no longer outlasts a reload"))
        .or_else(|| lost_place(scene))
        .or_else(|| lost_by_the_update(scene))
}

fn lost_by_the_update(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let is_signed_out = now.head.view.snapshot.only_asks_to_sign_in();
    now.visitor.as_ref().filter(|visitor| !visitor.storage.is_empty() && !is_signed_out)?;
    Some(Breach::new(differs_for_this_visitor(scene)?, "a returning visitor loses what the base had stored"))
}

pub fn lost_on_reload<'a>(scene: Scene<'a>) -> Option<&'a Difference> {
    let now = scene.now();
    let reload = scene.turns.iter().rposition(|turn| turn.input.steps == [Step::Reload])?;
    let only_looks = |turn: &Turn| {
        matches!(turn.input.steps[..], [Step::Reload | Step::Click(_) | Step::Back])
            && !(turn.base.writes() || turn.head.writes())
            && turn.head.entries.is_empty()
    };
    if !scene.turns[reload..].iter().all(only_looks) || !scene.was_in_step_since(reload - 1) {
        return None;
    }
    let shows_another = |index: usize| {
        scene.at(index).standing(&[Aspect::Row, Aspect::Cell, Aspect::Number, Aspect::Text]).next().is_some()
    };
    // The same input may rightly store something else where the two sides had shown other things.
    if (1..reload).any(|index| scene.turns[index].base.writes() && index > 1 && shows_another(index - 1)) {
        return None;
    }
    // It may show only on a screen that has to be opened again.
    let stored = scene.turns[..reload].iter().rposition(|turn| turn.base.writes())?;
    let last_seen =
        scene.turns[..reload].iter().rposition(|turn| turn.base.view.is_same_screen(&now.base.view))?;
    let differences = || scene.fresh(DATA).chain(scene.fresh(&[Aspect::Text]));
    let is_as_last_seen = |one: &&Difference| scene.is_as_in(&scene.turns[last_seen], one) == (false, true);
    let as_last_seen = scene.fresh(DATA).find(is_as_last_seen);
    // What the base stored on another screen shows here, and the head, which did not store it, is as before.
    let Turn { base, head, .. } = &scene.turns[stored];
    if last_seen < stored
        && !head.writes()
        && base.changed_data()
        && head.changed_data()
        && as_last_seen.is_some()
    {
        return as_last_seen;
    }
    let keeps_more = as_last_seen.is_some();
    let sights = scene.turns[stored.min(last_seen)..reload]
        .iter()
        .filter(|turn| turn.base.view.is_same_screen(&now.base.view));
    // A row may only have moved to another page of its list.
    let shows_all_rows = now.base.is_load() && scene.turns[0].has_same_rows();
    let is_lost = |one: &&Difference| {
        let is_comparable = |then: &&Turn| {
            one.aspect != Aspect::Row || shows_all_rows || then.base.view.has_rows_of(&now.base.view)
        };
        sights.clone().filter(is_comparable).any(|then| scene.has_lost_since(then, one))
    };
    differences()
        .filter(|one| one.aspect != Aspect::Text || one.base.is_some())
        .find(is_lost)
        .filter(|_| !keeps_more)
}

/// The base comes back to the screen that it was on, and the head starts over.
fn lost_place(scene: Scene) -> Option<Breach> {
    let (now, last, first) = (scene.now(), scene.earlier().last()?, &scene.turns[0]);
    let stays =
        now.base.view.is_same_screen(&last.base.view) && !now.base.view.is_same_screen(&first.base.view);
    let starts_over =
        !now.head.view.is_same_screen(&last.head.view) && now.head.view.is_same_screen(&first.head.view);
    (now.input.steps == [Step::Reload] && stays && starts_over && scene.was_in_step())
        .then(|| Some(Breach::new(now.fresh().next()?, "the page starts over after a reload")))?
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;
    use crate::record::script::Step;

    #[test]
    fn keeping_less_is_a_fault_and_keeping_more_is_not() {
        let reloaded = |base, head| {
            let saved = Story::opening("Motto = Hi; [Save]")
                .then(submit(&[("Motto", "Ahoy")], "Save"), "Motto = Ahoy; [Save]; +stores");
            saved.parts(vec![Step::Reload], base, head)
        };
        assert!(PROPERTY.reason(&reloaded("Motto = Ahoy; [Save]", "Motto = Hi; [Save]")).is_some());
        assert_eq!(PROPERTY.reason(&reloaded("Motto = Hi; [Save]", "Motto = Ahoy; [Save]")), None);
    }

    #[test]
    fn what_is_stored_on_one_screen_shows_on_another() {
        let reloaded = |stores: &str| {
            let (home, loans) = ("# Tools; [Loans]; On loan 1", "# Loans; [Tools]; [Return]; Late 1");
            let returned = "# Loans; [Tools]; [Return]; Late 0";
            let story = Story::opening(home).then(click("Loans"), loans);
            let story =
                story.parts(click("Return"), &format!("{returned}; +stores"), &format!("{returned}{stores}"));
            PROPERTY.reason(&story.parts(vec![Step::Reload], "# Tools; [Loans]; On loan 0", home))
        };
        assert!(reloaded("").is_some());
        assert_eq!(reloaded("; +stores"), None);
    }

    #[test]
    fn another_question_may_leave_another_score() {
        let reloaded = |asked: &str| {
            let home = "# Quiz; [Start]; Known 1";
            let story = Story::opening(home).parts(click("Start"), "Capital of Peru; [Knew it]", asked);
            let story = story.then(click("Knew it"), "# Quiz; [Start]; Known 1; +stores");
            PROPERTY.reason(&story.parts(vec![Step::Reload], home, "# Quiz; [Start]; Known 2"))
        };
        assert!(reloaded("Capital of Peru; [Knew it]").is_some());
        assert_eq!(reloaded("Longest river; [Knew it]"), None);
    }

    #[test]
    fn another_amount_on_offer_may_leave_another_stock() {
        let reloaded = |offered: &str| {
            let home = "# Shelf; [Order]; Jars 2";
            let story = Story::opening(home).parts(click("Order"), "Buy 1; [Take]", offered);
            let story = story.then(click("Take"), "# Shelf; [Order]; Jars 2; +stores");
            PROPERTY.reason(&story.parts(vec![Step::Reload], home, "# Shelf; [Order]; Jars 4"))
        };
        assert!(reloaded("Buy 1; [Take]").is_some());
        assert_eq!(reloaded("Buy 3; [Take]"), None);
    }

    #[test]
    fn a_returning_visitor_gets_what_the_first_had() {
        let returning = |head_at_first| {
            let story = Story::opening("[Add]").parts(click("Add"), "[Add]; - Saw; +stores", head_at_first);
            let story = story.then(click("Close"), "[Open]");
            PROPERTY.reason(&story.parts(revisit(None, &[("tools", "Saw")]), "[Add]; - Saw", "[Add]"))
        };
        assert!(returning("[Add]; - Saw; +stores").unwrap().contains("returning visitor"));
        assert_eq!(returning("[Add]; +stores"), None);
    }

    #[test]
    fn what_a_narrow_window_hides_was_not_lost_by_the_reload_before() {
        let after_reloading = |last| {
            let page = "[Add]; [More]; - Awl; - Saw";
            let story =
                Story::opening("[Add]; [More]; - Awl").then(click("Add"), &format!("{page}; +stores"));
            PROPERTY.reason(&story.then(vec![Step::Reload], page).parts(last, page, "[Add]; [More]; - Awl"))
        };
        assert!(after_reloading(vec![Step::Reload]).is_some());
        assert_eq!(after_reloading(vec![Step::Resize { width: 390, height: 844 }]), None);
    }

    #[test]
    fn a_longer_page_loses_nothing() {
        let story = Story::reworded("", "", "[Next]; - Awl", "[Next]; - Awl; - Saw")
            .then(click("Sell"), "[Next]; - Saw; - Axe; +stores")
            .parts(vec![Step::Reload], "[Next]; - Awl", "[Next]; - Awl; - Saw");
        assert_eq!(PROPERTY.reason(&story.parts(click("Next"), "[Next]; - Saw", "[Next]; - Vice")), None);
    }
}
