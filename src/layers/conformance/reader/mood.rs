//! Masks what a sentence denies, postpones or only gives as an example. In doubt it masks: what is masked
//! is listed as not checked, and can raise no alarm.

use std::ops::Range;

use crate::layers::conformance::language::{Terms, Token, TokenKind};

/// Takes back its whole clause, or in brackets the item before it.
static POSTPONED: Terms = Terms::new(
    "later, future, someday, eventually, optional, optionally, maybe, perhaps, possibly, tbd, tbc, postponed, \
     deferred, cancelled, canceled, dropped, scrapped, removed, deleted, deprecated, retired, backlog, stretch, \
     out of scope, not in scope, nice to have, nice to haves, not needed, not required, not now, not yet, not planned, \
     on hold, wontfix, follow up, followup, next phase, next release, next version, next sprint, next pr, next year, \
     next month, next quarter, next iteration, next time, another pr, separate pr, after launch, post launch, \
     post mvp, phase 2, phase 3, phase two, phase ii, v2, v3, version 2, if time, \
     next week, soon, planned for, would be nice, q1, q2, q3, q4, sắp tới, ✗, để sau, làm sau, sau này, \
     thêm sau, bổ sung sau, tính sau, tương lai, giai đoạn 2, giai đoạn hai, giai đoạn sau, phiên bản sau, \
     tùy chọn, không bắt buộc, ngoài phạm vi, tạm hoãn, có thể thêm, chưa cần, chưa làm, đã bỏ, đã xóa",
);

/// Takes back the part of the clause that it stands in, subject included.
static DENIED: Terms = Terms::new(
    "not, never, neither, nor, cannot, don't, don'ts, doesn't, won't, shouldn't, mustn't, isn't, aren't, can't, \
     didn't, needn't, wasn't, dont, no longer, unnecessary, if, unless, might, consider, considering, remove, \
     removes, removing, delete, deletes, drop, drops, skip, omit, avoid, exclude, excluded, rid, previously, old, \
     không, ko, chưa, đừng, chẳng, bỏ, xóa, gỡ, nếu, cũ",
);

/// The same, but too weak to take back all that stands under a heading.
static HEDGED: Terms = Terms::new(
    "or, either, whether, may, could, hide, hides, hidden, disable, disables, disabled, replace, replaces, \
     replaced, rename, renames, renamed, merge, merges, merged, revert, reverts, used to, currently, had, was, \
     competitor, competitors, on his, on hers, on their, on theirs, suggested, mentioned, proposed, rejected, \
     voted down, hate, dislike, were, ẩn đi, hoặc, hay, đổi tên, thay thế",
);

/// Takes back what follows.
static EXCLUDED: Terms = Terms::new(
    "no, without, except, instead of, rather than, like, unlike, such as, e.g, eg, for example, for instance, \
     similar to, inspired by, modelled on, modeled on, up to, at most, max, maximum, fewer than, less than, \
     thay vì, ngoại trừ, ví dụ, vd, chẳng hạn, giống, giống như, tương tự, tham khảo, tối đa",
);

static HARMLESS: Terms = Terms::new(
    "would like, i'd like, we'd like, no fewer than, no less than, drop down, drag and drop, year old, \
     was promised, were promised, was asked, was agreed, was requested, bộ sưu tập, toàn bộ, không gian, hãy tạo, hãy làm, \
     hãy xây",
);
/// After "no backend" or "like theirs", these take up the promise again.
static RESUMES: Terms = Terms::new("with these, with the following");
static AMOUNT: Terms = Terms::new("a, an, just, only, two, three, four, five, six, 2, 3, 4, 5, 6");
static MERELY: Terms = Terms::new("just, merely, only, chỉ");
static CONTRAST: Terms = Terms::new("but, nhưng");
static RELATIVE: Terms = Terms::new("that, which, where, so, because, mà, để");
static CONJUNCTION: Terms = Terms::new("and, và");
static NEGATIVE: Terms =
    Terms::new("not, never, don't, doesn't, won't, do not, does not, must not, không, đừng, chứ không");

/// Headings under which nothing is promised, though their words deny nothing.
static ASIDE: Terms = Terms::new(
    "non goals, non goal, nongoals, ideas, wishlist, wish list, roadmap, next steps, parking lot, icebox, inspiration, \
     references, competitors, open questions, alternatives, alternatives considered, \
     exclusions, known issues, steps to reproduce, to reproduce, actual behavior, actual behaviour, current behavior, \
     current behaviour, current site, current state, before, examples, example, ý tưởng, bối cảnh, hiện trạng",
);

pub fn mask(tokens: &mut [Token]) {
    let is_question = tokens.last().is_some_and(|last| last.is_mark("?"));
    let masked = if is_question {
        std::iter::once(0..tokens.len()).collect()
    } else {
        taken_back(tokens, &[&DENIED, &HEDGED])
    };
    for range in masked {
        // Marks stay, so that the items around a masked one can still be told apart.
        for token in tokens[range].iter_mut().filter(|token| token.kind != TokenKind::Mark) {
            token.kind = TokenKind::Masked;
        }
    }
}

