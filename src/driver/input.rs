//! Mouse and keyboard, through DevTools for sweeping and through WebDriver for confirming.

use serde_json::json;

use super::error::{DriverError, Result};
use super::gesture::{Gesture, Point, key_gestures};
use super::keys::Key;
use super::page::Page;
use super::policy::InputPhase;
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
        let gestures = [Gesture::Move(from), Gesture::Down].into_iter().chain(along).chain([Gesture::Up]);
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

    /// Types into whatever has the focus. The last character is a real keystroke, for pages that listen to keys.
    pub async fn type_text(&self, text: &str) -> Result<()> {
        let Some((start, last)) = text.char_indices().last() else { return self.press("Delete").await };
        self.set_phase(InputPhase::Touched);
        if !last.is_ascii_graphic() {
            return self.call("Input.insertText", json!({ "text": text })).await.map(drop);
        }
        if start > 0 {
            self.call("Input.insertText", json!({ "text": text[..start] })).await?;
        }
        let key = Key::character(last);
        self.perform(&[Gesture::KeyDown(key.clone()), Gesture::KeyUp(key)]).await
    }

    pub(super) async fn perform(&self, gestures: &[Gesture]) -> Result<()> {
        self.set_phase(InputPhase::Touched);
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
        self.set_phase(InputPhase::Touched);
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
        // Sent together: a move alone is answered only with the next frame.
        let calls = events.into_iter().map(|(method, event)| self.call(method, event));
        match futures_util::future::try_join_all(calls).await {
            Ok(_) | Err(DriverError::Navigated) => Ok(()),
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
