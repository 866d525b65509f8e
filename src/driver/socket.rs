//! The DevTools socket: calls with a deadline, and events.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use futures_util::future::ready;
use futures_util::{Sink, SinkExt, Stream, StreamExt, sink, stream};
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::error::{DriverError, Result};
use crate::process::lock;

const LARGEST_MESSAGE: usize = 128 << 20;

/// An answer to a call, or an event.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Incoming {
    id: Option<u64>,
    result: Value,
    error: Value,
    pub method: String,
    pub params: Value,
    pub session_id: String,
}

struct Waiting {
    session: String,
    answer: oneshot::Sender<Result<Value>>,
}

/// How Chromium is reached.
pub(super) enum Channel {
    /// The address of a WebSocket, which any program on this machine can open.
    Port(String),
    /// Messages that each end in a zero byte.
    Pipe(UnixStream),
}

pub(super) struct Socket {
    outgoing: mpsc::UnboundedSender<String>,
    next_id: AtomicU64,
    /// `None` once the browser is gone.
    waiting: Mutex<Option<HashMap<u64, Waiting>>>,
}

impl Socket {
    pub async fn connect(
        channel: Channel,
        on_event: impl Fn(&Arc<Self>, Incoming) + Send + 'static,
    ) -> Result<Arc<Self>> {
        match channel {
            Channel::Port(address) => {
                let limits = WebSocketConfig::default()
                    .max_message_size(Some(LARGEST_MESSAGE))
                    .max_frame_size(Some(LARGEST_MESSAGE));
                let (stream, _) =
                    tokio_tungstenite::connect_async_with_config(address, Some(limits), true).await.map_err(
                        |error| DriverError::Launch(format!("Chromium refused our connection: {error}.")),
                    )?;
                let (sink, source) = stream.split();
                let sink = sink.with(|text: String| {
                    ready(Ok::<_, tokio_tungstenite::tungstenite::Error>(Message::text(text)))
                });
                let source =
                    source.scan((), |(), message| ready(message.ok().map(|it| it.into_data().to_vec())));
                Ok(Self::over(sink, source, on_event))
            }
            Channel::Pipe(stream) => {
                let (reader, writer) = stream.into_split();
                let sink = sink::unfold(writer, |mut writer, text: String| async move {
                    writer.write_all((text + "\0").as_bytes()).await.map(|()| writer)
                });
                let source = stream::unfold(BufReader::new(reader).split(0), |mut messages| async {
                    Some((messages.next_segment().await.ok()??, messages))
                });
                Ok(Self::over(sink, source, on_event))
            }
        }
    }

    fn over(
        sink: impl Sink<String> + Send + 'static,
        source: impl Stream<Item = Vec<u8>> + Send + 'static,
        on_event: impl Fn(&Arc<Self>, Incoming) + Send + 'static,
    ) -> Arc<Self> {
        let (mut sink, mut source) = (Box::pin(sink), Box::pin(source));
        let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
        let socket =
            Arc::new(Self { outgoing, next_id: 1.into(), waiting: Mutex::new(Some(HashMap::new())) });
        tokio::spawn(async move {
            while let Some(text) = queue.recv().await
                && sink.send(text).await.is_ok()
            {}
        });
        let reader = socket.clone();
        tokio::spawn(async move {
            while let Some(message) = source.next().await {
                match parse(&String::from_utf8_lossy(&message)) {
                    Some(answer @ Incoming { id: Some(_), .. }) => reader.answer(answer),
                    Some(event) => on_event(&reader, event),
                    None => {}
                }
            }
            lock(&reader.waiting).take();
        });
        socket
    }

    /// An empty `session` addresses the browser itself.
    pub async fn call(&self, session: &str, method: &str, params: Value, limit: Duration) -> Result<Value> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (answer, answered) = oneshot::channel();
        let waiting = Waiting { session: session.to_owned(), answer };
        lock(&self.waiting).as_mut().ok_or(DriverError::BrowserGone)?.insert(id, waiting);
        self.write(id, session, method, params);
        match tokio::time::timeout(limit, answered).await {
            Ok(answer) => answer.unwrap_or(Err(DriverError::BrowserGone)),
            Err(_) => Err(DriverError::Hung),
        }
    }

    /// A call whose answer does not matter.
    pub fn send(&self, session: &str, method: &str, params: Value) {
        self.write(self.next_id.fetch_add(1, Ordering::Relaxed), session, method, params);
    }

    /// Ends the calls that a dead tab will never answer.
    pub fn abandon(&self, session: &str) {
        let mut waiting = lock(&self.waiting);
        let abandoned =
            waiting.iter_mut().flat_map(|calls| calls.extract_if(|_, call| call.session == session));
        abandoned.for_each(|(_, call)| drop(call.answer.send(Err(DriverError::Crashed))));
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.waiting).is_none()
    }

    fn write(&self, id: u64, session: &str, method: &str, params: Value) {
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        let _ = self.outgoing.send(message.to_string());
    }

    fn answer(&self, incoming: Incoming) {
        let Some(call) = lock(&self.waiting).as_mut().and_then(|calls| calls.remove(&incoming.id?)) else {
            return;
        };
        let _ = call
            .answer
            .send(incoming.error["message"].as_str().map(refusal).map_or(Ok(incoming.result), Err));
    }
}

fn refusal(message: &str) -> DriverError {
    const NAVIGATED: [&str; 5] =
        ["context was destroyed", "navigated or closed", "Cannot find", "was collected", "active page"];
    if NAVIGATED.iter().any(|sign| message.contains(sign)) {
        DriverError::Navigated
    } else if message.contains("crashed") {
        DriverError::Crashed
    } else {
        DriverError::Refused(message.to_owned())
    }
}

/// A page's strings may hold half a surrogate pair, which JSON can carry and Rust cannot.
fn parse(text: &str) -> Option<Incoming> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("valid pattern")
    });
    serde_json::from_str(text).ok().or_else(|| {
        let whole = |found: &Captures| if found.get(1).is_some() { "\u{fffd}" } else { &found[0] }.to_owned();
        serde_json::from_str(&ESCAPE.replace_all(text, whole)).ok()
    })
}
