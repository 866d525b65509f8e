use super::answers::took;
use crate::compare::{Aspect, Difference, Row, Side, Turn, View, words_in};
use crate::layers::browser::change::property::{Breach, DATA, Property, Scene, about};

pub const PROPERTY: Property = Property {
    rule: about(
        "wrong-row",
        "An input in one row acts on another",
        "On the base, a control of a row, or the editor that it opens, affects that row alone. On the head another \
        row goes or changes, another row's data is shown, or the row itself stays as it was. Or what took every \
        ticked row takes only some. Lists are tried while \
        they are filtered, sorted and paged too.\n\n\
        Find the record by its id, not by its place in the list that shows.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    of_one_row(scene).or_else(|| of_ticked_rows(scene)).or_else(|| hidden_one_goes(scene))
}

/// Both sides removed a row from a narrowed list. Once it is wide again, the head lacks a row that was hidden then.
fn hidden_one_goes(scene: Scene) -> Option<Breach> {
    let at = scene.turns.iter().rposition(|turn| turn.base.writes() || turn.head.writes())?;
    let (removal, now) = (scene.at(at), scene.now());
    let (began, turn) = opener(removal)?;
    let own = turn.head.row()?;
    let is_removal = removal.now().base.writes()
        && !removal.now().base.submits()
        && !now.base.view.has_row(&own.key)
        && !now.head.view.has_row(&own.key);
    let is_shorter = now.head.view.rows_of(own.kind()).len() < now.base.view.rows_of(own.kind()).len();
    let was_hidden = |one: &&Difference| {
        let key = &one.fact().key;
        one.head.is_none()
            && row_of(now, one).is_some_and(|row| row.kind() == own.kind())
            && !turn.head.before.has_row(key)
            && scene.turns[..began].iter().any(|earlier| earlier.head.view.has_row(key))
    };
    let lost = scene.fresh(&[Aspect::Row]).find(was_hidden)?;
    let is_fair = removal.was_in_step_since(0) && !removal.is_meant() && !now.base.missed && !now.head.missed;
    // With pages of another length, a row that is not here may stand on another page.
    let pages_alike = scene.turns[..began].iter().all(Turn::has_same_rows);
    (is_removal && is_shorter && is_fair && pages_alike).then(|| {
        Breach::new(
            lost,
            format!("the input was for \"{}\", and a row that was hidden has gone too", own.title),
        )
    })
}

/// The base acts on every ticked row at once, and the head on only some of them.
fn of_ticked_rows(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let ticked = Vec::from_iter(now.head.before.rows.iter().filter(|row| row.on == Some(true)));
    let left_on = |side: &Side| ticked.iter().filter(|row| side.view.has_row(&row.key)).count();
    let is_partial = left_on(&now.base) == 0 && (1..ticked.len()).contains(&left_on(&now.head));
    let is_left =
        |one: &&Difference| one.base.is_none() && ticked.iter().any(|row| row.key == one.fact().key);
    let left = scene.fresh(&[Aspect::Row]).find(is_left)?;
    (is_partial && now.base.writes() && now.head.row().is_none() && scene.was_in_step() && !scene.is_meant())
        .then(|| Breach::new(left, "it was ticked like the rows that went"))
}

fn of_one_row(scene: Scene) -> Option<Breach> {
    let (began, turn) = opener(scene)?;
    let (row, then) = (turn.head.row()?, &scene.turns[began.checked_sub(1)?]);
    let is_listed = turn
        .base
        .row()
        .is_some_and(|row| scene.turns.iter().any(|turn| turn.base.view.rows_of(row.kind()).len() > 1));
    let is_alike = then.differences.iter().all(|one| one.aspect != Aspect::Row || one.is_written);
    // A list may be filtered or paged while an editor stands open beside it.
    let now = &scene.now().base;
    let is_for_it =
        began + 1 == scene.turns.len() || now.writes() || now.changed_screen || scene.now().head.writes();
    // Whether a form may take what it refused is for the property about forms.
    let is_answered_alike = !now.submits() || took(now) == took(&scene.now().head);
    if !is_listed || !is_alike || !is_for_it || !is_answered_alike {
        return None;
    }
    if !scene.was_in_step_since(began - 1) || scene.is_meant() {
        return another_goes(scene, then, turn).filter(|_| scene.at(began).was_in_step_since(began - 1));
    }
    another_changed(scene, then, row)
        .or_else(|| own_not_shown(scene, row))
        .or_else(|| another_shown(scene, then, row))
        .or_else(|| own_unchanged(scene, then, turn))
}

/// The turn in which a row's control was used: this one, or the one that opened the editor that is in use.
fn opener<'a>(scene: Scene<'a>) -> Option<(usize, &'a Turn)> {
    let acts_in_list =
        |turn: &Turn| turn.head.row().is_some_and(|row| !turn.head.before.is_labelled_field(row));
    let (index, turn) = scene.turns.iter().enumerate().rev().take(5).find(|(_, turn)| acts_in_list(turn))?;
    let has_stayed_open = scene.earlier()[index.min(scene.earlier().len())..]
        .iter()
        .all(|later| !later.head.view.is_same_screen(&turn.head.before) && !later.head.is_load());
    (has_stayed_open && !scene.now().head.is_load()).then_some((index, turn))
}

