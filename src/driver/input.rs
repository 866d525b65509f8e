//! Mouse and keyboard, through DevTools for sweeping and through WebDriver for confirming.

use futures_util::future::try_join_all;
use serde_json::json;

use super::error::{DriverError, Result};
use super::gesture::{Gesture, Point, key_gestures};
use super::keys::Key;
use super::page::Page;
use super::webdriver::InputFailure;

impl Page {
    pub async fn point_at(&self, point: Point) -> Result<()> {
        self.perform(&[Gesture::Move(point)]).await
    }

    pub async fn click_at(&self, point: Point, times: usize) -> Result<()> {
        let presses = std::iter::repeat_n([Gesture::Down, Gesture::Up], times).flatten();
        self.perform(&std::iter::once(Gesture::Move(point)).chain(presses).collect::<Vec<_>>()).await
    }

    pub async fn drag(&self, from: Point, to: Point) -> Result<()> {
        const STEPS: u32 = 8;
        let along = (1..=STEPS).map(|step| {
            let share = f64::from(step) / f64::from(STEPS);
            Gesture::Move(Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share })
        });
        let gestures = [Gesture::Move(from), Gesture::Down]
            .into_iter()
            .chain(along)
            .chain([Gesture::Move(to), Gesture::Up]);
        self.perform(&gestures.collect::<Vec<_>>()).await
    }

    /// Presses and releases a key or a chord, such as `Shift+Tab`.
    pub async fn press(&self, name: &str) -> Result<()> {
        self.perform(&[key_gestures(name, true)?, key_gestures(name, false)?].concat()).await
    }

    /// Presses a key many times without waiting in between.
    pub async fn press_repeatedly(&self, name: &str, times: usize) -> Result<()> {
        let stroke = [key_gestures(name, true)?, key_gestures(name, false)?].concat();
        self.dispatch(&std::iter::repeat_n(stroke, times).flatten().collect::<Vec<_>>()).await
    }

    /// Types into whatever has the focus, key by key, since a page may act on each. A long text begins as a paste.
    pub async fn type_text(&self, text: &str) -> Result<()> {
        const MOST_KEYSTROKES: usize = 40;
        if text.is_empty() {
            return self.press("Delete").await;
        }
        self.note_input();
        let has_key = |(_, letter): &(usize, char)| {
            *letter == ' ' || letter.is_ascii_graphic() || letter.is_alphabetic()
        };
        let struck = text.char_indices().rev().take(MOST_KEYSTROKES).take_while(has_key);
        let (pasted, typed) = text.split_at(struck.last().map_or(text.len(), |(start, _)| start));
        if !pasted.is_empty() {
            self.call("Input.insertText", json!({ "text": pasted })).await?;
        }
        let stroke = |key: Key| [Gesture::KeyDown(key.clone()), Gesture::KeyUp(key)];
        self.dispatch(&Vec::from_iter(typed.chars().map(Key::character).flat_map(stroke))).await
    }

    pub(super) async fn perform(&self, gestures: &[Gesture]) -> Result<()> {
        self.note_input();
        if self.options.faithful
            && let Some(webdriver) = self.browser.webdriver().await
        {
            match webdriver.perform(&self.target, gestures).await {
                Ok(()) => return Ok(()),
                Err(InputFailure::NotBegun) => {}
                Err(InputFailure::Hung) => {
                    self.interrupt();
                    return Err(DriverError::Hung);
                }
            }
        }
        self.dispatch(gestures).await
    }

    /// Always through DevTools, which a game's hundreds of inputs need.
    pub(super) async fn dispatch(&self, gestures: &[Gesture]) -> Result<()> {
        self.note_input();
        let (mut at, mut held, mut clicks, mut modifiers) = (Point::default(), false, 0, 0);
        let mut events = Vec::new();
        for gesture in gestures {
            let kind = match gesture {
                Gesture::Move(to) => {
                    at = *to;
                    "mouseMoved"
                }
                Gesture::Down => {
                    (held, clicks) = (true, clicks + 1);
                    "mousePressed"
                }
                Gesture::Up => {
                    held = false;
                    "mouseReleased"
                }
                Gesture::KeyDown(key) | Gesture::KeyUp(key) => {
                    let down = matches!(gesture, Gesture::KeyDown(_));
                    modifiers = if down { modifiers | key.modifier() } else { modifiers & !key.modifier() };
                    events.push(("Input.dispatchKeyEvent", key_event(key, down, modifiers)));
                    continue;
                }
            };
            let button = if kind == "mouseMoved" && !held { "none" } else { "left" };
            let event = json!({
                "type": kind, "x": at.x, "y": at.y, "button": button, "buttons": u8::from(held), "clickCount": clicks,
            });
            events.push(("Input.dispatchMouseEvent", event));
        }
        // Sent together, since a move alone is answered only with the next frame. A drag needs those frames to begin.
        let drags = gestures.windows(2).any(|pair| matches!(pair, [Gesture::Down, Gesture::Move(_)]));
        let sent = async {
            for batch in events.chunks(if drags { 1 } else { usize::MAX }) {
                try_join_all(batch.iter().map(|(method, event)| self.call(method, event.clone()))).await?;
            }
            Ok(())
        };
        match sent.await {
            Ok(()) | Err(DriverError::Navigated) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

fn key_event(key: &Key, down: bool, modifiers: u8) -> serde_json::Value {
    const SHIFT: u8 = 8;
    let text = if down && modifiers & !SHIFT == 0 { key.text() } else { "" };
    json!({
        "type": if down { "keyDown" } else { "keyUp" },
        "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number, "text": text, "modifiers": modifiers,
    })
}
