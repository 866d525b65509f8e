//! A snapshot as facts, each under a key by which the same site shows it again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::numbers::{numbers_in, template};
use super::wording::Wording;
use crate::driver::observation::{Control, FieldContent, RowPlace, Snapshot, TextBlock};
use crate::record::script::Target;
use crate::text;

/// The most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aspect {
    Error,
    Row,
    /// The words of a row.
    Cell,
    Number,
    Order,
    /// The heading under which a row stands.
    Group,
    Field,
    /// An option of a list.
    Choice,
    On,
    Struck,
    Text,
    Enabled,
    Covered,
    Control,
    Scrolling,

    Address,
    Output,
    Request,
    Storage,
    Sound,
    Picture,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fact {
    pub key: String,
    /// What a person would call it.
    pub label: String,
    /// As the page shows it.
    pub shown: String,
    pub numbers: Vec<f64>,
    pub target: Option<Target>,
    /// The index of its row.
    pub row: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub key: String,
    pub title: String,
    /// Its blocks, but for the labels of its controls.
    pub cells: Vec<String>,
    pub words: BTreeSet<String>,
    /// Those of its cells, and then those of its fields.
    pub numbers: Vec<f64>,
    pub group: String,
    pub struck: bool,
    pub on: Option<bool>,
    pub place: RowPlace,
}

#[derive(Debug, Default)]
pub struct View {
    pub snapshot: Arc<Snapshot>,
    pub rows: Vec<Row>,
    /// A fact for each block that has a number, and for each other block outside controls.
    pub numbers: Vec<Fact>,
    pub texts: Vec<Fact>,
    /// In the order of the snapshot's.
    pub fields: Vec<Fact>,
    pub controls: Vec<Fact>,
    /// The names of what it offers outside its rows. They tell one screen from another, whatever the data.
    pub screen: BTreeSet<String>,
    /// A digest of all that it shows, but for passing notes and wording.
    pub data: u64,
    values: BTreeMap<(Aspect, String), String>,
}

impl Aspect {
    /// Whether it is part of the app's data, rather than of how that is offered or handled.
    pub fn is_data(self) -> bool {
        (Self::Row..=Self::Struck).contains(&self)
    }
}

impl Row {
    pub fn text(&self) -> String {
        self.cells.join(" · ")
    }

    pub fn kind(&self) -> &str {
        &self.place.kind
    }

    pub fn holds(&self, part: &str) -> bool {
        text::fold(&self.text()).contains(&text::fold(part))
    }
}

/// Tells namesakes apart by their order.
#[derive(Default)]
struct Keys(HashMap<String, usize>);

impl Keys {
    fn unique(&mut self, key: String) -> String {
        let count = self.0.entry(key.clone()).or_default();
        *count += 1;
        if *count == 1 { key } else { format!("{key} ({count})") }
    }
}

impl View {
    pub fn of(snapshot: Arc<Snapshot>, wording: &Wording) -> Self {
        let mut view = Self { rows: rows(&snapshot, wording), snapshot: snapshot.clone(), ..Self::default() };
        view.read_blocks(&snapshot.content.blocks, wording);
        view.read_inputs(&snapshot.content.fields, &snapshot.controls);
        for row in &view.rows {
            view.values.insert((Aspect::Row, row.key.clone()), String::new());
            view.values.insert((Aspect::Group, row.key.clone()), row.group.clone());
            view.values.insert((Aspect::Struck, row.key.clone()), row.struck.to_string());
            *view.values.entry((Aspect::Order, row.kind().to_owned())).or_default() += &row.key;
        }
        let mut hasher = DefaultHasher::new();
        let headings = snapshot.content.blocks.iter().filter(|block| block.heading).map(|block| &block.text);
        let data = view.values.iter().filter(|((aspect, _), _)| aspect.is_data());
        (data.collect::<Vec<_>>(), headings.collect::<Vec<_>>()).hash(&mut hasher);
        view.data = hasher.finish();
        view
    }

    /// Absent if it is not shown.
    pub fn read(&self, aspect: Aspect, key: &str) -> Option<&str> {
        let aspect = if aspect == Aspect::Cell { Aspect::Row } else { aspect };
        self.values.get(&(aspect, key.to_owned())).map(String::as_str)
    }