fn row_of<'t>(turn: &'t Turn, difference: &Difference) -> Option<&'t Row> {
    let view = if difference.head.is_some() { &turn.head.view } else { &turn.base.view };
    Some(&view.rows[difference.fact().row?])
}

fn another_changed(scene: Scene, then: &Turn, own: &Row) -> Option<Breach> {
    let now = scene.now();
    let is_reordered = scene.fresh(&[Aspect::Order]).next().is_some();
    let is_another = |one: &&Difference| {
        let was = one.base.as_ref().and_then(|fact| fact.row).map(|index| &now.base.view.rows[index]);
        let stood = was.is_some_and(|was| {
            was.title != own.title || was.key != own.key && then.head.view.has_row(&was.key)
        });
        let is_of_list = was.is_some_and(|was| then.base.view.rows.iter().any(|old| old.key == was.key))
            && row_of(now, one).is_some_and(|row| row.kind() == own.kind());
        stood
            && is_of_list
            && !(is_reordered && one.aspect == Aspect::Number)
            && scene.has_lost_since(then, one)
    };
    let difference = scene.fresh(DATA).find(is_another)?;
    Some(Breach::new(difference, format!("the input was for \"{}\", and another row has changed", own.title)))
}

/// The base removed the row at once. The head may now ask first, and then removes another.
fn another_goes(scene: Scene, then: &Turn, opener: &Turn) -> Option<Breach> {
    let (now, own) = (scene.now(), opener.head.row()?);
    let gone = |before: &View, after: &View| {
        Vec::from_iter(
            before
                .rows_of(own.kind())
                .iter()
                .filter(|row| !after.has_row(&row.key))
                .map(|row| row.key.clone()),
        )
    };
    let ([was], [is]) =
        (&gone(&then.base.view, &now.base.view)[..], &gone(&then.head.view, &now.head.view)[..])
    else {
        return None;
    };
    let is_removal =
        opener.base.writes() && now.head.writes() && !now.base.writes() && *was == own.key && is != was;
    let difference = now.differences.iter().find(|one| one.aspect == Aspect::Row && one.fact().key == *is)?;
    is_removal.then(|| {
        Breach::new(difference, format!("the input was for \"{}\", and another row has gone", own.title))
    })
}

fn another_shown(scene: Scene, then: &Turn, own: &Row) -> Option<Breach> {
    // The other row may be one that a filter hides just now.
    let mut rows = then.head.view.rows_of(own.kind());
    for row in scene.earlier().iter().flat_map(|turn| turn.head.view.rows_of(own.kind())) {
        if rows.iter().all(|known| known.title != row.title) {
            rows.push(row);
        }
    }
    let owner = |text: &str| {
        let only_holder = |word: &String| {
            let mut holders = rows.iter().filter(|row| word.chars().count() > 2 && row.words.contains(word));
            holders.next().filter(|_| holders.next().is_none())
        };
        words_in(text).iter().find_map(only_holder).map(|row| (row.key.clone(), row.title.clone()))
    };
    let is_elsewhere = |one: &&Difference| {
        row_of(scene.now(), one)
            .is_none_or(|row| row.kind() != own.kind() || !then.head.view.has_row(&row.key))
    };
    let differences =
        scene.fresh(&[Aspect::Row, Aspect::Cell, Aspect::Field, Aspect::Text]).filter(is_elsewhere);
    let lost = differences.clone().find(|one| {
        one.base.as_ref().and_then(|fact| owner(&fact.shown)).is_some_and(|(key, _)| key == own.key)
    })?;
    let mut owners = differences.filter_map(|one| owner(&one.head.as_ref()?.shown));
    let (_, other) = owners.find(|(key, _)| *key != own.key)?;
    Some(Breach::new(lost, format!("the input was for \"{}\", and \"{other}\" is shown", own.title)))
}

