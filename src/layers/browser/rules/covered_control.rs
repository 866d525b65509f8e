use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "covered-control",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Something lies over a control and takes its clicks",
    explanation: "No point of the control can be clicked, at desktop or at phone width, because an empty or \
        invisible element or a fixed bar lies over it. A dialog, a consent banner and a splash \
        screen that goes away stay quiet.\n\n\
        Give the covering element `pointer-events: none`, or hide it properly.",
};
