//! A difference in words, with its values.

use crate::compare::{Aspect, Difference, Fact, Turn};
use crate::record::script::Step;
use crate::text;

/// Such as `after "Add to basket"`.
pub fn occasion(turn: &Turn) -> String {
    let side = if turn.input.base_only { &turn.base } else { &turn.head };
    let name = |target: &crate::record::script::Target| match (&target.name, side.row()) {
        (Some(name), Some(row)) if !name.contains(&row.title) && !row.title.contains(name) => {
            format!("\"{name}\" for \"{}\"", row.title)
        }
        (Some(name), _) => format!("\"{}\"", text::clip(name, 60)),
        (None, Some(row)) => format!("\"{}\"", row.title),
        (None, None) => target.to_string(),
    };
    let step = side.steps.iter().rev().find(|step| **step != Step::key("Tab"));
    match step {
        Some(Step::Press(_)) if side.submits() => {
            format!("after Enter in {}", side.target().map(name).unwrap_or_default())
        }
        Some(Step::Go(path)) => format!("as {path} opens"),
        Some(Step::Reload) => "after a reload".to_owned(),
        Some(Step::Revisit(_)) => "as the page opens".to_owned(),
        Some(Step::Back) => "after Back".to_owned(),
        Some(Step::Resize { width: ..=480, .. }) => "at phone width".to_owned(),
        Some(Step::Type { into, text, .. }) if text.is_empty() => format!("after {} is emptied", name(into)),
        Some(Step::Type { into, text, .. }) => format!("after \"{text}\" is typed into {}", name(into)),
        Some(Step::Select { from, option }) => format!("after \"{option}\" is chosen in {}", name(from)),
        Some(Step::Click(target)) if target.css.as_deref() == Some("body") => {
            "after a click away from the field".to_owned()
        }
        Some(Step::Submit(target)) => {
            let blank =
                side.entries.iter().find(|entry| entry.field.is_text() && entry.value.trim().is_empty());
            let with = blank.map(|entry| format!(" with \"{}\" blank", entry.field.name)).unwrap_or_default();
            let is_field = side.entries.iter().any(|entry| entry.field.target == *target);
            format!("after {}{}{with}", if is_field { "Enter in " } else { "" }, name(target))
        }
        Some(Step::Click(target) | Step::DoubleClick(target)) => format!("after {}", name(target)),
        Some(Step::Drag { from, .. }) => format!("after {} is dragged", name(from)),
        Some(Step::Press(key)) => format!("after {key} is pressed"),
        Some(Step::Advance(ms)) => format!("after {} s", ms / 1000),
        Some(Step::Play(_)) => "after some play".to_owned(),
        _ => "after these steps".to_owned(),
    }
}

/// What the base showed, and what the head shows.
pub fn values(difference: &Difference) -> (String, String) {
    let told = |fact: &Option<Fact>| match (fact, difference.aspect) {
        (Some(fact), Aspect::On | Aspect::Struck | Aspect::Enabled | Aspect::Covered | Aspect::Scrolling) => {
            let (yes, no) = match difference.aspect {
                Aspect::On => ("on", "off"),
                Aspect::Struck => ("struck out", "not struck out"),
                Aspect::Enabled => ("enabled", "disabled"),
                Aspect::Covered => ("covered", "free"),
                _ => ("free to scroll", "locked"),
            };
            if fact.shown == "true" { yes } else { no }.to_owned()
        }
        (Some(fact), Aspect::Control) => fact.label.clone(),
        (Some(_), Aspect::Storage) => "a write to storage".to_owned(),

        (Some(_), Aspect::Sound) => "a sound".to_owned(),
        (Some(_), Aspect::Picture) => "another picture".to_owned(),
        (Some(fact), Aspect::Address) if fact.shown.is_empty() => "/".to_owned(),
        (Some(fact), _) if !fact.shown.is_empty() => text::clip(&fact.shown.replace('\n', ", "), 140),
        _ => "nothing".to_owned(),
    };
    (told(&difference.base), told(&difference.head))
}

