//! Everything that reaches the terminal. Results go to standard output, progress to standard error.

use std::collections::{BTreeSet, HashMap};
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::record::{Event, Layer, LayerStatus, Progress, Record};
use crate::report::{escape, terminal};
use crate::{redact, text};

/// Prints to standard output. A reader that has gone away is no reason to stop.
pub fn say(text: &str) {
    let _ = writeln!(anstream::stdout(), "{}", escape::log(&redact::text(text)));
}

/// For what a program reads: JSON, code, or a line that the runner obeys. The caller has masked it.
pub fn verbatim(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

pub fn error(error: &anyhow::Error) {
    let style = AnsiColor::Red.on_default().bold();
    let message = escape::printable(&format!("{error:#}"));
    aside(&format!("{style}error{style:#}: {message}{}", remedy(error)));
}

fn remedy(error: &anyhow::Error) -> &'static str {
    use std::io::ErrorKind::{QuotaExceeded, StorageFull};
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    if causes.any(|cause| matches!(cause.kind(), StorageFull | QuotaExceeded)) {
        ". The disk is full: free some space, or point --out and TMPDIR at another disk."
    } else {
        ""
    }
}

fn aside(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", escape::log(&redact::text(text)));
}

pub fn report(record: &Record, out: &Path) {
    say(&terminal::render(record, Some(out)));
    say(&format!(
        "Report: {}\nRecord: {}",
        out.join("report.html").display(),
        out.join("record.json").display()
    ));
}

/// A line for each layer that moves on a terminal, and plain lines elsewhere. They go when it is dropped.
pub fn progress() -> Progress {
    let live = std::io::stderr().is_terminal() && std::env::var("TERM").is_ok_and(|term| term != "dumb");
    if live {
        let spinners = Mutex::new(Spinners::default());
        return Progress::new(move |event| {
            spinners.lock().unwrap_or_else(PoisonError::into_inner).show(event)
        });
    }
    let started = Mutex::new(BTreeSet::new());
    Progress::new(move |event| {
        let mut started = started.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Activity(what) => aside(&escape::line(&what)),
            Event::Started(layer) if started.insert(layer) => aside(&format!("Checking: {layer}")),
            Event::Started(_) | Event::Finished(_) => {}
        }
    })
}

#[derive(Default)]
struct Spinners {
    all: MultiProgress,
    /// The line without a layer shows the latest activity.
    lines: HashMap<Option<Layer>, ProgressBar>,
}

impl Spinners {
    fn show(&mut self, event: Event) {
        match event {
            Event::Activity(what) => {
                self.set(None, "{spinner} {wide_msg}", escape::line(&redact::text(&what)))
            }
            Event::Started(layer) => {
                self.lines.remove(&None);
                self.set(Some(layer), "{spinner} {msg} {elapsed}", format!("{layer:14}"));
            }
            Event::Finished(layer) if layer.status == LayerStatus::Skipped => {
                self.lines.remove(&Some(layer.name));
            }
            Event::Finished(layer) => {
                let covered = text::list(&layer.covered, 2);
                let message = format!("{:14} {:.1} s  {}", layer.name, layer.seconds, escape::line(&covered));
                self.set(Some(layer.name), "· {wide_msg}", redact::text(&message));
            }
        }
    }

    fn set(&mut self, layer: Option<Layer>, template: &str, message: String) {
        let line = self.lines.entry(layer).or_insert_with(|| {
            let line = self.all.add(ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear));
            line.enable_steady_tick(Duration::from_millis(120));
            line
        });
        line.set_style(ProgressStyle::with_template(template).expect("valid template"));
        line.set_message(message);
    }
}
