//! Forms, buttons, sections and quoted text in a sentence.

use std::ops::Range;

use super::sentence::{DEFINITE, INDEFINITE, JOINER, QUALITY, Sentence, SentenceRole, WORKING};
use crate::layers::conformance::claim::{Claim, Part};
use crate::layers::conformance::language::{FieldMeaning, Name, Terms, TokenKind, Trait};

/// The words for one kind of part. English puts them after its name, and Vietnamese before.
struct PhraseHead {
    after: Terms,
    before: Terms,
}

static FORM: PhraseHead =
    PhraseHead { after: Terms::new("form"), before: Terms::new("form, biểu mẫu, mẫu đơn, mẫu") };
static BUTTON: PhraseHead =
    PhraseHead { after: Terms::new("button"), before: Terms::new("nút, nút bấm, nút nhấn") };
static SECTION: PhraseHead =
    PhraseHead { after: Terms::new("section"), before: Terms::new("phần, mục, khu vực") };

static LABELLED: Terms = Terms::new(
    "called, named, titled, headed, labelled, labeled, that, says, saying, reads, reading, with, the, text, label, \
     :, (, ghi, có, chữ, nhãn, tên, là",
);
static ENGLISH: Terms = Terms::new("a, the, this, our, each, every");
static PLAIN_FORM: Terms = Terms::new("form, biểu mẫu");
static NO_FORM: Terms = Terms::new(
    "form of, form factor, form filling, form a, form an, form the, hook form, google form, long form, short form",
);
static DELIVERING: Terms = Terms::new(
    "send, sends, sent, submit, submits, submitted, submitting, submission, submissions, deliver, delivers, \
     message, messages, data, input, visitor, visitors, visitor's, user, users, user's, customer, customers, people, \
     can, lets, let, so, where, through, via, using, use, fill, out, successfully, correctly, properly, action, \
     what, they, type, typed, server, backend, field, fields, \
     gửi, gửi đi, tin nhắn, lời nhắn, dữ liệu, thông tin, khách, khách hàng, người dùng, có thể, để, qua, điền, \
     thành công, trường, ô",
);
static ASKS: Terms =
    Terms::new("with, has, fields, asks for, asking for, collects, collecting, :, (, gồm, có, với, trường");
static FIELD_WORDS: Terms =
    Terms::new("a, an, the, their, your, and, field, fields, for, :, (, và, các, trường, ô, có");
static PRESSING: Terms = Terms::new("clickable, bấm được, nhấn được");

static SHOWS: Terms = Terms::new(
    "show, shows, showing, say, says, saying, read, reads, reading, display, displays, displaying, contain, contains, \
     containing, mention, mentions, state, states, text, words, phrase, sentence, heading, headline, title, titled, \
     tagline, slogan, subtitle, h1, link, site called, website called, \
     hiển thị, hiện, ghi, chữ, dòng, dòng chữ, ghi rõ dòng, nội dung, văn bản, câu, tiêu đề, khẩu hiệu",
);
static BETWEEN: Terms =
    Terms::new("the, a, is, be, must, should, will, exact, exactly, :, (, -, |, là, phải");
static SHOWN: Terms = Terms::new(
    "heading, headline, title, tagline, slogan, link, appear, appears, shown, displayed, visible, xuất hiện",
);
static ON_A_PAGE: Terms = Terms::new("page, main, see, sees, visitors, trang");
/// With one of these, quoted text shows only at some moment that takes a model to reach.
static SOMETIMES: Terms = Terms::new(
    "when, whenever, after, once, upon, until, while, then, click, clicks, clicking, clicked, press, presses, \
     pressing, hover, hovering, submit, submitting, submission, typing, entering, error, success, invalid, empty, \
     toast, alert, dialog, modal, popup, tooltip, placeholder, alt, email, console, log, logs, commit, readme, \
     meta, khi, sau khi, lúc, bấm, nhấn, lỗi, thông báo",
);

pub fn read(sentence: &mut Sentence) {
    forms(sentence);
    for (part, phrase) in
        named(sentence, &BUTTON, |name| name.known().is_some_and(|known| known != Trait::Region))
    {
        let after = (phrase.end..sentence.tokens.len())
            .find(|at| sentence.mark_at(*at, ",;") || JOINER.at(sentence.tokens, *at).is_some());
        let about = &sentence.tokens
            [QUALITY.skip_back(sentence.tokens, phrase.start)..after.unwrap_or(sentence.tokens.len())];
        let works = WORKING.any(about) || PRESSING.any(about);
        let role = sentence.role(&phrase);
        sentence.claim(Claim::Button { part, works }, phrase, role);
        sentence.account_for_all(&PRESSING);
    }
    for (part, phrase) in
        named(sentence, &SECTION, |name| name.known().is_some_and(|known| known != Trait::Action))
    {
        let role = sentence.role(&phrase);
        sentence.claim(Claim::Section(part), phrase, role);
    }
    texts(sentence);
}