pub fn clause(difference: &Difference, turn: &Turn) -> String {
    let ((was, is), fact) = (values(difference), difference.fact());
    let quoted = |value: &str| if value == "nothing" { value.to_owned() } else { format!("\"{value}\"") };
    let row =
        fact.row.filter(|_| difference.head.is_some()).map(|row| turn.head.view.rows[row].title.as_str());
    let of_row = row
        .filter(|title| !fact.label.contains(title) && !fact.shown.contains(title))
        .map(|title| format!(" of \"{title}\""))
        .unwrap_or_default();
    let named =
        if fact.label.starts_with("the ") { fact.label.clone() } else { format!("\"{}\"", fact.label) }
            + &of_row;
    match (difference.aspect, difference.head.is_some(), difference.base.is_some()) {
        (Aspect::Error, true, _) => format!("the page throws {is}"),
        (Aspect::Error, false, _) => format!("the page no longer throws {was}"),
        (Aspect::Row, true, _) => format!("the row \"{is}\" shows, which did not"),
        (Aspect::Row, false, _) => format!("the row \"{was}\" is missing"),
        (Aspect::Cell, ..) => format!("the row {named} has {}; it had {}", quoted(&is), quoted(&was)),
        (Aspect::Number, ..) if fact.label.is_empty() => {
            format!("the page shows \"{is}\"{of_row}; it showed \"{was}\"")
        }
        (Aspect::Order, ..) => format!("the rows run {is}; they ran {was}"),
        (Aspect::Group, ..) => format!("{named} stands under \"{is}\"; it stood under \"{was}\""),
        (Aspect::Choice, ..) if fact.shown.is_empty() => format!("{named} no longer offers \"{was}\""),
        (Aspect::Choice, ..) => format!("{named} offers \"{is}\", which it did not"),
        (Aspect::Field, ..) => format!("{named} holds {}; it held {}", quoted(&is), quoted(&was)),
        (Aspect::Number | Aspect::On | Aspect::Struck | Aspect::Enabled | Aspect::Covered, ..) => {
            format!("{named} is {is}; it was {was}")
        }
        (Aspect::Scrolling, ..) => format!("the page is {is}; it was {was}"),
        (Aspect::Text, true, true) => format!("the page says \"{is}\"; it said \"{was}\""),
        (Aspect::Text, true, false) => format!("the page says \"{is}\", which it did not"),
        (Aspect::Text, false, _) => format!("the page no longer says \"{was}\""),
        (Aspect::Control, true, _) => format!("{is} is new"),
        (Aspect::Control, false, _) => format!("{was} is gone"),
        (Aspect::Address, ..) => format!("the URL is {is}; it was {was}"),
        (Aspect::Output, ..) => format!("it gives out {}; it gave {}", quoted(&is), quoted(&was)),
        (Aspect::Request, ..) => format!("it requests {is}; it requested {was}"),
        (Aspect::Storage, stores, _) => {
            if stores { "it stores something, which it did not" } else { "it no longer stores anything" }
                .to_owned()
        }
        (Aspect::Sound, sounds, _) => {
            if sounds { "a sound plays, which did not" } else { "its sound no longer plays" }.to_owned()
        }

        (Aspect::Picture, ..) => "the canvas shows another picture".to_owned(),
    }
}

/// One sentence: the occasion, this difference, and the next two that tell something else.
pub fn summary(turn: &Turn, first: &Difference) -> String {
    let mut told = vec![first];
    for other in turn.fresh().filter(|other| other.aspect <= Aspect::Control) {
        let is_alike =
            |one: &&Difference| one.subject == other.subject && one.head.is_some() == other.head.is_some();
        if told.len() < 3
            && !told.iter().any(is_alike)
            && (other.aspect.is_data() || told.iter().all(|one| one.aspect != other.aspect))
        {
            told.push(other);
        }
    }
    let clauses: Vec<_> = told.iter().map(|one| clause(one, turn)).collect();
    let clauses: Vec<_> = match clauses.len() {
        1 => clauses,
        _ => clauses
            .iter()
            .map(|clause| {
                clause.rsplit_once("; ").map_or(clause.clone(), |(is, was)| format!("{is} ({was})"))
            })
            .collect(),
    };
    text::sentence(&format!("{}, {}", occasion(turn), clauses.join("; ")))
}