/// Whether a heading or a lead-in says that what stands under it is not promised.
pub fn sets_aside(tokens: &[Token]) -> bool {
    let reaches_end =
        |range: &Range<usize>| tokens[range.end..].iter().all(|token| token.kind == TokenKind::Mark);
    let is_remark = |range: &Range<usize>| brackets(tokens, range.start).is_some();
    is_only_an_aside(tokens)
        || taken_back(tokens, &[&DENIED]).iter().any(|range| reaches_end(range) && !is_remark(range))
}

/// Whether the words are "Out of scope" or the like and nothing more. "Phase 2" may be a plan's title.
pub fn is_only_an_aside(tokens: &[Token]) -> bool {
    let words: Vec<_> = tokens.iter().filter(|token| token.kind != TokenKind::Mark).cloned().collect();
    let is_numbered = words.iter().any(|word| word.text.contains(char::is_numeric));
    ASIDE.is(&words) || (POSTPONED.is(&words) && !is_numbered)
}

fn taken_back(tokens: &[Token], denials: &[&Terms]) -> Vec<Range<usize>> {
    let harmless = HARMLESS.all(tokens);
    let cues = |terms: &Terms| {
        let mut cues = terms.all(tokens);
        cues.retain(|cue| !harmless.iter().any(|phrase| phrase.contains(&cue.start)));
        cues
    };
    let mut masked = Vec::new();
    for cue in cues(&POSTPONED) {
        let clause = clause(tokens, cue.start);
        masked.push(
            brackets(tokens, cue.start).map_or(clause, |remark| item_start(tokens, remark.start)..remark.end),
        );
    }
    for cue in denials.iter().flat_map(|terms| cues(terms)) {
        masked.push(denial(tokens, cue));
    }
    for cue in cues(&EXCLUDED) {
        let reach = brackets(tokens, cue.start).unwrap_or_else(|| clause(tokens, cue.start));
        let is_answer = tokens.get(cue.end).is_none_or(|next| next.is_mark(".|)"));
        masked.push(if is_answer {
            item_start(tokens, reach.start)..reach.end
        } else {
            cue.start..resumption(tokens, cue.start..reach.end)
        });
    }
    masked
}

fn resumption(tokens: &[Token], reach: Range<usize>) -> usize {
    let starts_afresh = |at: usize| {
        tokens[reach.start].text == "no"
            && (tokens[at].is_mark(",") || CONJUNCTION.at(tokens, at).is_some())
            && AMOUNT.at(tokens, at + 1).is_some()
    };
    reach.clone().find(|at| RESUMES.at(tokens, *at).is_some() || starts_afresh(*at)).unwrap_or(reach.end)
}

fn denial(tokens: &[Token], cue: Range<usize>) -> Range<usize> {
    let remark = brackets(tokens, cue.start);
    let clause = clause(tokens, cue.start);
    let opens_part = |at: &usize| tokens[*at].is_mark(":-|(") || RELATIVE.at(tokens, *at).is_some();
    let opening = (clause.start..cue.start)
        .rev()
        .find(opens_part)
        .filter(|at| remark.is_some() || !tokens[*at].is_mark("("));
    let end = remark.as_ref().map_or(clause.end, |remark| remark.end);
    let adjoins = cue.start > 0
        && (tokens[cue.start - 1].is_mark(",") || CONJUNCTION.before(tokens, cue.start).is_some());
    match opening {
        _ if adjoins && NEGATIVE.at(tokens, cue.start).is_some() => cue.start..end,
        Some(at) if at + 1 == cue.start && MERELY.at(tokens, cue.end).is_some() => cue.start..end,
        // "Blog: not this time" denies the blog; "Blog: readers may not comment" does not.
        Some(at) if at + 1 == cue.start && tokens[at].kind == TokenKind::Mark => {
            remark.map_or(clause.start, |remark| item_start(tokens, remark.start))..end
        }
        Some(at) => at + 1..end,
        None => clause.start..end,
    }
}

fn clause(tokens: &[Token], inside: usize) -> Range<usize> {
    let divides = |at: &usize| tokens[*at].is_mark(";") || CONTRAST.at(tokens, *at).is_some();
    let start = (0..inside).rev().find(divides).map_or(0, |at| at + 1);
    start..(inside..tokens.len()).find(divides).unwrap_or(tokens.len())
}

fn brackets(tokens: &[Token], inside: usize) -> Option<Range<usize>> {
    let open = tokens[..inside]
        .iter()
        .rposition(|token| token.is_mark("()"))
        .filter(|at| tokens[*at].is_mark("("))?;
    let close = tokens[inside..].iter().position(|token| token.is_mark(")"));
    Some(open..close.map_or(tokens.len(), |close| inside + close + 1))
}

fn item_start(tokens: &[Token], end: usize) -> usize {
    let divides = |at: &usize| tokens[*at].is_mark(",;") || CONJUNCTION.at(tokens, *at).is_some();
    (0..end).rev().find(divides).map_or(0, |at| at + 1)
}
