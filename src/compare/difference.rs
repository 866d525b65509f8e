//! How two views differ in what a visitor gets.

use std::collections::{BTreeSet, HashMap};

use super::numbers::template;
use super::pairing::{Pairing, Pairs};
use super::view::{Aspect, Fact, Row, View};
use super::wording::Wording;
use crate::driver::observation::{Control, ControlKind};
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub aspect: Aspect,
    /// What it is about, whatever the values and whichever the row.
    pub subject: String,
    /// Absent on the side that lacks it.
    pub base: Option<Fact>,
    pub head: Option<Fact>,
    /// Whether it did not stand before the last input.
    pub fresh: bool,
    /// Whether it is a line whose words the change itself adds or takes out.
    pub is_written: bool,
}

impl Difference {
    pub fn new(aspect: Aspect, subject: &str, base: Option<Fact>, head: Option<Fact>) -> Self {
        Self { aspect, subject: format!("{aspect:?} {subject}"), base, head, fresh: true, is_written: false }
    }

    /// The head's fact, or the base's where the head has none.
    pub fn fact(&self) -> &Fact {
        static NONE: std::sync::LazyLock<Fact> = std::sync::LazyLock::new(Fact::default);
        self.head.as_ref().or(self.base.as_ref()).unwrap_or(&NONE)
    }

    pub fn base_fact(&self) -> &Fact {
        self.base.as_ref().unwrap_or(self.fact())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let told = |fact: &Option<Fact>| fact.as_ref().map(|fact| (fact.key.clone(), fact.shown.clone()));
        self.aspect == other.aspect
            && told(&self.base) == told(&other.base)
            && told(&self.head) == told(&other.head)
    }
}

pub(super) struct Views<'v> {
    pub base: &'v View,
    pub head: &'v View,
    pub pairing: &'v Pairing,
    pub wording: &'v Wording,
    /// The forms of numbered text that the base has shown so far.
    pub base_templates: &'v BTreeSet<String>,
}

