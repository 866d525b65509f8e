//! One input, given to both sides.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::difference::{Difference, Views};
use super::numbers::template;
use super::pairing::Pairing;
use super::view::{Aspect, Fact, Row, View};
use super::wording::Wording;
use crate::driver::observation::{Control, ControlKind, Effect, FieldContent, Request, SignalKind};
use crate::record::Location;
use crate::record::script::{Step, Target, Visitor};

/// The steps that make one input, such as filling a form and submitting it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Input {
    /// In the head's terms.
    pub steps: Vec<Step>,
    /// Whether they are in the base's terms instead, since only it has the control.
    pub base_only: bool,
    /// Whether it submits a form with nothing odd or missing in it.
    pub is_ordinary: bool,
}

/// A field of the form that an input submitted, or one that it typed into.
#[derive(Debug, Clone)]
pub struct Entry {
    /// As it stood before.
    pub field: FieldContent,
    pub value: String,
    pub typed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Side {
    pub steps: Vec<Step>,
    /// Whether it lacks what the input acts on, or could not use it.
    pub missed: bool,
    pub before: Arc<View>,
    pub view: Arc<View>,
    /// Those of the input's last step.
    pub effects: Vec<Effect>,
    pub heard: bool,
    /// The text outside rows and controls that it brought on screen, even for a moment.
    pub messages: Vec<String>,
    pub entries: Vec<Entry>,
    pub changed_screen: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Turn {
    pub input: Input,
    pub base: Side,
    pub head: Side,
    pub pairing: Pairing,
    /// All that stand after it, the most telling first.
    pub differences: Vec<Difference>,
    /// The changed lines that it ran, and those of the server's routes that it asked for.
    pub ran: BTreeSet<Location>,
    /// Who gave it, if not a new visitor in our own time zone.
    pub visitor: Option<Arc<Visitor>>,
}

impl Input {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, ..Self::default() }
    }
}

impl Side {
    /// `passing` is the text that came and went again.
    pub fn new(
        steps: Vec<Step>,
        before: Arc<View>,
        view: Arc<View>,
        effects: Vec<Effect>,
        passing: &[String],
    ) -> Self {
        let is_new =
            |fact: &&Fact| before.texts.iter().all(|old| template(&old.shown) != template(&fact.shown));
        let is_loose = |fact: &&Fact| {
            fact.row.is_none_or(|row| {
                view.fields.iter().any(|field| field.row == Some(row)) && before.rows.len() == view.rows.len()
            })
        };
        let shown = view.texts.iter().filter(is_loose).filter(is_new).map(|fact| fact.shown.clone());
        let is_gone = |text: &&String| {
            !matches!(steps.last(), Some(Step::Type { .. }))
                && text.len() < 120
                && !view.snapshot.text.join(" ").contains(*text)
                && !view.shows(text.split(' ').next().unwrap_or_default())
        };
        let mut messages: Vec<_> = shown.chain(passing.iter().filter(is_gone).cloned()).collect();
        let (entries, changed_screen) = (entries(&steps, &before), !before.is_same_screen(&view));
        let mut side = Self { steps, before, view, effects, entries, changed_screen, ..Self::default() };
        messages.extend(side.signals(SignalKind::Dialog).map(str::to_owned));
        messages.retain(|message| message.chars().any(char::is_alphabetic));
        side.messages = messages;
        side
    }

    pub fn is_load(&self) -> bool {
        self.steps.last().is_some_and(Step::is_load)
    }

    pub fn submits(&self) -> bool {
        submitter(&self.steps).is_some()
    }

