//! The ways in which a form is filled in, with values that can be known again wherever they end up.

use std::collections::HashMap;

use chrono::{DateTime, Days, NaiveDate};
use fastrand::Rng;

use crate::compare::{Entry, View, numbers_in};
use crate::driver::EPOCH;
use crate::driver::observation::{EntryMethod, FieldContent, FormPlan};
use crate::record::script::{Step, Target};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// New values throughout.
    Fresh,
    AsItStands,
    /// One new value among those that stand.
    OneField,
    /// The values of an earlier entry.
    Again,
    WrongPassword,
    /// Those that the page or its source mentions.
    Mentioned,
    Example,
    /// New values, but for this field, which has this one of its odd values.
    Odd(usize, usize),
}

/// What a trace has entered so far.
#[derive(Default)]
pub(super) struct Typist {
    /// The entries that a form took, each by its fields' names and kinds.
    taken: Vec<HashMap<String, String>>,
    last: HashMap<String, String>,
    /// How many forms have refused a fresh entry since one was taken.
    refusals: usize,
}

impl Manner {
    fn is_plain(self) -> bool {
        matches!(self, Self::Fresh | Self::OneField)
    }

    pub fn for_form(fields: &[&FieldContent]) -> Vec<(Self, f64)> {
        let texts = || fields.iter().filter(|field| field.is_text());
        let is_prefilled = texts().any(|field| !field.value.is_empty());
        let has_password = texts().any(|field| field.kind == "password");
        if fields.iter().all(|field| field.kind == "search") {
            return vec![(Self::AsItStands, 0.1)];
        }
        let all = [
            (Self::Fresh, if is_prefilled { 0.6 } else { 1.8 }),
            (Self::AsItStands, if is_prefilled || texts().count() == 0 { 1.2 } else { 0.25 }),
            (Self::OneField, if is_prefilled { 0.9 } else { 0.0 }),
            (Self::Again, if has_password { 1.5 } else { 0.3 }),
            (Self::WrongPassword, if has_password { 0.6 } else { 0.0 }),
            (Self::Mentioned, if has_password || texts().count() == 1 { 0.8 } else { 0.0 }),
            (Self::Example, if texts().any(|field| !field.example.is_empty()) { 0.15 } else { 0.0 }),
        ];
        let of_field = |(index, field): (usize, &&FieldContent)| {
            (0..odd_values(field, "", None).len()).map(move |which| Self::Odd(index, which))
        };
        let odd: Vec<_> = fields.iter().enumerate().flat_map(of_field).collect();
        let share = 1.0 / odd.len() as f64;
        let odd = odd.into_iter().map(|manner| (manner, share));
        all.into_iter().filter(|(_, weight)| *weight > 0.0).chain(odd).collect()
    }
}

impl Typist {
    /// The steps that fill a form in and submit it.
    pub fn steps(&mut self, form: Filling, manner: Manner, dice: &mut Rng) -> Vec<Step> {
        let Filling { submitter, plan, fields, view, codes } = form;
        let mut values: Vec<(&FieldContent, String)> = Vec::new();
        for (order, field) in fields.iter().enumerate() {
            let planned = plan.fields.iter().find(|entry| entry.target.as_ref() == Some(&field.target));
            let value = match planned.map(|entry| (entry.how, entry.value.as_str())) {
                Some((EntryMethod::Type, _)) if self.refusals % 3 == 2 && !field.example.is_empty() => {
                    Some(field.example.clone())
                }
                Some((EntryMethod::Type, sample)) if field.is_text() => Some(marked(field, sample, dice)),
                Some((EntryMethod::Tick, _)) if field.kind == "checkbox" => (field.required
                    || self.refusals > 0
                    || matches!(manner, Manner::Odd(..))
                    || dice.u8(..3) > 0)
                    .then(String::new),
                // A group whose first choice is made already is varied too.
                how if field.kind == "radio" && (how.is_some() || field.value == "true") => {
                    let group: Vec<_> = fields
                        .iter()
                        .filter(|other| other.kind == "radio" && other.key == field.key)
                        .collect();
                    let others = Vec::from_iter(group.into_iter().filter(|other| other.value != "true"));
                    let chosen = dice.choice(others).filter(|_| field.value != "true" || dice.u8(..4) > 0);
                    values.extend(chosen.map(|chosen| (*chosen, String::new())));
                    None
                }
                None if field.kind == "checkbox" => (!field.required && dice.u8(..4) == 0).then(String::new),
                // A list's first choice is the one that its author has tried.
                _ if field.kind == "select" && dice.bool() => a_value_for(field, dice),
                _ if field.is_box() || (planned.is_none() && dice.u8(..3) > 0) => None,
                _ => in_order(field, order, &values, dice).or_else(|| a_value_for(field, dice)),
            };
            values.extend(value.map(|value| (*field, value)));
        }
        self.vary(&mut values, manner, &mentioned(view, codes, dice), dice);
        if let Manner::Odd(index, which) = manner {
            make_odd(&mut values, fields[index], which);
        }
        let named = values.iter().flat_map(|(field, value)| {
            [&field.name, &field.key, &field.kind].map(|name| (name.clone(), value.clone()))
        });
        self.last = named.rev().collect();
        let has_widgets =
            plan.fields.iter().any(|entry| entry.target.is_none() || entry.how == EntryMethod::Upload);
        let filling = (has_widgets && !matches!(manner, Manner::AsItStands | Manner::OneField))
            .then(|| Step::Fill(submitter.clone()));
        let entering = values.into_iter().filter(|(field, _)| filling.is_none() || !field.is_box()).map(
            |(field, value)| match field.kind.as_str() {
                "checkbox" | "radio" => Step::Click(field.target.clone()),
                "select" => Step::Select { from: field.target.clone(), option: value },
                _ => Step::typing(&field.target, value),
            },
        );
        let mut steps: Vec<_> = filling.clone().into_iter().chain(entering).collect();
        let takes_enter = |step: &Step| {
            let field = fields.iter().find(|field| Some(&field.target) == step.target());
            field.is_some_and(|field| field.kind != "textarea" && (field.is_text() || field.kind == "number"))
        };
        match steps.iter().rposition(takes_enter).filter(|_| manner.is_plain() && dice.u8(..4) == 0) {
            Some(index) => {
                steps[index..].rotate_left(1);
                steps.push(Step::key("Enter"));
            }
            None => steps.push(Step::Submit(submitter.clone())),
        }
        steps
    }

