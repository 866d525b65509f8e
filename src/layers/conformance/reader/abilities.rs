//! What a statement promises that a visitor can do.

use std::ops::Range;

use super::mood;
use super::sentence::{FILLER, Sentence};
use crate::layers::conformance::claim::{Ability, PromisedAbility};
use crate::layers::conformance::language::{Terms, TokenKind, tokens};

/// A longer sentence says more than which ability it means.
const MOST_OTHER_WORDS: usize = 5;

static NAMES: [(Ability, Terms); 9] = [
    (Ability::Create, Terms::new("add, adds, adding, added, create, creates, creating, created, thêm, tạo")),
    (Ability::Edit, Terms::new("edit, edits, editing, edited, rename, renamed, sửa, chỉnh sửa")),
    (Ability::Delete, Terms::new("delete, deletes, deleting, deleted, remove, removing, removed, xóa, xoá")),
    (Ability::Search, Terms::new("search, searching, searched, searchable, tìm kiếm")),
    (Ability::Sort, Terms::new("sort, sorting, sortable, sắp xếp")),
    (Ability::Filter, Terms::new("filter, filters, filtering, filtered, lọc, bộ lọc")),
    (
        Ability::Persist,
        Terms::new(
            "persist, persists, persisted, persistent, persistence, local storage, localstorage, survive a reload, \
             survives a reload, between visits, between sessions, across sessions, after a reload, after a refresh",
        ),
    ),
    (Ability::SignIn, Terms::new("sign in, log in, login, đăng nhập")),
    (
        Ability::Sound,
        Terms::new("sound effects, sound effect, plays a sound, play a sound, hiệu ứng âm thanh"),
    ),
];
/// In these the word means something else.
static LOOKALIKES: Terms = Terms::new(
    "sort of, search engine, search engines, search console, google search, search results page, css filter, \
     filter coffee, persistent header, persistent navigation, persistent footer, persistent sidebar",
);
/// Without one of these, "Add a footer" and "Remove the banner" are said to the builder, not of the visitor.
static CAN: Terms = Terms::new("can, able to, ability to, lets, let, allow, allows, có thể, cho phép");
static UNTELLING: Terms = Terms::new(
    "can, able, ability, lets, let, allow, allows, users, user, visitors, visitor, people, them, your, own, by, \
     existing, data, everything, saved, stored, kept, stay, stays, using, via, box, bar, field, thể, phép",
);

/// `quote` is the sentence as it is written. A list's item needs no verb to be a promise.
pub fn read(sentence: &Sentence, quote: &str, is_item: bool) -> Vec<PromisedAbility> {
    let mut tokens = tokens(quote);
    if tokens.len() != sentence.tokens.len() || LOOKALIKES.any(&tokens) {
        return Vec::new();
    }
    let found =
        NAMES.iter().flat_map(|(ability, names)| names.all(&tokens).into_iter().map(|at| (*ability, at)));
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|(_, at)| at.start);
    let is_listed = |pair: &[(Ability, Range<usize>)]| {
        let between = tokens.get(pair[0].1.end..pair[1].1.start).unwrap_or_default();
        !between.is_empty()
            && between.iter().all(|it| it.kind == TokenKind::Mark || matches!(&*it.text, "and" | "va"))
    };
    let is_of_visitor = CAN.any(&tokens) || found.windows(2).any(is_listed);
    found.retain(|(ability, _)| match ability {
        Ability::Create | Ability::Edit | Ability::Delete => is_of_visitor,
        Ability::Persist | Ability::Sound => true,
        _ => is_of_visitor || is_item,
    });
    let terms: Vec<_> = found
        .iter()
        .map(|(_, at)| at.clone())
        .chain(UNTELLING.all(&tokens))
        .chain(FILLER.all(&tokens))
        .collect();
    let rest = sentence.unread().into_iter().filter(|at| !terms.iter().any(|term| term.contains(at)));
    let about: Vec<_> = rest.map(|at| tokens[at].text.clone()).collect();
    // "Delete" takes nothing back where it is what a visitor can do.
    found.iter().flat_map(|(_, at)| at.clone()).for_each(|at| tokens[at].text.clear());
    mood::mask(&mut tokens);
    if about.len() > MOST_OTHER_WORDS || tokens.iter().any(|it| it.kind == TokenKind::Masked) {
        return Vec::new();
    }
    let promised =
        NAMES.iter().map(|(ability, _)| *ability).filter(|it| found.iter().any(|(found, _)| found == it));
    promised.map(|ability| PromisedAbility { ability, about: about.clone() }).collect()
}