    /// What its last step that names anything acts on.
    pub fn target(&self) -> Option<&Target> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Submit(target) => Some(target),
            other => other.target(),
        })
    }

    /// The control that it used, as it stood before.
    pub fn control(&self) -> Option<&Control> {
        self.before.control(self.target()?)
    }

    /// The row in which the input was given, as it stood before.
    pub fn row(&self) -> Option<&Row> {
        Some(&self.before.rows[self.before.row_at(self.target()?)?])
    }

    pub fn signals(&self, kind: SignalKind) -> impl Iterator<Item = &str> {
        self.effects.iter().filter_map(move |effect| match effect {
            Effect::Signal(signal) if signal.kind == kind => Some(signal.detail.as_str()),
            _ => None,
        })
    }

    /// What it copied, printed or offered as a file.
    pub fn output(&self) -> impl Iterator<Item = &str> {
        use SignalKind::{Clipboard, Download, FileMade, PopupText};
        [FileMade, Clipboard, PopupText, Download].into_iter().flat_map(|kind| self.signals(kind))
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Request(request) => Some(&**request),
            _ => None,
        })
    }

    pub fn stores(&self) -> bool {
        !self.is_load() && self.signals(SignalKind::Storage).next().is_some()
    }

    /// Whether it stored or sent anything.
    pub fn writes(&self) -> bool {
        self.stores() || self.requests().any(|request| request.caused && request.is_write())
    }

    /// The kind of the rows that it replaced with others, if it was a press that did no more than that.
    pub fn turns_page(&self) -> Option<&str> {
        let is_press =
            matches!(self.steps[..], [Step::Click(_)]) && self.row().is_none() && !self.changed_screen;
        let is_replaced = |kind: &&str| {
            let (old, new) = (self.before.rows_of(kind), self.view.rows_of(kind));
            let kept = new.iter().filter(|row| self.before.has_row(&row.key)).count();
            old.len() >= 3
                && new.len() <= old.len() + 1
                && kept <= usize::from(new.len() > 2)
                && new.iter().all(|row| !row.words.is_empty())
        };
        self.view
            .rows
            .iter()
            .map(Row::kind)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .find(is_replaced)
            .filter(|_| is_press)
    }

    /// Whether it was a press that changed figures, and left the rows and the screen alone.
    pub fn counts(&self) -> bool {
        let figures = |view: &View| {
            Vec::from_iter(view.numbers.iter().chain(&view.fields).flat_map(|fact| fact.numbers.clone()))
        };
        matches!(self.steps[..], [Step::Click(_)])
            && self.control().is_some_and(|control| control.on.is_none() && control.kind != ControlKind::Link)
            && !self.changed_screen
            && self.before.has_rows_of(&self.view)
            && figures(&self.before) != figures(&self.view)
    }

    /// A field that still stands, with some but not all of the letters and spaces that were typed into it.
    pub fn dropped_typing(&self) -> Option<&Entry> {
        let size = |text: &str| text.trim().chars().filter(|c| c.is_alphanumeric() || *c == ' ').count();
        self.entries.iter().filter(|entry| entry.typed && entry.field.kind != "password").find(|entry| {
            let held =
                self.view.snapshot.content.fields.iter().find(|field| field.target == entry.field.target);
            held.is_some_and(|held| {
                held.is_text()
                    && held.value != entry.field.value
                    && (1..size(&entry.value)).contains(&size(&held.value))
            })
        })
    }

    pub fn changed_data(&self) -> bool {
        self.before.data != self.view.data
    }
}

/// The button or the field by which the steps end in submitting a form.
fn submitter(steps: &[Step]) -> Option<&Target> {
    match steps {
        [.., Step::Submit(target)] => Some(target),
        [.., Step::Type { into, .. }, Step::Press(key)] if key == "Enter" => Some(into),
        _ => None,
    }
}

fn entries(steps: &[Step], before: &View) -> Vec<Entry> {
    let typed = |field: &FieldContent| {
        steps.iter().rev().find_map(|step| match step {
            Step::Type { into, text, .. } | Step::Select { from: into, option: text }
                if *into == field.target =>
            {
                Some(text.clone())
            }
            Step::Click(target) if *target == field.target && field.is_box() => {
                Some((field.kind == "radio" || field.value != "true").to_string())
            }
            _ => None,
        })
    };
    let is_submitted = |field: &FieldContent| {
        submitter(steps).is_some_and(|target| {
            let in_form_of = |button: &Control| field.form.is_some_and(|form| button.path.0.contains(&form));
            let is_beside = |other: &FieldContent| {
                other.target == *target && other.form.is_some() && other.form == field.form
            };
            field.target == *target
                || before.control(target).is_some_and(in_form_of)
                || before.snapshot.content.fields.iter().any(is_beside)
        })
    };
    let entry = |field: &FieldContent| match typed(field) {
        Some(value) => Some(Entry { field: field.clone(), value, typed: true }),
        None => (field.open && is_submitted(field)).then(|| Entry {
            field: field.clone(),
            value: field.value.clone(),
            typed: false,
        }),
    };
    before.snapshot.content.fields.iter().filter_map(entry).collect()
}