    fn vary(
        &self,
        values: &mut Vec<(&FieldContent, String)>,
        manner: Manner,
        mentioned: &Mentioned,
        dice: &mut Rng,
    ) {
        let has_password = values.iter().any(|(field, _)| field.kind == "password");
        let is_alike = |entry: &&HashMap<String, String>| entry.contains_key("password") == has_password;
        let earlier = dice.choice(Vec::from_iter(self.taken.iter().filter(is_alike)));
        for (field, value) in values.iter_mut() {
            let is_password = field.kind == "password";
            let again = earlier
                .and_then(|entry| {
                    [&field.name, &field.key, &field.kind].iter().find_map(|name| entry.get(*name))
                })
                .cloned();
            let again = again.filter(|old| field.options.is_empty() || field.options.contains(old));
            let shown = if is_password {
                mentioned.password.clone()
            } else if has_password {
                mentioned.user.clone()
            } else {
                mentioned.code.clone()
            };
            let other = match manner {
                Manner::WrongPassword if is_password => Some("Not-it-2468!x".to_owned()),
                Manner::WrongPassword => again.or(shown),
                Manner::Again if field.kind == "email" && dice.u8(..3) == 0 => {
                    again.map(|address| address.to_uppercase())
                }
                Manner::Again => again,
                Manner::Mentioned if field.is_text() => shown,
                Manner::Example if field.is_text() => {
                    Some(field.example.clone()).filter(|example| !example.is_empty())
                }
                _ => None,
            };
            *value = other.unwrap_or(std::mem::take(value));
        }
        match manner {
            Manner::AsItStands => values.clear(),
            Manner::OneField => *values = Vec::from_iter(dice.choice(std::mem::take(values))),
            _ => {}
        }
    }

    /// An entry that an earlier trace chose.
    pub fn remember(&mut self, entries: &[Entry]) {
        let named = entries.iter().flat_map(|Entry { field, value, .. }| {
            [&field.name, &field.key, &field.kind].map(|name| (name.clone(), value.clone()))
        });
        self.taken.push(named.rev().collect());
    }

    pub fn has_password(&self) -> bool {
        self.taken.iter().any(|entry| entry.contains_key("password"))
    }