    /// Without the origin, and without what a host may or may not add.
    pub fn address(&self) -> &str {
        let whole = &self.snapshot.address;
        let path = whole.match_indices('/').nth(2).map_or("", |(at, _)| &whole[at..]);
        path.trim_end_matches(['#', '?'])
            .trim_end_matches(".html")
            .trim_end_matches("index")
            .trim_end_matches('/')
    }

    pub fn has_row(&self, key: &str) -> bool {
        self.read(Aspect::Row, key).is_some()
    }

    /// Whether both show the same rows in the same order.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        self.rows.iter().map(|row| &row.key).eq(other.rows.iter().map(|row| &row.key))
    }

    /// A label with its field is made like a row too.
    pub fn is_labelled_field(&self, row: &Row) -> bool {
        let is_its_field = |field: &Fact| {
            field.row.is_some_and(|index| self.rows[index].key == row.key)
                && row.cells[0].contains(&field.label)
        };
        let controls =
            self.snapshot.controls.iter().filter(|control| control.path.0.contains(&row.place.number));
        row.cells.len() == 1 && self.fields.iter().any(is_its_field) && controls.count() < 2
    }

    pub fn rows_of(&self, kind: &str) -> Vec<&Row> {
        self.rows.iter().filter(|row| row.kind() == kind).collect()
    }

    /// Whether it shows a text anywhere, in its fields too.
    pub fn shows(&self, part: &str) -> bool {
        let (content, part) = (&self.snapshot.content, text::fold(part));
        let mut texts = content
            .blocks
            .iter()
            .map(|block| &block.text)
            .chain(content.fields.iter().map(|field| &field.value));
        texts.any(|text| text::fold(text).contains(&part))
    }

    /// The numbers of a text, with each month that it names as its number.
    pub fn figures_in(&self, text: &str) -> Vec<f64> {
        let month = |word: &String| {
            let is_it = |names: &Vec<String>| names.iter().any(|name| super::words_in(name).contains(word));
            self.snapshot.content.months.iter().position(is_it).map(|index| index as f64 + 1.0)
        };
        let mut figures = numbers_in(text);
        figures.extend(super::words_in(text).iter().filter_map(month));
        figures
    }

    pub fn is_same_screen(&self, other: &Self) -> bool {
        10 * self.screen.intersection(&other.screen).count() >= 7 * self.screen.union(&other.screen).count()
    }

    pub fn control(&self, target: &Target) -> Option<&Control> {
        self.snapshot.controls.iter().find(|control| control.target == *target)
    }

    /// The row that holds the control or field that a step names.
    pub fn row_at(&self, target: &Target) -> Option<usize> {
        let input =
            self.controls.iter().chain(&self.fields).find(|fact| fact.target.as_ref() == Some(target));
        input.map_or_else(|| self.rows.iter().position(|row| row.place.place == *target), |fact| fact.row)
    }

    fn row_numbered(&self, number: Option<u32>) -> Option<usize> {
        self.rows.iter().position(|row| Some(row.place.number) == number)
    }

    fn row_key(&self, row: Option<usize>) -> &str {
        row.map_or("", |row| &self.rows[row].key)
    }

    fn read_blocks(&mut self, blocks: &[TextBlock], wording: &Wording) {
        let mut keys = Keys::default();
        for (index, block) in blocks.iter().enumerate() {
            let (row, numbers) = (self.row_numbered(block.row), numbers_in(&block.text));
            let fact =
                Fact { shown: block.text.clone(), target: block.place.clone(), row, ..Fact::default() };
            if block.heading && row.is_none() && numbers.is_empty() {
                self.screen.insert(block.text.clone());
            }
            if !block.in_control {
                let key = wording.data_words(&block.text).join(" ");
                self.values.insert((Aspect::Text, key.clone()), String::new());
                self.texts.push(Fact { key, ..fact.clone() });
            }
            if numbers.is_empty() {
                continue;
            }
            let has_words = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count() > 3;
            let before =
                blocks[..index].last().filter(|before| before.row == block.row && before.place.is_none());
            let label = match row {
                _ if has_words(&block.text) => String::new(),
                Some(row) => self.rows[row].title.clone(),
                None => before
                    .map(|before| before.text.clone())
                    .filter(|text| text.len() < 40)
                    .unwrap_or_default(),
            };
            let place = block
                .place
                .as_ref()
                .and_then(|place| place.css.as_deref())
                .filter(|css| css.starts_with('#'));
            let near = if row.is_some() { self.row_key(row) } else { place.unwrap_or(&label) };
            let key = keys.unique(format!("{near}|{}", template(&block.text)));
            if !block.passing {
                self.values.insert((Aspect::Number, key.clone()), format!("{numbers:?}"));
            }
            self.numbers.push(Fact { key, label, numbers, ..fact });
        }
    }

    fn read_inputs(&mut self, fields: &[FieldContent], controls: &[Control]) {
        let mut keys = Keys::default();
        for field in fields {
            let row = self.row_numbered(field.row);
            let key = keys.unique(format!("{}|{}", self.row_key(row), field.name));
            self.values.insert(
                (if field.is_box() { Aspect::On } else { Aspect::Field }, key.clone()),
                field.value.clone(),
            );
            self.screen.extend((row.is_none() && field.open).then(|| field.name.clone()));
            let (label, shown, target) =
                (field.name.clone(), field.value.clone(), Some(field.target.clone()));
            self.fields.push(Fact { key, label, numbers: numbers_in(&shown), shown, target, row });
        }
        let mut keys = Keys::default();
        for control in controls {
            let row = control.path.0.iter().rev().find_map(|number| self.row_numbered(Some(*number)));
            let name = if control.name.chars().any(char::is_alphabetic) {
                template(&control.name)
            } else {
                control.name.clone()
            };
            let key = keys.unique(format!("{}|{name}", self.row_key(row)));
            self.values.insert((Aspect::Control, key.clone()), String::new());
            self.values.insert((Aspect::Enabled, key.clone()), (!control.disabled).to_string());
            self.values.extend(control.on.map(|on| ((Aspect::On, key.clone()), on.to_string())));
            if let Some(row) = row {
                self.rows[row].on = self.rows[row].on.or(control.on);
            } else if control.cover.is_none() && !control.shut_out {
                self.screen.insert(template(&control.name));
            }
            let (shown, target) = (control.name.clone(), Some(control.target.clone()));
            self.controls.push(Fact { key, label: control.label(), shown, target, row, ..Fact::default() });
        }
    }
}

