//! Seeded properties of applying patches.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use thirdbutton::record::Edit;
use thirdbutton::repair::patch::{Draft, Patch};
use thirdbutton::repo::Tree;

use crate::support::Project;

const FILE: &str = "page.txt";

fn open(bytes: &[u8]) -> (Project, Tree) {
    let project = Project::new(&[]);
    project.write(FILE, bytes);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let tree = runtime.block_on(Tree::open(project.path())).unwrap();
    (project, tree)
}

fn resolve(tree: &Tree, edits: &[(String, String)], mechanical: bool) -> Result<Patch, String> {
    let edit = |(old, new): &(String, String)| Edit {
        file: FILE.into(),
        line: 1,
        old: old.clone(),
        new: new.clone(),
    };
    Patch::resolve(
        &Draft { edits: edits.iter().map(edit).collect(), new_files: Vec::new(), mechanical },
        tree,
    )
}

fn applied(project: &Project, patch: &Patch) -> Vec<u8> {
    patch.write(project.path()).unwrap();
    std::fs::read(project.path().join(FILE)).unwrap()
}

fn saved(text: &str, line_end: &str, encoding: u8) -> Vec<u8> {
    let text = text.replace('\n', line_end);
    match encoding {
        0 => text.into_bytes(),
        1 => format!("\u{feff}{text}").into_bytes(),
        2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.chars().map(|latin| u8::try_from(latin).unwrap()).collect(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    /// Each part stands between marks of its own, so the expected text can be put together without a patch.
    #[test]
    fn only_the_quoted_text_changes_in_any_order_encoding_and_line_end(
        parts in prop::collection::vec(("[abé \n]{0,8}", prop::option::of("[abé \n]{0,8}")), 1..6),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..4u8,
    ) {
        let marked = |index: usize, part: &str| format!("<{index}{part}{index}>");
        type Line = (String, Option<String>);
        let whole = |pick: &dyn Fn(&Line) -> String| {
            parts.iter().enumerate().fold("é\n".to_owned(), |text, (index, part)| text + &marked(index, &pick(part)))
        };
        let (before, after) = (whole(&|(old, _)| old.clone()), whole(&|(old, new)| new.as_ref().unwrap_or(old).clone()));
        let changes = parts.iter().enumerate().filter(|(_, (old, new))| new.as_ref().is_some_and(|new| new != old));
        let edits: Vec<_> = changes.map(|(index, (old, new))| (marked(index, old), marked(index, new.as_ref().unwrap()))).collect();
        prop_assume!(!edits.is_empty());
        let (project, tree) = open(&saved(&before, line_end, encoding));

        let at_once = resolve(&tree, &edits, false).unwrap();
        let each = edits.chunks(1).rev().map(|edit| resolve(&tree, edit, false).unwrap());
        let joined = each.fold(Patch::default(), |all, patch| all.join(&patch).unwrap());

        prop_assert!(joined.join(&at_once).is_none());
        prop_assert_eq!(joined.fingerprint(), at_once.fingerprint());
        prop_assert_eq!(applied(&project, &at_once), saved(&after, line_end, encoding));
        prop_assert_eq!(applied(&project, &joined), saved(&after, line_end, encoding));
    }

    #[test]
    fn any_edit_is_applied_exactly_or_refused(text in "[aệ🙂\n]{0,12}", old in "[aệ🙂\n]{0,3}", new in "[aệ🙂b]{1,3}") {
        let (project, tree) = open(text.as_bytes());
        let places: Vec<_> = text.match_indices(&old).map(|(at, _)| at).collect();
        let on_first_line: Vec<_> = places.iter().filter(|at| !text[..**at].contains('\n')).collect();
        let place = match (&on_first_line[..], &places[..]) {
            (&[&only], _) | (&[], &[only]) if !old.is_empty() && old != new => Some(only),
            _ => None,
        };
        let expected = place.map(|at| format!("{}{new}{}", &text[..at], &text[at + old.len()..]).into_bytes());

        let patch = resolve(&tree, &[(old, new)], false).ok();

        prop_assert_eq!(patch.map(|patch| applied(&project, &patch)), expected);
    }
}

#[test]
fn a_layers_edit_takes_every_whole_match_on_its_line_and_no_other() {
    let (project, tree) = open(b"(Team.html) (our/Team.html) (Team.html)\n(Team.html)\n");
    let patch = resolve(&tree, &[("Team.html".into(), "team.html".into())], true).unwrap();
    assert_eq!(applied(&project, &patch), b"(team.html) (our/Team.html) (team.html)\n(Team.html)\n");
}

#[test]
fn patches_that_disagree_are_not_joined() {
    let (_project, tree) = open(b"one two three");
    let patch = |old: &str, new: &str| resolve(&tree, &[(old.into(), new.into())], false).unwrap();
    assert!(patch("one two", "1 2").join(&patch("two three", "2 3")).is_none());
    assert!(patch("two", "two and").join(&patch("two", "two or")).is_none());
}
