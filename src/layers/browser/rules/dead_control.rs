use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "dead-control",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A control or form does nothing when it is pressed",
    explanation: "After a real click, nothing changes: not the page, a field, the focus, the scroll position, \
        a canvas, the address, a request, storage, the clipboard or sound. A control with a handler \
        is tried again after its neighbours, in case it was already in its target state. A sort order or \
        a filter must do more than take its new value. Disabled controls, the open tab, a logo and a menu that opens on hover stay quiet. It is undecided if \
        a script that could own it did not load, or if its handler waits for a state that was not \
        reached.\n\n\
        Connect the control to what it should do, or remove it.",
};