fn rows(snapshot: &Snapshot, wording: &Wording) -> Vec<Row> {
    let (content, mut keys) = (&snapshot.content, Keys::default());
    let kinds: HashMap<_, _> = content.rows.iter().map(|place| (Some(place.number), &place.kind)).collect();
    let row = |place: &RowPlace| {
        let is_own = |block: &&TextBlock| block.row == Some(place.number);
        let mut blocks: Vec<_> = content.blocks.iter().filter(is_own).collect();
        if blocks.iter().any(|block| !block.in_control) {
            blocks.retain(|block| !block.in_control);
        }
        let cells: Vec<_> = blocks.iter().map(|block| block.text.clone()).collect();
        let words: BTreeSet<_> = cells.iter().flat_map(|cell| wording.data_words(cell)).collect();
        let fields =
            content.fields.iter().filter(|field| field.row == Some(place.number) && field.kind != "password");
        let numbers =
            cells.iter().chain(fields.map(|field| &field.value)).flat_map(|cell| numbers_in(cell)).collect();
        // A number in the first cell is a part of the row's name, as an order's or a day's is.
        let first = cells.first().filter(|first| cells.len() > 1 || !first.chars().any(char::is_alphabetic));
        let serial = first.map(|first| numbers_in(first)).unwrap_or_default();
        let above = content.blocks.iter().take_while(|block| !is_own(block));
        let heading =
            above.filter(|block| block.heading && kinds.get(&block.row) != Some(&&place.kind)).last();
        let title = cells
            .iter()
            .find(|cell| cell.chars().filter(|c| c.is_alphabetic()).count() > 2)
            .or(cells.first());
        Row {
            key: keys
                .unique(format!("{} {serial:?}", Vec::from_iter(words.iter().map(String::as_str)).join(" "))),
            title: title.map(|title| text::clip(title, 60)).unwrap_or_default(),
            group: heading
                .map(|heading| text::one_line(&text::without_digits(&heading.text)))
                .unwrap_or_default(),
            struck: blocks.iter().any(|block| block.struck),
            on: None,
            place: place.clone(),
            cells,
            words,
            numbers,
        }
    };
    content.rows.iter().map(row).collect()
}
