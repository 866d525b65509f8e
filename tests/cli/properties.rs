//! What must hold for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use thirdbutton::record::finding_id;
use thirdbutton::report::escape;

const HOSTILE: &str = r"([ \t\r\n]|[!-/:-@\[-`{-~]|::|##\[|<!--|```|https?://|www\.|@a|\x1b\[1m|[0-9]\.|[a-zé中\u{202e}\u{0}]{1,4}){0,25}";

fn events(markdown: &str) -> Vec<Event<'_>> {
    let github = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_MATH;
    Parser::new_ext(markdown, github).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn markdown_shows_the_text_and_nothing_else(text in HOSTILE) {
        let (escaped, mut shown) = (escape::markdown(&text), String::new());
        for event in events(&escaped) {
            match event {
                Event::Text(text) => shown.push_str(&text),
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                other => prop_assert!(false, "{other:?} in {escaped:?}"),
            }
        }
        prop_assert!(!["@a", "://", "www."].iter().any(|lure| shown.contains(lure)), "{shown:?}");
        prop_assert_eq!(shown.replace('\u{2060}', ""), escape::line(&text));
    }

    #[test]
    fn a_sentence_gains_code_spans_and_nothing_else(text in HOSTILE) {
        let escaped = escape::sentence(&text);
        let is_harmless = |event: &Event| match event {
            Event::Text(text) => !["@a", "://", "www."].iter().any(|lure| text.contains(lure)),
            other => matches!(other, Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)),
        };
        prop_assert!(events(&escaped).iter().all(is_harmless), "{escaped:?}");
    }

    #[test]
    fn nothing_ends_a_code_span_or_a_block(text in HOSTILE) {
        let span = escape::code(&text);
        prop_assert!(matches!(events(&format!("a {span}"))[..], [_, _, Event::Code(_), _]), "{span:?}");
        let block = escape::block("text", &text);
        let is_inside = |event: &Event| matches!(event, Event::Text(_));
        let events = events(&block);
        prop_assert!(matches!(&events[..], [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))), inside @ .., _] if inside.iter().all(is_inside)));
    }

    #[test]
    fn a_log_holds_no_workflow_command(text in HOSTILE) {
        let log = escape::log(&text);
        prop_assert!(!log.contains("##[") && !log.split(['\r', '\n']).any(|line| line.trim_start().starts_with("::")), "{log:?}");
    }

    #[test]
    fn a_path_survives_a_link(path in HOSTILE) {
        let encoded = escape::url_path(&path);
        prop_assert!(encoded.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/.-_%".contains(&byte)));
        prop_assert_eq!(percent_encoding::percent_decode_str(&encoded).decode_utf8().unwrap(), path);
    }

    #[test]
    fn ids_tell_rule_from_cause(text in "[a-c-]{2,12}", one in 0..6_usize, other in 6..12_usize) {
        let id = |at: usize| finding_id(&text[..at.min(text.len())], &text[at.min(text.len())..]);
        prop_assert!(id(one).len() == 12 && id(one).bytes().all(|byte| byte.is_ascii_hexdigit()));
        prop_assert_eq!(id(one) == id(other), one >= text.len());
    }
}

/// Users keep ids in their config, so the hash may never change.
#[test]
fn an_id_is_the_same_in_every_release() {
    assert_eq!(finding_id("dead-link", "/pricing"), "53fadf0a9a96");
}
