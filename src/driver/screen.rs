//! A page's window: its size, and pictures of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::error::{DriverError, Result};
use super::event_log::string;
use super::page::{Page, Patience};
use crate::process::lock;

/// Up to this width the window is a phone's, with touch and a layout that follows the viewport tag.
const WIDEST_PHONE: u32 = 480;

#[derive(PartialEq)]
enum Drawing {
    Whole,
    /// Drawing every pixel in software takes two fifths of a run, and only a picture needs them.
    Sketch,
}

impl Page {
    pub async fn resize(&self, (width, height): (u32, u32)) -> Result<()> {
        let (width, height) = (width.clamp(200, 4000), height.clamp(200, 4000));
        if std::mem::replace(&mut *lock(&self.size), (width, height)) == (width, height) {
            return Ok(());
        }
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": width <= WIDEST_PHONE })).await?;
        self.draw(Drawing::Sketch).await
    }

    /// The page cannot tell how it is drawn: its layout, and the places of inputs, stay the same.
    async fn draw(&self, drawing: Drawing) -> Result<()> {
        let (width, height) = *lock(&self.size);
        let mut metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width <= WIDEST_PHONE });
        if drawing == Drawing::Sketch && !self.browser.0.is_headed {
            metrics["viewport"] = json!({ "x": 0, "y": 0, "width": width, "height": height, "scale": 0.125 });
        }
        self.call("Emulation.setDeviceMetricsOverride", metrics).await.map(drop)
    }

    /// What is on screen, as a JPEG.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        let params = json!({ "format": "jpeg", "quality": 70, "optimizeForSpeed": true });
        self.draw(Drawing::Whole).await?;
        let answer = self.call("Page.captureScreenshot", params).await;
        self.draw(Drawing::Sketch).await?;
        BASE64_STANDARD
            .decode(string(&answer?["data"]))
            .map_err(|error| DriverError::Refused(error.to_string()))
    }

    /// The page from its top, as a JPEG of at most three windows' height.
    pub async fn long_screenshot(&self) -> Result<Vec<u8>> {
        let (width, height) = *lock(&self.size);
        let length: u32 = self.eval("scrollTo(0, 0), document.documentElement.scrollHeight").await?;
        self.resize((width, length.clamp(height, 3 * height))).await?;
        self.settle(Patience::Glance).await?;
        self.screenshot().await
    }
}