/// The base opens the row's own page, and the head one that never names it.
fn own_not_shown(scene: Scene, own: &Row) -> Option<Breach> {
    let now = scene.now();
    let opens =
        now.base.row().is_some() && now.base.changed_screen && now.head.changed_screen && !now.base.writes();
    let is_own = |one: &&Difference| one.base.as_ref().is_some_and(|fact| fact.shown.contains(&own.title));
    let difference = scene.fresh(&[Aspect::Text, Aspect::Row]).find(is_own)?;
    (opens
        && own.title.len() > 3
        && !now.head.view.shows(&own.title)
        && !now.head.view.is_same_screen(&now.base.view))
    .then(|| Breach::new(difference, format!("the input was for \"{}\", which is not shown", own.title)))
}

/// Whatever the head did, it did not do it to this row.
fn own_unchanged(scene: Scene, then: &Turn, opener: &Turn) -> Option<Breach> {
    let (now, own, old) = (scene.now(), opener.head.row()?, opener.base.row()?);
    let told = |view: &View, row: &Row| {
        let row = view.rows.iter().find(|other| other.key == row.key)?;
        Some((row.cells.clone(), row.numbers.clone(), row.on, row.struck, row.group.clone()))
    };
    let has_changed_on_base = now.base.view.is_same_screen(&then.base.view)
        && told(&then.base.view, old) != told(&now.base.view, old);
    let is_as_it_was = told(&then.head.view, own) == told(&now.head.view, own);
    let is_own =
        |one: &&Difference| row_of(now, one).is_some_and(|row| row.key == own.key || row.title == own.title);
    let difference = scene.fresh(DATA).find(is_own)?;
    (has_changed_on_base && is_as_it_was && now.head.writes()).then(|| {
        Breach::new(difference, format!("the input was for \"{}\", which stays as it was", own.title))
    })
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;

    const LIST: &str = "- Saw | [Drop saw] | [Edit saw]; - Axe | [Drop axe] | [Edit axe]";
    const SAW: &str = "- Saw | [Drop saw] | [Edit saw]; +stores";

    #[test]
    fn only_its_own_row_may_go() {
        let dropping = |head: &str| {
            Story::reworded("", "'Really drop it?'", LIST, LIST).parts(click("Drop axe"), SAW, head)
        };
        assert!(
            PROPERTY
                .reason(&dropping("- Axe | [Drop axe] | [Edit axe]; +stores"))
                .unwrap()
                .contains("another row")
        );
        assert!(PROPERTY.reason(&dropping(&format!("{LIST}; +stores"))).unwrap().contains("stays as it was"));
        assert_eq!(PROPERTY.reason(&dropping(&format!("{LIST}; Really drop it?; [Yes]"))), None);
    }

    #[test]
    fn a_new_notice_excuses_another_row_only_if_it_comes_with_nothing_else() {
        let dropping = |notice: &str| {
            let list = format!("{LIST}; - Hoe | [Drop hoe] | [Edit hoe]");
            let story = Story::reworded("", "'was dropped' 'went with its parts'", &list, &list).parts(
                click("Drop hoe"),
                &format!("{LIST}; +stores"),
                &format!("{LIST}; Hoe was dropped; +stores"),
            );
            PROPERTY.reason(&story.parts(click("Drop axe"), SAW, &format!("Axe {notice}; +stores")))
        };
        assert!(dropping("was dropped").unwrap().contains("another row"));
        assert_eq!(dropping("went with its parts"), None);
    }

    #[test]
    fn a_row_that_a_filter_hides_stays_when_another_goes() {
        let (hoe, axe) = ("- Hoe | [Drop hoe] | [Edit hoe]", "- Axe | [Drop axe] | [Edit axe]");
        let widening = |head: &str| {
            let story = Story::opening(&format!("[Sharp]; {LIST}; {hoe}"))
                .then(click("Sharp"), &format!("[All]; {LIST}"))
                .then(click("Drop saw"), &format!("[All]; {axe}; +stores"));
            PROPERTY.reason(&story.parts(click("All"), &format!("[Sharp]; {axe}; {hoe}"), head))
        };
        assert!(widening(&format!("[Sharp]; {axe}")).unwrap().contains("was hidden"));
        assert_eq!(widening(&format!("[Sharp]; {hoe}; {axe}")), None);
    }

    #[test]
    fn a_row_on_a_longer_first_page_has_not_gone() {
        let (hoe, axe) = ("- Hoe | [Drop hoe] | [Edit hoe]", "- Axe | [Drop axe] | [Edit axe]");
        let awl = "- Awl | [Drop awl] | [Edit awl]";
        let story = Story::reworded("", "", &format!("[Sharp]; {LIST}"), &format!("[Sharp]; {LIST}; {hoe}"))
            .then(click("Sharp"), &format!("[Next]; {LIST}"))
            .then(click("Drop saw"), &format!("[Next]; {axe}; +stores"))
            .parts(click("Next"), &format!("[Back]; {hoe}; {awl}"), &format!("[Back]; {awl}"));
        assert_eq!(PROPERTY.reason(&story), None);
    }

    #[test]
    fn an_action_on_the_ticked_rows_takes_them_all() {
        let selling = |head: &str| {
            let mut story = Story::opening("[Sell]; - Saw; - Axe; - Hoe").parts(
                click("Sell"),
                "[Sell]; - Hoe; +stores",
                &format!("[Sell]; {head}; +stores"),
            );
            let mut before =
                crate::compare::View::of(story.turns[0].head.view.snapshot.clone(), &story.wording);
            before.rows[..2].iter_mut().for_each(|row| row.on = Some(true));
            story.turns[1].head.before = before.into();
            PROPERTY.reason(&story)
        };
        assert!(selling("- Saw; - Hoe").unwrap().contains("was ticked"));
        assert_eq!(selling("- Saw; - Axe; - Hoe"), None);
    }

    #[test]
    fn an_editor_shows_its_own_row() {
        let editing = |head| Story::opening(LIST).parts(click("Edit axe"), "Name = Axe; [Save]", head);
        assert!(PROPERTY.reason(&editing("Name = Saw; [Save]")).unwrap().contains("\"Saw\" is shown"));
        assert_eq!(PROPERTY.reason(&editing("Name = AXE; [Save]")), None);
    }

    #[test]
    fn the_other_row_may_be_filtered_out() {
        let editing = |head| {
            let story = Story::opening(&format!("Find =; {LIST}"))
                .then(typing("Find", "ax"), "Find = ax; - Axe | [Drop axe] | [Edit axe]");
            PROPERTY.reason(&story.parts(click("Edit axe"), "Name = Axe; [Save]", head))
        };
        assert!(editing("Name = Saw; [Save]").unwrap().contains("\"Saw\" is shown"));
        assert_eq!(editing("Name = AXE; [Save]"), None);
    }

    #[test]
    fn a_rows_page_names_the_row() {
        let list = "- Mallet | [Open mallet]; - Chisel | [Open chisel]; [Add]";
        let opening = |head| {
            PROPERTY.reason(&Story::opening(list).parts(click("Open chisel"), "# Chisel; [Back]", head))
        };
        assert!(opening("# No such tool; [Home]").unwrap().contains("which is not shown"));
        assert_eq!(opening("# Chisel; [Back]; [Borrow]"), None);
    }

    #[test]
    fn a_new_question_is_about_the_same_row() {
        let confirming = |head| {
            let asking = format!("{LIST}; Really drop it?; [Yes]");
            let story =
                Story::reworded("", "'Really drop it?'", LIST, LIST).parts(click("Drop axe"), SAW, &asking);
            PROPERTY.reason(&story.parts(click("Yes"), "- Saw | [Drop saw] | [Edit saw]", head))
        };
        assert!(
            confirming("- Axe | [Drop axe] | [Edit axe]; +stores").unwrap().contains("another row has gone")
        );
        assert_eq!(confirming(SAW), None);
    }
}
