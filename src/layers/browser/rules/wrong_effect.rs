use crate::driver::observation::{Control, Effect, Moment, PageChange, SignalKind, Transition};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Fault};
use crate::layers::syntax::pattern;
use crate::record::script::{Expectation, Step};
use crate::record::{Layer, Severity};

const ABOUT: Rule = Rule {
    id: "wrong-effect",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A control responds, but does not do what it says",
    explanation: "A control is marked as expanded and nothing opens, or a column is marked as sorted and its \
        rows never move. This rule also reads labels, mostly English ones: a menu's button opens \
        nothing, a theme switch changes no colour, a started clock stands still, Mute leaves the \
        sound on, or the page says that it copied or exported something and did not. A control that \
        makes a request, uses the device or waits for a Save button stays quiet.\n\n\
        Check that the class, attribute or state which the handler sets is the one that the page \
        reads.",
};

pub const RULE: BrowserRule = BrowserRule::new(ABOUT, check);

/// Each gives what happened instead, if a press did not do what the control claims.
const CLAIMS: [fn(&Press) -> Option<String>; 6] =
    [sorts, opens, switches_theme, starts_clock, mutes, announces];

struct Press<'t> {
    now: &'t Transition,
    control: &'t Control,
    /// The same control afterwards.
    pressed: Option<&'t Control>,
    /// Its name, id and classes.
    words: String,
}

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let stays_in_page = now.effects.iter().all(|effect| match effect {
        Effect::Page(change) => !matches!(
            change,
            PageChange::Address
                | PageChange::Link
                | PageChange::Scroll
                | PageChange::Picture
                | PageChange::SoundStarted
                | PageChange::SoundChanged
        ),
        Effect::Signal(signal) => !signal.caused || signal.kind == SignalKind::Storage,
        other => other.response().is_none(),
    });
    let is_judged = matches!(now.step, Step::Click(_)) && now.has_response() && stays_in_page;
    let Some(control) = now.control.as_ref().filter(|control| is_judged && control.role() != "link") else {
        return Vec::new();
    };
    let pressed = now.after.controls.iter().find(|shown| shown.pressed_last);
    let press = Press { now, control, pressed, words: format!("{} {}", control.name, control.words) };
    Vec::from_iter(
        CLAIMS
            .iter()
            .find_map(|claim| claim(&press))
            .map(|seen| Fault::new(Expectation::DoesAsLabelled, seen)),
    )
}

impl Press<'_> {
    /// A control may go through several settings before one differs from the first.
    fn changes_nothing_else(&self) -> bool {
        !self.now.reaction.rest_changed && self.now.measured.changes_on_repeat != Some(true)
    }
}

fn sorts(press: &Press) -> Option<String> {
    let column = press.pressed?.column.as_ref()?;
    let is_false = column.values >= 3 && column.order.ends_with("ing") && press.changes_nothing_else();
    is_false.then(|| "the column is marked as sorted, and its rows never move".to_owned())
}

fn opens(press: &Press) -> Option<String> {
    let claims = match press.control.expanded {
        Some(was_open) => !was_open && press.pressed?.expanded == Some(true),
        None => pattern!(r"(?i)burger|☰|(menu|nav\w*) toggler?|(toggle|open|mobile) (main |the )?(menu|nav)|menu (btn|button)").is_match(&press.words),
    };
    let reaction = &press.now.reaction;
    (claims && !reaction.shows_panel && !reaction.rest_changed)
        .then(|| "it changes its own state, and nothing opens".to_owned())
}

fn switches_theme(press: &Press) -> Option<String> {
    let theme = pattern!(
        r"(?i)(dark|night) ?(mode|theme)|(toggle|switch) (the )?(theme|colou?r)|theme (toggle|switch)|🌙|chế độ tối"
    );
    let others = || press.now.after.controls.iter().filter(|other| !other.pressed_last);
    let waits = press.control.near_fields
        || others().any(|other| pattern!(r"(?i)\b(save|apply|update)\b|lưu").is_match(&other.name));
    // Beside a button for the light theme, it may be the one that is on already.
    let is_one_of_several = others().any(|other| {
        other.shape == press.control.shape && pattern!(r"(?i)light|day|☀").is_match(&other.name)
    });
    let is_false = theme.is_match(&press.words)
        && !press.control.current
        && !waits
        && !is_one_of_several
        && press.changes_nothing_else();
    is_false.then(|| "no colour on the page changes".to_owned())
}

fn starts_clock(press: &Press) -> Option<String> {
    let now = press.now;
    let clock =
        now.before.text.iter().find_map(|block| pattern!(r"\b\d{1,2}:\d\d(:\d\d)?\b").find(block))?.as_str();
    let claims = pattern!(r"(?i)^\W*(start|bắt đầu)\W*$").is_match(&press.control.name)
        && pattern!("(?i)pause|stop|dừng").is_match(&press.pressed?.name);
    let stands = now.after.canvas == now.before.canvas
        && now.measured.moves_on != Some(true)
        && now.after.text.iter().any(|block| block.contains(clock));
    (claims && stands).then(|| format!("it shows that the clock runs, which stays at {clock}"))
}

fn mutes(press: &Press) -> Option<String> {
    let claims = pattern!(r"(?i)^\W*mute( (all|sound|audio))?\W*$").is_match(&press.control.name);
    (claims && press.now.before.sounding && press.now.after.sounding)
        .then(|| "it says that it mutes, and the sound plays on".to_owned())
}

fn announces(press: &Press) -> Option<String> {
    let (success, lack) = match &press.control.name {
        name if pattern!(r"(?i)^\W*(copy|sao chép)").is_match(name) => {
            (pattern!(r"(?i)copied.{0,20}clipboard|^\W*((link|code|text) )?copied\W*$"), "nothing is copied")
        }
        name if pattern!(r"(?i)^\W*(download|export)\b").is_match(name) => (
            pattern!(r"(?i)download(ed| (has )?(started|complete))|exported|export (complete|success)"),
            "no file is given",
        ),
        _ => return None,
    };
    let is_success = |text: &&String| {
        text.len() < 120 && success.is_match(text) && !pattern!(r"(?i)\b(not?|fail\w*)\b").is_match(text)
    };
    press.now.reaction.texts.iter().find(is_success).map(|said| format!("it says \"{said}\" while {lack}"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn what_says_that_it_is_open_must_show_something() {
        let opening = |rest_changed| {
            let mut press = click(Control { expanded: Some(false), ..button("Vorp") }, redrawn());
            let pressed = Control { expanded: Some(true), pressed_last: true, ..button("Vorp") };
            (press.after, press.reaction.rest_changed) =
                (Snapshot { controls: vec![pressed], ..showing(&[]) }.into(), rest_changed);
            seen(&RULE, vec![press])
        };
        assert_eq!(opening(false), ["it changes its own state, and nothing opens"]);
        assert_eq!(opening(true), NOTHING);
    }

    #[test]
    fn what_says_that_it_copied_must_use_the_clipboard() {
        let copying = |effects| {
            let mut press = click(button("Copy"), effects);
            press.reaction.texts.push("Copied!".to_owned());
            seen(&RULE, vec![press])
        };
        assert_eq!(copying(redrawn()), ["it says \"Copied!\" while nothing is copied"]);
        assert_eq!(copying(vec![signal(SignalKind::Clipboard, "text")]), NOTHING);
    }
}
