//! Workers, whose sockets are guarded as they start.

use serde_json::{Value, json};

use super::policy::{InputPhase, RequestPolicy, SOCKET_GUARD};
use super::probe::{BINDING, GLOBAL};
use super::socket::Socket;

/// The parameters of `Target.setAutoAttach` for the workers of a page or of a worker.
pub(super) fn own() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "worker" }] })
}

/// Those that pages share are attached to as they appear. To do that automatically would pause every pop-up.
pub(super) fn is_shared(target: &Value) -> bool {
    target["type"] == "shared_worker" || target["type"] == "service_worker"
}

/// Guards a worker that has just been attached to, and lets it run.
pub(super) fn admit(socket: &Socket, session: &str, policy: &RequestPolicy, phase: InputPhase) {
    let given = format!("{}, {}, self.{BINDING}", json!(policy.writable), json!(phase));
    let guard = format!("self.{GLOBAL} = (() => {{ {SOCKET_GUARD}\n return guardWorker({given}); }})()");
    for (method, params) in [
        ("Network.enable", json!({})),
        ("Runtime.enable", json!({})),
        ("Runtime.addBinding", json!({ "name": BINDING })),
        ("Runtime.evaluate", json!({ "expression": guard })),
        ("Target.setAutoAttach", own()),
        ("Runtime.runIfWaitingForDebugger", json!({})),
    ] {
        socket.send(session, method, params);
    }
}

/// Tells a worker that an input begins.
pub(super) fn tell(socket: &Socket, session: &str, phase: InputPhase) {
    socket.send(session, "Runtime.evaluate", json!({ "expression": format!("{GLOBAL}({})", json!(phase)) }));
}
