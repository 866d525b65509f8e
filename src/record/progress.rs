use std::sync::Arc;

use super::{Layer, LayerRecord};

/// Something that a person watching the run would want to know now.
#[derive(Debug, Clone)]
pub enum Event {
    /// Work outside the layers, such as a build or a repair round.
    Activity(String),
    Started(Layer),
    Finished(LayerRecord),
}

/// Where events go. The default discards them.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<dyn Fn(Event) + Send + Sync>>);

impl Progress {
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    pub fn send(&self, event: Event) {
        if let Some(listener) = &self.0 {
            listener(event);
        }
    }

    pub fn activity(&self, what: impl Into<String>) {
        self.send(Event::Activity(what.into()));
    }
}