impl Views<'_> {
    pub fn differences(&self) -> Vec<Difference> {
        let mut all = [
            self.rows(),
            self.order(),
            self.numbers(),
            self.texts(),
            self.fields(),
            self.choices(),
            self.controls(),
            self.page(),
        ]
        .concat();
        for one in all.iter_mut().filter(|one| matches!(one.aspect, Aspect::Row | Aspect::Cell)) {
            let is = |fact: &Option<Fact>, test: &dyn Fn(&str) -> bool| {
                fact.as_ref().is_none_or(|fact| fact.shown.is_empty() || test(&fact.shown))
            };
            one.is_written = is(&one.head, &|text| self.wording.adds(text))
                && is(&one.base, &|text| self.wording.removes(text));
        }
        all.sort_by_key(|difference| difference.aspect);
        all
    }

    fn rows(&self) -> Vec<Difference> {
        let Self { base, head, pairing, .. } = self;
        let lost = pairing
            .rows_lost
            .iter()
            .map(|row| Difference::new(Aspect::Row, "", Some(row_fact(base, *row)), None));
        let gained = pairing
            .rows_gained
            .iter()
            .map(|row| Difference::new(Aspect::Row, "", None, Some(row_fact(head, *row))));
        let mut all: Vec<_> = lost.chain(gained).collect();
        for &(ours, theirs) in &pairing.rows.both {
            let (old, new) = (&base.rows[ours], &head.rows[theirs]);
            let mut add = |aspect, shown: &dyn Fn(&Row, &Row) -> String| {
                let fact = |view, index, shown| Some(Fact { shown, ..row_fact(view, index) });
                all.push(Difference::new(
                    aspect,
                    new.kind(),
                    fact(base, ours, shown(old, new)),
                    fact(head, theirs, shown(new, old)),
                ));
            };
            // A word may merely have moved into a control, or out of the row.
            let lacks = |row: &Row, other: &Row, view: &View| {
                row.words.difference(&other.words).any(|word| {
                    !view.snapshot.content.blocks.iter().any(|block| {
                        (block.row.is_none() || block.row == Some(other.place.number))
                            && super::words_in(&block.text).contains(word)
                    })
                })
            };
            if lacks(old, new, head) || lacks(new, old, base) {
                add(Aspect::Cell, &|row, other| {
                    let own = row.cells.iter().filter(|cell| {
                        self.wording.data_words(cell).iter().any(|word| !other.words.contains(word))
                    });
                    own.cloned().collect::<Vec<_>>().join(" · ")
                });
            }
            let has_group =
                |view: &View, group: &str| {
                    view.snapshot.content.blocks.iter().any(|block| {
                        block.heading && text::one_line(&text::without_digits(&block.text)) == group
                    })
                };
            if old.group != new.group && has_group(base, &new.group) && has_group(head, &old.group) {
                add(Aspect::Group, &|row, _| row.group.clone());
            }
            if old.struck != new.struck {
                add(Aspect::Struck, &|row, _| row.struck.to_string());
            }
        }
        all
    }

    fn order(&self) -> Vec<Difference> {
        let Self { base, head, pairing, .. } = self;
        let kinds: BTreeSet<_> = head.rows.iter().map(Row::kind).collect();
        let of_kind = |kind: &str| {
            let mut pairs: Vec<_> =
                pairing.rows.both.iter().filter(|pair| head.rows[pair.1].kind() == kind).collect();
            let old_kind = base.rows[pairs.first()?.0].kind();
            pairs.retain(|pair| base.rows[pair.0].kind() == old_kind);
            let mut now = pairs.clone();
            now.sort_by_key(|pair| pair.1);
            let from =
                pairs.iter().zip(&now).position(|(old, new)| base.rows[old.0].key != base.rows[new.0].key)?;
            let fact = |key: &str, order: &[&(usize, usize)]| {
                let titles: Vec<_> =
                    order.iter().skip(from).take(4).map(|pair| head.rows[pair.1].title.as_str()).collect();
                Some(Fact { key: key.to_owned(), shown: titles.join("\n"), ..Fact::default() })
            };
            Some(Difference::new(Aspect::Order, kind, fact(old_kind, &pairs), fact(kind, &now)))
        };
        kinds.into_iter().filter_map(of_kind).collect()
    }

    /// Each side's facts that lie outside the rows that the other side lacks, with the base's index of their row.
    fn outside_lone_rows<'f>(&self, facts: &'f [Fact], is_base: bool) -> Vec<(Option<usize>, &'f Fact)> {
        let pairing = self.pairing;
        let lone = if is_base { &pairing.rows_lost } else { &pairing.rows_gained };
        let owner = |row: usize| {
            pairing
                .rows
                .both
                .iter()
                .find(|pair| row == if is_base { pair.0 } else { pair.1 })
                .map(|pair| pair.0)
        };
        let kept = facts.iter().filter(|fact| !fact.row.is_some_and(|row| lone.contains(&row)));
        kept.map(|fact| (fact.row.and_then(owner), fact)).collect()
    }

    fn numbers(&self) -> Vec<Difference> {
        let (old, new) = (
            self.outside_lone_rows(&self.base.numbers, true),
            self.outside_lone_rows(&self.head.numbers, false),
        );
        let mut pairs = Pairs::of(old.len(), new.len());
        pairs.by(&old, &new, false, |(row, fact)| Some(format!("{row:?} {} {}", fact.label, fact.shown)));
        pairs.by(&old, &new, true, |(row, fact)| row.is_none().then(|| fact.key.clone()));
        pairs.by(&old, &new, false, |(row, fact)| Some(format!("{row:?} {:?}", fact.numbers)));
        pairs.by(&old, &new, true, |(row, fact)| Some(format!("{row:?} {}", template(&fact.shown))));
        // Reworded text may split or join its numbers, so those that are left count only if one has no equal.
        let values = |facts: &[(Option<usize>, &Fact)], row: Option<usize>| {
            Vec::from_iter(
                facts
                    .iter()
                    .filter(|(owner, _)| *owner == row || owner.is_none())
                    .flat_map(|(_, fact)| fact.numbers.clone()),
            )
        };
        let is_unequalled = |(row, fact): &(Option<usize>, &Fact), others| {
            fact.numbers.iter().any(|number| !values(others, *row).contains(number))
        };
        let sure = pairs.both.len();
        pairs.by(&old, &new, true, |(row, fact)| Some(format!("{row:?} {}", fact.numbers.len())));
        let differs = |(index, &(ours, theirs)): (usize, &(usize, usize))| {
            let (was, is) = (old[ours].1, new[theirs].1);
            let (form, old_form) = (template(&is.shown), template(&was.shown));
            let subject = is
                .row
                .filter(|_| {
                    is.label != self.head.rows[is.row.unwrap_or(0)].title
                        || self.head.rows[is.row.unwrap_or(0)].cells.len() > 2
                })
                .map_or(is.key.clone(), |row| format!("{} {form}", self.head.rows[row].kind()));
            if was.numbers != is.numbers
                && (index < sure || is_unequalled(&old[ours], &new) || is_unequalled(&new[theirs], &old))
            {
                return Some(Difference::new(Aspect::Number, &subject, Some(was.clone()), Some(is.clone())));
            }
            // The base has this wording too, for other values: a plural, say.
            let is_misworded = form != old_form
                && self.base_templates.contains(&form)
                && strsim::sorensen_dice(&form, &old_form) > 0.7;
            is_misworded.then(|| Difference::new(Aspect::Text, &form, Some(was.clone()), Some(is.clone())))
        };
        // A number may be gone from among its words, and then has no twin.
        let is_gone = |index: &usize| {
            let (was, words) = (old[*index].1, super::words_in(&old[*index].1.shown));
            let is_bare = |text: &&Fact| {
                !text.shown.contains(|c: char| c.is_ascii_digit()) && super::words_in(&text.shown) == words
            };
            let is = self.head.texts.iter().find(is_bare).filter(|is| {
                !words.is_empty() && !self.base.texts.iter().any(|text| text.shown == is.shown)
            })?;
            Some(Difference::new(Aspect::Text, &template(&was.shown), Some(was.clone()), Some(is.clone())))
        };
        let gone = pairs.base_only.iter().filter_map(is_gone);
        pairs.both.iter().enumerate().filter_map(differs).chain(gone).collect()
    }

    fn texts(&self) -> Vec<Difference> {
        let loose = |view: &View, is_base| {
            let facts =
                self.outside_lone_rows(&view.texts, is_base).into_iter().filter(|(row, _)| row.is_none());
            Vec::from_iter(facts.map(|(_, fact)| fact.clone()))
        };
        let mut surplus: HashMap<String, i32> = HashMap::new();
        for (view, sign) in [(self.base, 1), (self.head, -1)] {
            let words =
                view.snapshot.content.blocks.iter().flat_map(|block| self.wording.data_words(&block.text));
            words.for_each(|word| *surplus.entry(word).or_default() += sign);
        }
        let own = |view: &View, other: &View, sign: i32| {
            let mut facts = loose(view, sign > 0);
            let is_rewritten = |fact: &Fact| {
                if sign > 0 { self.wording.removes(&fact.shown) } else { self.wording.adds(&fact.shown) }
            };
            facts.retain(|fact| {
                other.read(Aspect::Text, &fact.key).is_none()
                    && fact.key.split(' ').any(|word| surplus.get(word).is_some_and(|count| count * sign > 0))
                    && !is_rewritten(fact)
            });
            facts
        };
        let (mut lost, gained) = (own(self.base, self.head, 1), own(self.head, self.base, -1));
        // A reworded heading's old words may stand elsewhere in the source, as a tab's do.
        let headings = |view: &View| {
            let blocks = view.snapshot.content.blocks.iter().filter(|block| block.heading);
            Vec::from_iter(blocks.map(|block| block.text.clone()))
        };
        let (old, new) = (headings(self.base), headings(self.head));
        lost.retain(|fact| {
            let mut pairs = old.iter().zip(&new).filter(|_| old.len() == new.len());
            !pairs.any(|(was, is)| *was == fact.shown && self.wording.adds(is))
        });
        let pair = |index: usize| {
            let (old, new) = (lost.get(index).cloned(), gained.get(index).cloned());
            let subject = new.as_ref().or(old.as_ref()).map(|fact| fact.key.clone()).unwrap_or_default();
            Difference::new(Aspect::Text, &subject, old, new)
        };
        (0..lost.len().max(gained.len()).min(8)).map(pair).collect()
    }

    fn fields(&self) -> Vec<Difference> {
        let Self { base, head, pairing, wording, .. } = self;
        let differs = |&(ours, theirs): &(usize, usize)| {
            let (old, new) = (&base.snapshot.content.fields[ours], &head.snapshot.content.fields[theirs]);
            let choice = |field: &crate::driver::observation::FieldContent| {
                field.options.iter().position(|one| *one == field.value)
            };
            let is_reworded =
                !new.options.is_empty() && !new.options.contains(&old.value) && choice(old) == choice(new);
            let is_rewritten = wording.removes(&old.value) && wording.adds(&new.value);
            let aspect = if new.is_box() { Aspect::On } else { Aspect::Field };
            (old.value != new.value
                && !is_reworded
                && !is_rewritten
                && new.kind != "password"
                && old.is_box() == new.is_box())
            .then(|| {
                Difference::new(
                    aspect,
                    &subject_of(head, &head.fields[theirs]),
                    Some(base.fields[ours].clone()),
                    Some(head.fields[theirs].clone()),
                )
            })
        };
        let lone = |view: &View, index: usize| {
            let fact = &view.fields[index];
            Some(Fact { label: format!("the \"{}\" field", fact.label), ..fact.clone() })
        };
        let is_in_lone_row = |fact: &Fact, rows: &[usize]| fact.row.is_some_and(|row| rows.contains(&row));
        let lost = pairing
            .fields
            .base_only
            .iter()
            .filter(|index| !is_in_lone_row(&base.fields[**index], &pairing.rows_lost));
        let gained = pairing
            .fields
            .head_only
            .iter()
            .filter(|index| !is_in_lone_row(&head.fields[**index], &pairing.rows_gained));
        let lost = lost.map(|index| {
            Difference::new(
                Aspect::Control,
                &subject_of(base, &base.fields[*index]),
                lone(base, *index),
                None,
            )
        });
        let gained = gained.map(|index| {
            Difference::new(
                Aspect::Control,
                &subject_of(head, &head.fields[*index]),
                None,
                lone(head, *index),
            )
        });
        pairing.fields.both.iter().filter_map(differs).chain(lost).chain(gained).collect()
    }

    /// Lists of one length have only been reworded.
    fn choices(&self) -> Vec<Difference> {
        let differs = |&(ours, theirs): &(usize, usize)| {
            let options = |view: &'_ View, index: usize| view.snapshot.content.fields[index].options.clone();
            let (old, new) = (options(self.base, ours), options(self.head, theirs));
            let own = |fact: &Fact, ours: &[String], theirs: &[String]| {
                let lone =
                    ours.iter().rfind(|one| !theirs.contains(one)).filter(|_| ours.len() > theirs.len());
                Some(Fact { shown: lone.cloned().unwrap_or_default(), ..fact.clone() })
            };
            let (was, is) =
                (own(&self.base.fields[ours], &old, &new), own(&self.head.fields[theirs], &new, &old));
            (old.len() != new.len() && !old.is_empty() && !new.is_empty()).then(|| {
                Difference::new(Aspect::Choice, &subject_of(self.head, &self.head.fields[theirs]), was, is)
            })
        };
        self.pairing.fields.both.iter().filter_map(differs).collect()
    }

    fn controls(&self) -> Vec<Difference> {
        let Self { base, head, pairing, .. } = self;
        let is_field = |view: &View, control: &Control| {
            view.fields.iter().any(|field| field.target.as_ref() == Some(&control.target))
        };
        let mut all = Vec::new();
        for &(ours, theirs) in &pairing.controls.both {
            let (old, new) = (&base.snapshot.controls[ours], &head.snapshot.controls[theirs]);
            let is_covered = |control: &Control| !control.disabled && !control.is_usable();
            let on = old.on.zip(new.on).filter(|_| !is_field(head, new));
            for (aspect, states) in [
                (Aspect::On, on),
                (Aspect::Enabled, Some((!old.disabled, !new.disabled))),
                (Aspect::Covered, (old.disabled == new.disabled).then(|| (is_covered(old), is_covered(new)))),
            ] {
                if let Some((was, is)) = states.filter(|(was, is)| was != is) {
                    let fact =
                        |fact: &Fact, state: bool| Some(Fact { shown: state.to_string(), ..fact.clone() });
                    let subject = if aspect == Aspect::Covered {
                        String::new()
                    } else {
                        subject_of(head, &head.controls[theirs])
                    };
                    all.push(Difference::new(
                        aspect,
                        &subject,
                        fact(&base.controls[ours], was),
                        fact(&head.controls[theirs], is),
                    ));
                }
            }
        }
        let lone = |view: &View, indices: &[usize], rows: &[usize]| {
            let counts = |index: &&usize| {
                let control = &view.snapshot.controls[**index];
                !is_field(view, control)
                    && !matches!(control.kind, ControlKind::Pointer | ControlKind::Listener)
                    && (control.kind != ControlKind::Link || !control.current)
                    && !view.controls[**index].row.is_some_and(|row| rows.contains(&row))
            };
            Vec::from_iter(indices.iter().filter(counts).map(|index| view.controls[*index].clone()))
        };
        for fact in lone(base, &pairing.controls.base_only, &pairing.rows_lost) {
            all.push(Difference::new(Aspect::Control, &subject_of(base, &fact), Some(fact), None));
        }
        for fact in lone(head, &pairing.controls.head_only, &pairing.rows_gained) {
            all.push(Difference::new(Aspect::Control, &subject_of(head, &fact), None, Some(fact)));
        }
        all
    }

    fn page(&self) -> Vec<Difference> {
        let fact = |shown: String| Some(Fact { shown, ..Fact::default() });
        let (old, new) = (&self.base.snapshot, &self.head.snapshot);
        let mut all = Vec::new();
        if old.content.scroll_locked != new.content.scroll_locked
            && old.dialogs.is_empty()
            && new.dialogs.is_empty()
        {
            let scrolls = |locked: bool| fact((!locked).to_string());
            all.push(Difference::new(
                Aspect::Scrolling,
                "",
                scrolls(old.content.scroll_locked),
                scrolls(new.content.scroll_locked),
            ));
        }
        // A fragment often repeats an id, which may be renamed with no harm.
        let is_renamed = |address: &str| {
            address.split_once('#').is_some_and(|(_, fragment)| self.wording.touches(fragment))
        };
        let (was, is) = (self.base.address(), self.head.address());
        if was != is
            && !(is_renamed(was) && is_renamed(is))
            && !(was.contains('#') && is.contains('#') && self.base.is_same_screen(self.head))
        {
            all.push(Difference::new(Aspect::Address, "", fact(was.to_owned()), fact(is.to_owned())));
        }
        if old.canvas != new.canvas && new.content.has_canvas {
            all.push(Difference::new(Aspect::Picture, "", fact(String::new()), fact(String::new())));
        }
        all
    }
}

