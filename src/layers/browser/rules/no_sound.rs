use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "no-sound",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A game or a control that should make sound is silent",
    explanation: "Sound is measured as signal at the output, under the autoplay policy of a real visitor, \
        after any sound switch was pressed. It is expected only where the loaded code would play \
        some. The finding says why there is none, and traces a condition that stops the audio code \
        to where its value is set. If play merely never came to a sound, it is undecided.\n\n\
        Follow the trace to the flag, gain, context or file.",
};
