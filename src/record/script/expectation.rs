use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Target;

/// Expectations of change look back to the last `go`, `watch` or group of expectations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Expectation {
    /// The page shows this text. Letter case and spacing do not matter.
    Text(String),
    NoText(String),
    TextIn {
        of: Target,
        contains: String,
    },
    Visible(Target),
    Hidden(Target),
    /// The element is not transparent once it has been scrolled to.
    Readable(Target),
    /// Exactly `is` elements match, or `at-least` that many.
    #[serde(rename_all = "kebab-case")]
    Count {
        of: Target,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        is: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_least: Option<u32>,
    },
    /// A field holds exactly this.
    Value {
        of: Target,
        is: String,
    },
    /// A drop-down list has an option with this text.
    Offers {
        of: Target,
        option: String,
    },
    /// A box, switch, option or tab is on.
    Checked(Target),
    Unchecked(Target),
    Enabled(Target),
    Disabled(Target),
    /// At least one element matches, and each that does contains this text.
    Every {
        of: Target,
        contains: String,
    },
    /// The page shows these texts, in this order.
    Order(Vec<String>),
    /// The number in or beside this element is this.
    Number {
        of: Target,
        is: f64,
    },
    /// The element's text, fields and drawings are as they were. With no name, the page's.
    Same(Target),
    /// The number in or beside this element changes.
    NumberChanges(Target),
    NumberRises(Target),
    NumberFalls(Target),
    /// The game's score moves, in the page or drawn on a canvas.
    ScoreChanges,
    /// The last `play` made the game go otherwise than it goes with no input.
    InputMatters,
    /// Once earned and bought, this upgrade makes clicking or waiting pay more.
    PurchaseHelps(Target),
    /// The address contains this.
    Address(String),
    /// The page is no error, is not blank and is not the site's not-found page.
    PageLoads,
    /// A request is made whose address contains this.
    Request(String),
    /// Browser storage is written with a key or value that contains this.
    Storage(String),
    /// The page copies a text, or makes a file to download, that contains this.
    Output(String),
    /// Everything typed into the form is sent, stored or put to use.
    FormDelivers,
    PictureChanges,
    /// A page that is longer than the window can be scrolled.
    Scrolls,
    Sound,
    NoSound,
    /// The last input has any effect at all.
    SomethingHappens,
    /// The control that was pressed last did what its label says, where that can be told.
    DoesAsLabelled,
    /// Nothing lies over this element.
    Uncovered(Target),
    /// No uncaught error, and no request to the site that fails.
    NoError,
    /// The page shows no NaN, undefined or [object Object].
    NoBrokenValue,
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "the text \"{text}\""),
            Self::NoText(text) => write!(f, "no text \"{text}\""),
            Self::TextIn { of, contains } => write!(f, "\"{contains}\" in {of}"),
            Self::Visible(target) => write!(f, "{target} to be visible"),
            Self::Readable(target) => write!(f, "{target} not to be transparent"),
            Self::Hidden(target) => write!(f, "{target} to be gone"),
            Self::Count { of, is: Some(is), .. } => write!(f, "exactly {is} of {of}"),
            Self::Count { of, at_least, .. } => write!(f, "at least {} of {of}", at_least.unwrap_or(1)),
            Self::Value { of, is } => write!(f, "{of} to hold \"{is}\""),
            Self::Offers { of, option } => write!(f, "{of} to offer \"{option}\""),
            Self::Checked(target) => write!(f, "{target} to be on"),
            Self::Unchecked(target) => write!(f, "{target} to be off"),
            Self::Enabled(target) => write!(f, "{target} to be enabled"),
            Self::Disabled(target) => write!(f, "{target} to be disabled"),
            Self::Every { of, contains } => write!(f, "\"{contains}\" in each of {of}"),
            Self::Order(texts) => write!(f, "\"{}\"", texts.join("\", then \"")),
            Self::Number { of, is } => write!(f, "the number in {of} to be {is}"),
            Self::Same(target) => write!(f, "{target} to be as it was"),
            Self::Scrolls => f.write_str("the page to scroll"),
            Self::NoSound => f.write_str("no sound"),
            Self::NumberChanges(target) => write!(f, "the number in {target} to change"),
            Self::NumberRises(target) => write!(f, "the number in {target} to rise"),
            Self::NumberFalls(target) => write!(f, "the number in {target} to fall"),
            Self::ScoreChanges => f.write_str("the score to move"),
            Self::InputMatters => f.write_str("the input to change the game"),
            Self::PurchaseHelps(target) => write!(f, "{target} to raise the earnings once it is bought"),
            Self::Address(part) => write!(f, "the URL to contain {part}"),
            Self::PageLoads => f.write_str("a real page"),
            Self::Request(part) if part.is_empty() => f.write_str("a request"),
            Self::Request(part) => write!(f, "a request to {part}"),
            Self::Storage(part) if part.is_empty() => f.write_str("a write to storage"),
            Self::Storage(part) => write!(f, "\"{part}\" to be stored"),
            Self::Output(part) => write!(f, "\"{part}\" in what is copied or downloaded"),
            Self::FormDelivers => f.write_str("what was typed to be sent, stored or used"),
            Self::PictureChanges => f.write_str("the picture to change"),
            Self::Sound => f.write_str("a sound"),
            Self::SomethingHappens => f.write_str("something to happen"),
            Self::DoesAsLabelled => f.write_str("the control to do what its label says"),
            Self::Uncovered(target) => write!(f, "nothing to cover {target}"),
            Self::NoError => f.write_str("no error"),
            Self::NoBrokenValue => f.write_str("no NaN, undefined or [object Object] on screen"),
        }
    }
}