    pub fn note_answer(&mut self, manner: Manner, is_taken: bool) {
        if manner == Manner::Fresh {
            self.refusals = if is_taken { 0 } else { self.refusals + 1 };
        }
        if is_taken && matches!(manner, Manner::Fresh | Manner::Mentioned) {
            self.taken.push(std::mem::take(&mut self.last));
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Filling<'f> {
    pub submitter: &'f Target,
    pub plan: &'f FormPlan,
    pub fields: &'f [&'f FieldContent],
    pub view: &'f View,
    pub codes: &'f [String],
}

#[derive(Default)]
struct Mentioned {
    user: Option<String>,
    password: Option<String>,
    code: Option<String>,
}

/// A demo's page often says how to sign in: a name, and just after it a word with a digit.
fn mentioned(view: &View, codes: &[String], dice: &mut Rng) -> Mentioned {
    let text = view.snapshot.text.join(" ");
    let words: Vec<_> = text
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| ".,;:()\"“”«»".contains(c)))
        .filter(|word| word.len() > 2)
        .collect();
    let is_secret = |word: &&&str| {
        word.contains(|c: char| c.is_ascii_digit())
            && word.contains(char::is_alphabetic)
            && !word.contains('@')
    };
    let address = words.iter().position(|word| word.contains('@'));
    let user = address.or_else(|| words.iter().position(|word| is_secret(&word))?.checked_sub(1));
    Mentioned {
        password: user
            .and_then(|user| words[user + 1..].iter().take(5).find(is_secret).or(words.get(user + 1)))
            .map(|word| (*word).to_owned()),
        user: user.map(|user| words[user].to_owned()),
        code: dice.choice(codes).cloned(),
    }
}

/// A word that no page holds by chance.
fn made_up_word(dice: &mut Rng) -> String {
    let mut letter = |letters: &str| char::from(letters.as_bytes()[dice.usize(..letters.len())]);
    (0..3).flat_map(|_| [letter("bdfgklmnprstvz"), letter("aeiou")]).collect()
}

fn marked(field: &FieldContent, sample: &str, dice: &mut Rng) -> String {
    let word = made_up_word(dice);
    let is_amount = |text: &str| {
        !text.is_empty()
            && text.len() < 8
            && !text.contains(char::is_alphabetic)
            && numbers_in(text).len() == 1
    };
    let capital = crate::text::sentence(&word).replace('.', "");
    match sample {
        _ if sample.contains('@') => {
            format!("{word}{}@example.com", dice.choice(["", ".tb", "+tb"]).unwrap_or_default())
        }
        _ if field.kind == "password" => sample.to_owned(),
        _ if is_amount(&field.example) || sample == "42" || is_amount(&field.value) && sample.len() > 8 => {
            let mark = if field.example.contains(',') { "," } else { "." };
            format!(
                "{}{}",
                dice.u8(2..60),
                if field.example.contains([',', '.']) { format!("{mark}75") } else { String::new() }
            )
        }
        // A postal code or a PIN is no number.
        _ if (4..=6).contains(&sample.len()) && sample.chars().all(|c| c.is_ascii_digit()) && dice.bool() => {
            format!("0{}", &sample[1..])
        }
        _ if !sample.chars().all(|c| c.is_alphabetic() || c == ' ') && !sample.ends_with("Street") => {
            sample.to_owned()
        }
        _ if !sample.contains(' ') => {
            if sample.starts_with(char::is_lowercase) {
                word
            } else {
                capital
            }
        }
        _ => match dice.u8(..6) {
            0 => format!("{word} {}", made_up_word(dice)),
            1..=3 => format!("{capital} d'Évora-{}", made_up_word(dice)),
            _ => format!("{capital} {}", made_up_word(dice)),
        },
    }
}

fn today() -> NaiveDate {
    DateTime::from_timestamp_millis(*EPOCH as i64).unwrap_or_default().date_naive()
}

fn day_after(day: NaiveDate, days: u64) -> String {
    day.checked_add_days(Days::new(days)).unwrap_or(day).to_string()
}

/// An end comes after its start.
fn in_order(
    field: &FieldContent,
    order: usize,
    earlier: &[(&FieldContent, String)],
    dice: &mut Rng,
) -> Option<String> {
    let start = earlier.iter().rev().find(|(other, _)| other.kind == field.kind && order > 0)?;
    match field.kind.as_str() {
        "date" => Some(day_after(start.1.parse().ok()?, dice.u64(1..9))),
        "time" => Some(format!("{}:30", start.1.get(..2)?.parse::<u8>().ok()? + dice.u8(1..3))),
        _ => None,
    }
}