impl Turn {
    /// `earlier` are the turns before it since the page was opened.
    pub fn new(input: Input, base: Side, head: Side, earlier: &[Self], wording: &Wording) -> Self {
        let pairing = Pairing::of(&base.view, &head.view, wording);
        let shown = earlier.iter().flat_map(|turn| &turn.base.view.numbers).filter(|fact| fact.row.is_none());
        let base_templates = shown
            .map(|fact| fact.shown.as_str())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(template)
            .collect();
        let views = Views {
            base: &base.view,
            head: &head.view,
            pairing: &pairing,
            wording,
            base_templates: &base_templates,
        };
        let mut differences = views.differences();
        let (opening, last) =
            (earlier.first().map(|turn| &turn.differences), earlier.last().map(|turn| &turn.differences));
        for difference in &mut differences {
            // What differed from the start in every row, or in the drawing, differs in each new one too.
            let is_of_form =
                matches!(difference.aspect, Aspect::Cell | Aspect::Picture | Aspect::Control | Aspect::Group)
                    && opening.into_iter().flatten().any(|old| {
                        old.subject == difference.subject && old.head.is_some() == difference.head.is_some()
                    });
            difference.fresh = !is_of_form && !last.into_iter().flatten().any(|old| old.is_like(difference));
        }
        if !base.missed && !head.missed {
            differences.extend(super::effects::differences(&base, &head, wording));
            differences.sort_by_key(|difference| difference.aspect);
        }
        let visitor = match &input.steps[..] {
            [Step::Revisit(visitor)] => Some(Arc::new(visitor.clone())),
            _ => earlier.last().and_then(|last| last.visitor.clone()),
        };
        Self { input, base, head, pairing, differences, ran: BTreeSet::new(), visitor }
    }

    pub fn fresh(&self) -> impl Iterator<Item = &Difference> + Clone {
        self.differences.iter().filter(|difference| difference.fresh)
    }

    /// Whether the two sides' data differs in more than it did as the page opened.
    pub fn has_drifted(&self, opening: &Self) -> bool {
        let is_constant = |one: &Difference| {
            opening
                .differences
                .iter()
                .any(|old| old.is_like(one) || (old.subject == one.subject && one.aspect == Aspect::Cell))
        };
        let is_telling =
            |one: &Difference| one.aspect.is_data() && one.aspect != Aspect::Order && !one.is_written;
        let is_elsewhere = self.base.changed_screen != self.head.changed_screen
            && self.differences.iter().any(|one| one.fresh);
        is_elsewhere || self.differences.iter().any(|one| is_telling(one) && !is_constant(one))
    }

    /// Whether the two sides keep values of another length.
    pub fn stores_otherwise(&self) -> bool {
        let lengths = |side: &Side| Vec::from_iter(side.view.snapshot.storage.values().map(String::len));
        lengths(&self.base) != lengths(&self.head)
    }

    /// Whether the sides show other parts of a longer list, as they do when it is ordered otherwise.
    pub fn shows_another_window(&self) -> bool {
        let (base, head, pairing) = (&self.base.view, &self.head.view, &self.pairing);
        let is_gone = |row: &&usize| head.rows.iter().all(|other| other.title != base.rows[**row].title);
        pairing.rows_lost.iter().filter(is_gone).count() >= 2
            && pairing.rows_lost.len() == pairing.rows_gained.len()
            && !self.stores_otherwise()
    }

    /// Whether both sides show the same rows in the same order.
    pub fn has_same_rows(&self) -> bool {
        !self
            .differences
            .iter()
            .any(|one| matches!(one.aspect, Aspect::Row | Aspect::Order) && !one.is_written)
    }
}
