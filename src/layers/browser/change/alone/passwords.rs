//! One user gets in with two passwords.

use super::{Course, Lapse};
use crate::compare::{Entry, Side};
use crate::layers::browser::change::properties::accounts::{PROPERTY, asks_to_sign_in};
use crate::record::script::Expectation;

/// The user and the password with which this input got past a form of those two fields.
fn let_in(side: &Side) -> Option<(&Entry, &Entry)> {
    let texts = Vec::from_iter(side.entries.iter().filter(|entry| entry.field.is_text()));
    let [user, password] = texts[..] else { return None };
    let is_taken = side.submits() && side.changed_screen && !asks_to_sign_in(&side.view);
    (is_taken && password.field.kind == "password" && user.field.kind != "password")
        .then_some((user, password))
}

pub fn takes_another(course: Course) -> Option<Lapse> {
    let now = course.now();
    let (user, password) = let_in(now)?;
    let has_password = |side: &&&Side| side.entries.iter().any(|entry| entry.field.kind == "password");
    let before =
        course.earlier().iter().filter(has_password).rfind(|side| side.writes() || side.changed_screen)?;
    let (first_user, first_password) = let_in(before)?;
    let is_same_account = first_user.value == user.value && before.view.is_same_screen(&now.view);
    (is_same_account && !user.value.is_empty() && first_password.value != password.value).then(|| Lapse {
        rule: &PROPERTY.rule,
        subject: password.field.name.clone(),
        failure: format!("{} is signed in, with another password than a moment ago", user.value),
        ending: Lapse::ending(now, Expectation::Visible(password.field.target.clone())),
        is_certain: true,
    })
}

#[cfg(test)]
mod tests {
    use super::super::outcome;
    use crate::compare::testing::{Story, click, submit};

    #[test]
    fn one_user_has_one_password() {
        let (door, inside) = ("User =; Password =; [Enter]", "# Notes; [Leave]");
        let after = |user: &str, password: &str, page: &str| {
            let story = Story::opening(door)
                .then(submit(&[("User", "ida"), ("Password", "first")], "Enter"), inside)
                .then(click("Leave"), door);
            outcome(&story.then(submit(&[("User", user), ("Password", password)], "Enter"), page))
        };
        assert_eq!(after("ida", "second", inside), Some(("broken-account", true)));
        for quiet in
            [after("ida", "second", door), after("ida", "first", inside), after("max", "second", inside)]
        {
            assert_eq!(quiet, None);
        }
    }
}