fn row_fact(view: &View, index: usize) -> Fact {
    let row = &view.rows[index];
    let (key, label, target) = (row.key.clone(), row.title.clone(), Some(row.place.place.clone()));
    Fact { key, label, shown: row.text(), numbers: row.numbers.clone(), target, row: Some(index) }
}

/// The same for an input of every row.
fn subject_of(view: &View, fact: &Fact) -> String {
    let name = fact.key.rsplit('|').next().unwrap_or_default();
    let Some(row) = fact.row.map(|row| &view.rows[row]) else { return template(name) };
    let words = super::words_in(name).into_iter().filter(|word| !row.words.contains(word));
    format!("{} {}", row.kind(), words.collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::Aspect;

    fn aspects(story: &Story) -> Vec<Aspect> {
        story.turns.last().unwrap().fresh().map(|difference| difference.aspect).collect()
    }

    #[test]
    fn wording_markup_and_place_are_no_difference() {
        let (before, after) = ("<b>Add tool</b><i>Sum:</i>", "<b>New tool</b><i>To pay</i>");
        let story = Story::reworded(
            before,
            after,
            "[Add tool]; - Saw | 4,00 €; Sum: 4,00 €",
            "To pay; €4.00; Saw; €4.00; [New tool]",
        );
        assert_eq!(aspects(&story), []);
        let turn = &story.turns[0];
        assert_eq!(
            turn.pairing.translate(&click("New tool")[0], &turn.base.view, &turn.head.view),
            click("Add tool").pop()
        );
    }

    #[test]
    fn a_heading_is_reworded_though_its_old_words_stay_on_a_tab() {
        let (before, after) = ("<a>Ranking</a><h2>Ranking</h2>", "<a>Ranking</a><h2>Best scores</h2>");
        let opening = |head| aspects(&Story::reworded(before, after, "[Ranking]; # Ranking", head));
        assert_eq!((opening("[Ranking]; # Best scores"), opening("[Ranking]")), (vec![], vec![Aspect::Text]));
    }

    #[test]
    fn values_rows_and_states_are_differences_once() {
        let (base, head) =
            ("- Saw; - Axe; - Hoe; Due 4; Note = a; [Pay]", "- Axe; - Saw; Due 5; Note = b; [Pay]!");
        let story = Story::opening("[Go]").parts(click("Go"), base, head);
        assert_eq!(
            aspects(&story),
            [Aspect::Row, Aspect::Number, Aspect::Order, Aspect::Field, Aspect::Enabled]
        );
        assert_eq!(aspects(&story.parts(click("Pay"), base, head)), []);
    }
}