/// A valid value for a field, other than its own where that can be told.
pub(super) fn a_value_for(field: &FieldContent, dice: &mut Rng) -> Option<String> {
    let limit = |text: &Option<String>| text.as_ref().and_then(|text| text.parse::<f64>().ok());
    let day = |dice: &mut Rng| {
        let first =
            field.min.as_ref().and_then(|min| min.get(..10)?.parse().ok()).unwrap_or(today()).max(today());
        let day = day_after(first, if dice.bool() { dice.u64(..4) } else { dice.u64(..45) });
        field.max.clone().filter(|max| *max < day).unwrap_or(day)
    };
    Some(match field.kind.as_str() {
        "select" => {
            // The first option often stands for no choice.
            let skipped = usize::from(field.options.len() > 1 && (field.required || dice.u8(..4) > 0));
            let options = Vec::from_iter(field.options.iter().skip(skipped).filter(|one| !one.is_empty()));
            // A bound that is off by one shows at the last.
            let last = options.last().copied().filter(|_| dice.u8(..3) == 0);
            last.or_else(|| dice.choice(options))?.clone()
        }
        "number" | "range" => {
            let (least, most) = (
                limit(&field.min).unwrap_or(1.0),
                limit(&field.max).unwrap_or(if field.kind == "range" { 100.0 } else { 1e6 }),
            );
            let step = limit(&field.step).filter(|step| *step > 0.0).unwrap_or(if field.step.is_some() {
                0.25
            } else {
                1.0
            });
            let wanted = match dice.u8(..8) {
                0 if field.max.is_some() => most,
                _ if field.kind == "range" => least + dice.f64() * (most - least),
                _ => dice.choice([2.25, 3.0, 4.5, 5.0, 9.0, 12.75, 42.0, 120.5]).unwrap_or(2.0),
            };
            let steps = ((if wanted > most { least + wanted % (most - least).max(1.0) } else { wanted }
                - least)
                / step)
                .floor()
                .max(0.0);
            (((least + steps * step) * 1e4).round() / 1e4).to_string()
        }
        "date" => day(dice),
        "month" => day(dice).get(..7)?.to_owned(),
        "datetime-local" => format!("{}T{}:00", day(dice).get(..10)?, dice.u8(10..17)),
        "time" => format!("{:02}:{}", dice.u8(9..17), if dice.bool() { "00" } else { "30" }),
        "text" if numbers_in(&field.value).len() == 1 && !field.value.contains(char::is_alphabetic) => {
            dice.u8(2..13).to_string()
        }
        "text" | "textarea" => marked(field, "Any words", dice),
        "email" => marked(field, "@", dice),
        _ => return None,
    })
}

fn make_odd<'f>(values: &mut Vec<(&'f FieldContent, String)>, field: &'f FieldContent, which: usize) {
    let is_it = |other: &FieldContent| {
        other.target == field.target || (field.kind == "radio" && other.key == field.key)
    };
    let at = values.iter().position(|(other, _)| is_it(other)).unwrap_or(values.len());
    let usual = if at < values.len() { values.remove(at).1 } else { field.value.clone() };
    let earlier =
        values[..at].iter().rfind(|(other, _)| other.kind == field.kind).map(|(_, value)| value.as_str());
    if let Some(Some(odd)) = odd_values(field, &usual, earlier).into_iter().nth(which) {
        values.insert(at, (field, odd));
    }
}

/// What a careless visitor enters, or what lies at a field's limits. None leaves the field alone.
/// `earlier` is the value of the like field before it, as a start is before an end.
fn odd_values(field: &FieldContent, usual: &str, earlier: Option<&str>) -> Vec<Option<String>> {
    let past =
        |limit: &Option<String>, by: f64| Some((limit.as_ref()?.parse::<f64>().ok()? + by).to_string());
    let days_before = |day: NaiveDate, days| day.checked_sub_days(Days::new(days)).unwrap_or(day).to_string();
    let owned = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| (*text).to_owned()));
    let hint = format!("{} {} {}", field.kind, field.key, field.example);
    let values = match field.kind.as_str() {
        "checkbox" | "radio" | "select"
            if field.value == "true" || field.kind == "radio" && !field.required =>
        {
            return Vec::new();
        }
        "checkbox" | "radio" | "select" => return vec![None],
        "date" => {
            let start = earlier.and_then(|day| day.parse().ok()).unwrap_or(today());
            vec![String::new(), start.to_string(), days_before(start, 3)]
        }
        "time" => owned(&["", "00:15", "23:45"]),
        "number" => {
            let edges =
                [past(&field.min, -1.0), past(&field.min, 0.0), past(&field.max, 0.0), past(&field.max, 1.0)];
            owned(&["", "0", "-5", "9999"]).into_iter().chain(edges.into_iter().flatten()).collect()
        }
        "password" => owned(&["", "ab1", &format!("{usual}2")]),
        _ if !field.is_text() => Vec::new(),
        _ if usual.contains('@') || hint.contains('@') || field.kind == "email" => {
            owned(&["", &usual.replace('@', ""), &usual.replace(".com", "")])
        }
        _ if !usual.is_empty() && !usual.contains(char::is_alphabetic) => owned(&["", "0", "-5"]),
        _ => owned(&["", "   ", &format!("{usual} <b> & \"co\", too")]),
    };
    values.into_iter().map(Some).collect()
}
