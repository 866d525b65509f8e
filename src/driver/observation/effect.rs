//! What an input brought about.

use serde::Deserialize;
use url::Url;

use crate::driver::element::CodePosition;
use crate::driver::policy::Disposition;
use crate::driver::stand_in::Refusal;

#[derive(Debug, Clone)]
pub enum Effect {
    Page(PageChange),
    Request(Box<Request>),
    Error(PageError),
    Signal(Signal),
    /// A new document took the place of the old.
    Loaded,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PageChange {
    Document,
    /// A part that also changes by itself.
    LiveContent,
    Field,
    /// The control took its new value.
    OwnValue,
    EmptiedField,
    /// Something opened under the pointer.
    Hover,
    Address,
    Scroll,
    Focus,
    Picture,
    /// An animation or a timer started or stopped.
    Motion,
    Visibility,
    /// The browser followed a link.
    Link,
    Storage,
    SoundStarted,
    SoundChanged,
    /// The file that we chose was read or sent.
    FileUsed,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub url: Url,
    pub method: String,
    /// DevTools' resource type, such as Document, Script, Image or Fetch.
    pub kind: String,
    /// Whether it loads the page itself, not a frame or a resource.
    pub top_level: bool,
    pub from_worker: bool,
    /// Whether it goes to one of the site's own origins.
    pub own: bool,
    /// Whether it follows from the input, unlike one that polls.
    pub caused: bool,
    pub body: String,
    pub status: Option<u16>,
    /// The network's error, if there was no answer.
    pub failure: Option<String>,
    /// Whether the site's own Content-Security-Policy stopped it.
    pub is_forbidden: bool,
    /// Whether it was answered with Git LFS's pointer in place of the file.
    pub got_pointer: bool,
    /// The table whose made-up rows it was answered with.
    pub got_samples: Option<String>,
    pub disposition: Disposition,
    /// What a throw-away backend said of its failure.
    pub refusal: Option<Refusal>,
    /// The code or markup that asked for it, innermost first.
    pub initiator: Vec<CodePosition>,
}

impl Request {
    pub fn new(method: &str, url: Url, kind: &str) -> Self {
        Self {
            url,
            method: method.to_owned(),
            kind: kind.to_owned(),
            top_level: false,
            from_worker: false,
            own: false,
            caused: false,
            body: String::new(),
            status: None,
            failure: None,
            is_forbidden: false,
            got_pointer: false,
            got_samples: None,
            disposition: Disposition::Sent,
            refusal: None,
            initiator: Vec::new(),
        }
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn is_for_data(&self) -> bool {
        matches!(self.kind.as_str(), "XHR" | "Fetch")
    }

    /// Whether it was really sent and came to nothing. A request that the page cancelled did not fail.
    pub fn failed(&self) -> bool {
        let broke = self.failure.as_ref().is_some_and(|failure| failure != "net::ERR_ABORTED");
        self.disposition == Disposition::Sent && self.status.map_or(broke, |status| status >= 400)
    }
}

#[derive(Debug, Clone, Default)]
pub struct PageError {
    /// Such as "TypeError: x is not a function".
    pub message: String,
    pub stack: Vec<CodePosition>,
    /// Whether the page caught it and wrote it to the console.
    pub logged: bool,
    /// Whether only scripts of other origins were running.
    pub foreign: bool,
}

/// Something that the page did besides changing its document.
#[derive(Debug, Clone, Deserialize)]
pub struct Signal {
    pub kind: SignalKind,
    pub detail: String,
    /// Whether it follows from our last input.
    pub caused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignalKind {
    Request,
    Storage,
    Socket,
    HeldSocket,
    /// A message to a Web Worker.
    Worker,
    Clipboard,
    /// Printing, sharing, full screen and the like.
    Device,
    FileChooser,
    /// The name of the file that we chose.
    FileGiven,
    Dialog,
    Popup,
    /// What the page wrote into a window that has no address.
    PopupText,
    Download,
    /// The text of a file that the page made, to offer it.
    FileMade,
    /// A navigation that the page asked for, to any scheme.
    Navigation,
    Heard,
    /// A script that the site's own Content-Security-Policy stopped: its address, `inline` or `eval`.
    Forbidden,
}

/// What else the probe saw of an input.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reaction {
    pub changes: Vec<PageChange>,
    /// The text that it brought on screen, even for a moment.
    pub texts: Vec<String>,
    /// Selectors that its code looked for in vain.
    pub missing: Vec<String>,
    /// Classes that it set and that no style sheet mentions.
    pub unstyled: Vec<String>,
    /// Whether the page moves so much by itself that an effect could hide in it.
    pub restless: bool,
    /// Whether its code wrote to the page or a canvas, if only what was there already.
    pub redrew: bool,
    /// How many elements came into view, and went out of it.
    pub revealed: usize,
    pub concealed: usize,
    /// Whether anything but the control looks or lies otherwise.
    pub rest_changed: bool,
    /// Whether the panel that the control would open shows.
    pub shows_panel: bool,
}

impl Effect {
    /// What it did, to follow "It". Nothing for what merely came at the same time, and for an error.
    pub fn response(&self) -> Option<&'static str> {
        Some(match self {
            Self::Page(change) => match change {
                PageChange::Document | PageChange::LiveContent => "changed the page",
                PageChange::Field | PageChange::OwnValue => "changed a field",
                PageChange::EmptiedField => "emptied a field",
                PageChange::Hover => "opened on hover",
                PageChange::Address => "changed the address",
                PageChange::Scroll => "scrolled",
                PageChange::Focus => "moved the focus",
                PageChange::Picture => "changed the picture",
                PageChange::Motion => "started or stopped a motion",
                PageChange::Visibility => "showed or hid something",
                PageChange::Link => "followed the link",
                PageChange::Storage => "stored something",
                PageChange::SoundStarted => "started a sound",
                PageChange::SoundChanged => "changed the sound",
                PageChange::FileUsed => "used the file",
            },
            Self::Signal(Signal { kind, caused: true, .. }) => match kind {
                SignalKind::Request => "made a request",
                SignalKind::Storage => "stored something",
                SignalKind::Socket | SignalKind::HeldSocket | SignalKind::Worker => "sent a message",
                SignalKind::Clipboard => "wrote to the clipboard",
                SignalKind::Device => "used the device",
                SignalKind::FileChooser | SignalKind::FileGiven => "asked for a file",
                SignalKind::Dialog => "opened a dialog",
                SignalKind::Popup | SignalKind::PopupText => "opened a window",
                SignalKind::Download => "started a download",
                SignalKind::FileMade | SignalKind::Forbidden => return None,
                SignalKind::Navigation => "went to another address",
                SignalKind::Heard => "made a sound",
            },
            Self::Loaded => "loaded a page",
            Self::Signal(_) | Self::Request(_) | Self::Error(_) => return None,
        })
    }
}
