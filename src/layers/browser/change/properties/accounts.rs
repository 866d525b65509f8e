use super::answers::wrongly_taken;
use crate::compare::{Aspect, Side, View};
use crate::layers::browser::change::property::{Breach, Property, Scene, about};

pub const PROPERTY: Property = Property {
    rule: about(
        "broken-account",
        "An account no longer keeps others out",
        "The base refused a password or an address that was taken, closed what signing in had opened, or kept \
        one user's entries from another, and the head does not. Only accounts that the walk could make or that the \
        page names are tried.\n\n\
        Restore the check, or clear the user's data when they sign out.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    if has_password(&now.head) {
        return wrongly_taken(scene)
            .map(|(difference, because)| Breach::new(difference, because))
            .or_else(|| anothers_entry(scene));
    }
    still_open(scene).or_else(|| anothers_entry(scene))
}

fn has_password(side: &Side) -> bool {
    side.submits() && side.entries.iter().any(|entry| entry.field.kind == "password")
}

pub fn asks_to_sign_in(view: &View) -> bool {
    view.snapshot.content.fields.iter().any(|field| field.kind == "password")
}

/// A visitor who has signed out, and has not signed in again, is let in.
fn still_open(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let signed_in =
        scene.turns.iter().rposition(|turn| has_password(&turn.base) && !asks_to_sign_in(&turn.base.view))?;
    let signs_out = |turn: &&crate::compare::Turn| {
        !turn.base.is_load()
            && !asks_to_sign_in(&turn.base.before)
            && turn.base.view.snapshot.only_asks_to_sign_in()
    };
    scene.turns[signed_in..].iter().find(signs_out)?;
    let is_inside =
        now.head.view.is_same_screen(&scene.turns[signed_in].head.view) && !asks_to_sign_in(&now.head.view);
    let difference = scene.fresh(&[Aspect::Control]).find(|one| one.head.is_none())?;
    (scene.was_in_step() && !scene.is_meant() && asks_to_sign_in(&now.base.view) && is_inside)
        .then(|| Breach::new(difference, "the account is still open after signing out"))
}

fn anothers_entry(scene: Scene) -> Option<Breach> {
    let user = |side: &Side| {
        Some(
            side.entries
                .iter()
                .rfind(|entry| entry.field.is_text() && entry.field.kind != "password")?
                .value
                .to_lowercase(),
        )
    };
    let user_at = |index: usize| {
        user(
            &scene.turns[..=index]
                .iter()
                .rfind(|turn| has_password(&turn.base) && !asks_to_sign_in(&turn.base.view))?
                .base,
        )
    };
    let (now, current) = (scene.now(), user_at(scene.turns.len() - 1)?);
    let mut others = scene.marked_values().filter(|(index, _)| {
        !has_password(&scene.turns[*index].base) && user_at(*index).is_some_and(|user| user != current)
    });
    let (_, value) = others.find(|(_, value)| now.head.view.shows(value) && !now.base.view.shows(value))?;
    let difference =
        now.fresh().find(|one| one.head.as_ref().is_some_and(|fact| fact.shown.contains(value)))?;
    (!scene.is_meant()).then(|| Breach::new(difference, "that is what another user entered"))
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;
    use crate::record::script::Step;

    const DOOR: &str = "User =; Password =; [Enter]";

    fn sign_in(user: &str, password: &str) -> Vec<Step> {
        submit(&[("User", user), ("Password", password)], "Enter")
    }

    #[test]
    fn a_wrong_password_stays_refused() {
        let trying = |head| {
            Story::opening(DOOR).parts(
                sign_in("ida", "nope"),
                "User = ida; Password =; [Enter]; No such account",
                head,
            )
        };
        assert!(PROPERTY.reason(&trying("# Home; [Leave]")).unwrap().contains("No such account"));
        assert_eq!(PROPERTY.reason(&trying("User = ida; Password =; [Enter]; Try again")), None);
    }

    #[test]
    fn signing_out_outlasts_a_reload() {
        let left = || {
            Story::opening(DOOR).then(sign_in("ida", "right"), "# Home; [Leave]").then(click("Leave"), DOOR)
        };
        assert!(
            PROPERTY
                .reason(&left().parts(vec![Step::Reload], DOOR, "# Home; [Leave]"))
                .unwrap()
                .contains("still open")
        );
        assert_eq!(PROPERTY.reason(&left().then(vec![Step::Reload], DOOR)), None);
    }

    #[test]
    fn one_user_sees_nothing_of_anothers() {
        let (home, filled) = ("Note =; [Keep]; [Leave]", "Note =; [Keep]; [Leave]; - Bakomu tesi; +stores");
        let coming_back = |user| {
            let wrote = Story::opening(DOOR)
                .then(sign_in("ida", "right"), home)
                .then(submit(&[("Note", "Bakomu tesi")], "Keep"), filled);
            wrote.then(click("Leave"), DOOR).parts(sign_in(user, "right"), home, filled)
        };
        assert!(PROPERTY.reason(&coming_back("joe")).unwrap().contains("another user"));
        assert_eq!(PROPERTY.reason(&coming_back("ida")), None);
    }
}
