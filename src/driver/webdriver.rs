//! The second route for input: fantoccini and chromedriver, attached to the browser that we started.

use std::time::Duration;

use fantoccini::actions::{
    Actions, InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction,
};
use fantoccini::error::CmdError;
use fantoccini::wd::WindowHandle;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use tokio::sync::Mutex;

use super::error::{DriverError, Result};
use super::gesture::Gesture;
use super::launch;
use crate::process::Child;

const LIMIT: Duration = Duration::from_secs(20);

pub(super) struct WebDriver {
    /// One session acts on one window at a time; this is the one that it is on.
    window: Mutex<String>,
    client: Client,
    _process: Child,
}

pub(super) enum InputFailure {
    /// No input reached the page.
    NotBegun,
    Hung,
}

impl WebDriver {
    pub async fn attach(debugger: &str) -> Result<Self> {
        let (process, port) = launch::chromedriver().await?;
        let capabilities = json!({
            "goog:chromeOptions": { "debuggerAddress": debugger },
            "pageLoadStrategy": "none",
            "unhandledPromptBehavior": "ignore",
        });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.as_object().cloned().unwrap_or_default());
        let client = match tokio::time::timeout(LIMIT, builder.connect(&format!("http://127.0.0.1:{port}")))
            .await
        {
            Ok(connected) => connected.map_err(|error| crate::text::clip(&error.to_string(), 200)),
            Err(_) => Err("it did not answer".to_owned()),
        }
        .map_err(|why| DriverError::Launch(format!("chromedriver could not attach to Chromium: {why}.")))?;
        Ok(Self { window: Mutex::default(), client, _process: process })
    }

    pub async fn perform(&self, target: &str, gestures: &[Gesture]) -> Result<(), InputFailure> {
        let mut window = self.window.lock().await;
        if *window != target {
            let handle = WindowHandle::try_from(target.to_owned()).map_err(|_| InputFailure::NotBegun)?;
            window.clear();
            let switched = tokio::time::timeout(LIMIT, self.client.switch_to_window(handle)).await;
            switched.ok().and_then(Result::ok).ok_or(InputFailure::NotBegun)?;
            target.clone_into(&mut window);
        }
        match tokio::time::timeout(LIMIT, self.client.perform_actions(actions(gestures))).await {
            // The dialog, which the socket answers, shows that the input arrived.
            Ok(Err(error)) if !CmdError::is_unexpected_alert_open(&error) => Err(InputFailure::NotBegun),
            Ok(_) => Ok(()),
            Err(_) => Err(InputFailure::Hung),
        }
    }
}

/// The gestures are all the mouse's or all the keyboard's.
fn actions(gestures: &[Gesture]) -> Actions {
    let (mut mouse, mut keys) =
        (MouseActions::new("mouse".to_owned()), KeyActions::new("keyboard".to_owned()));
    let mut typed = false;
    for gesture in gestures {
        typed |= matches!(gesture, Gesture::KeyDown(_) | Gesture::KeyUp(_));
        match gesture {
            Gesture::Move(to) => {
                mouse =
                    mouse.then(PointerAction::MoveTo { duration: Some(Duration::ZERO), x: to.x, y: to.y });
            }
            Gesture::Down => mouse = mouse.then(PointerAction::Down { button: MOUSE_BUTTON_LEFT }),
            Gesture::Up => mouse = mouse.then(PointerAction::Up { button: MOUSE_BUTTON_LEFT }),
            Gesture::KeyDown(key) => keys = keys.then(KeyAction::Down { value: key.webdriver }),
            Gesture::KeyUp(key) => keys = keys.then(KeyAction::Up { value: key.webdriver }),
        }
    }
    if typed { keys.into() } else { mouse.into() }
}