fn named(sentence: &Sentence, head: &PhraseHead, fits: fn(&Name) -> bool) -> Vec<(Part, Range<usize>)> {
    let quoted = |at: usize| {
        (sentence.kind_at(at) == Some(TokenKind::Quoted) && !sentence.is_read(at)).then(|| at..at + 1)
    };
    let is_vietnamese = |head: &Range<usize>| {
        ENGLISH.before(sentence.tokens, QUALITY.skip_back(sentence.tokens, head.start)).is_none()
    };
    let leading = sentence.open(&head.before).into_iter().filter(is_vietnamese).filter_map(|head| {
        let name = quoted(LABELLED.skip(sentence.tokens, head.end))
            .or_else(|| sentence.known_after(head.end, fits))?;
        Some((name.clone(), head.start..name.end))
    });
    let trailing = sentence.open(&head.after).into_iter().filter_map(|head| {
        if let Some(name) = quoted(LABELLED.skip(sentence.tokens, head.end)) {
            return Some((name.clone(), head.start..name.end));
        }
        // YAML writes `form: contact`.
        let keyed = sentence
            .known_after(head.end + 1, fits)
            .filter(|_| head.start == 0 && sentence.mark_at(head.end, ":"));
        let name = head
            .start
            .checked_sub(1)
            .and_then(quoted)
            .or(keyed)
            .or_else(|| sentence.known_before(head.start, fits));
        let name = name.or_else(|| sentence.described_before(head.start))?;
        Some((name.clone(), name.start.min(head.start)..name.end.max(head.end)))
    });
    let mut found: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for (name, phrase) in trailing.chain(leading) {
        if found.iter().all(|(_, taken)| taken.end <= phrase.start || phrase.end <= taken.start) {
            found.push((name, phrase));
        }
    }
    let part = |name: Range<usize>| Part {
        literal: sentence.kind_at(name.start) == Some(TokenKind::Quoted),
        name: sentence.written(name).to_owned(),
        page: None,
    };
    found.into_iter().map(|(name, phrase)| (part(name), phrase)).collect()
}

fn forms(sentence: &mut Sentence) {
    let tokens = sentence.tokens;
    let mut forms = named(sentence, &FORM, |name| name.is_page());
    if forms.is_empty() {
        let is_one = |head: &Range<usize>| {
            let start = QUALITY.skip_back(tokens, head.start);
            sentence.role(head) != SentenceRole::Mentioned
                || INDEFINITE.before(tokens, start).or(DEFINITE.before(tokens, start)).is_some()
        };
        forms.extend(sentence.open(&PLAIN_FORM).into_iter().find(is_one).map(|head| (Part::default(), head)));
    }
    forms.retain(|(_, phrase)| {
        NO_FORM.at(tokens, phrase.end - 1).or(NO_FORM.before(tokens, phrase.end)).is_none()
    });
    // "The homepage form" says where it is, not what it is.
    forms
        .iter_mut()
        .filter(|(part, _)| Name::new(&part.name).meaning() == Some("home"))
        .for_each(|(part, _)| part.name.clear());
    let alone = forms.len() == 1;
    for (part, phrase) in forms {
        let role = sentence.role(&phrase);
        let fields = if alone { fields(sentence, phrase.end) } else { Vec::new() };
        sentence.claim(Claim::Form { part, fields }, phrase, role);
        sentence.account_for_all(&DELIVERING);
    }
}

/// The well-known fields in "with name, email and message". One alone may be no field: "with a message".
fn fields(sentence: &mut Sentence, after: usize) -> Vec<String> {
    let tokens = sentence.tokens;
    let Some(mut at) = (after..tokens.len().min(after + 5)).find_map(|at| ASKS.at(tokens, at)) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    loop {
        at = FIELD_WORDS.skip(tokens, at);
        if sentence.mark_at(at, ",&/") {
            at += 1;
            continue;
        }
        let Some(end) = FieldMeaning::at(tokens, at).map(|(_, end)| end) else { break };
        let ends_item = sentence.kind_at(end).is_none_or(|next| next == TokenKind::Mark)
            || JOINER.at(tokens, end).or(FIELD_WORDS.at(tokens, end)).is_some()
            || sentence.skip_filler(end) > end;
        if !ends_item {
            break;
        }
        names.push(at..end);
        at = end;
    }
    if names.len() < 2 {
        return Vec::new();
    }
    names.iter().for_each(|name| sentence.account_for(name.clone()));
    names.into_iter().map(|name| sentence.written(name).to_lowercase()).collect()
}

fn texts(sentence: &mut Sentence) {
    let tokens = sentence.tokens;
    let follows_an_action = sentence.found.iter().any(|found| {
        matches!(found.claim, Claim::Form { .. })
            || (matches!(found.claim, Claim::Button { .. }) && found.role != SentenceRole::Introduced)
    });
    if follows_an_action || SOMETIMES.any(tokens) {
        return;
    }
    let mut previous = None;
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Quoted) {
        let cue = SHOWS.before(tokens, BETWEEN.skip_back(tokens, at));
        let continues = previous.is_some_and(|previous| {
            (previous + 1..at).all(|at| sentence.mark_at(at, ",") || JOINER.at(tokens, at).is_some())
        });
        let is_shown = cue.is_some() || continues || SHOWN.at(tokens, BETWEEN.skip(tokens, at + 1)).is_some();
        let is_pattern = token.text.contains(['{', '<', '[', '…', '%', '_', '*'])
            || token.text.contains("...")
            || token.text.split(' ').any(|word| matches!(word, "N" | "X" | "n" | "x"));
        if is_shown && !is_pattern && !sentence.is_read(at) && token.text.contains(char::is_alphanumeric) {
            let part = Part { name: token.text.clone(), literal: true, page: None };
            sentence.claim(Claim::Text(part), at..at + 1, SentenceRole::Introduced);
            previous = Some(at);
        }
    }
    if previous.is_some() {
        [&SHOWS, &SHOWN, &BETWEEN, &ON_A_PAGE].into_iter().for_each(|terms| sentence.account_for_all(terms));
    }
}
