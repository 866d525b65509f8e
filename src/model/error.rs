/// Why a model gave no usable answer. Each message names the remedy and can stand as a layer's reason.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("The model's budget of {limit} tokens ran out; raise `{setting}`.")]
    Budget { limit: u64, setting: &'static str },
    #[error("{0}")]
    Deadline(String),
    /// The server cannot be reached, or turns us away.
    #[error("{0}")]
    Unavailable(String),
    #[error(
        "The request is too long for the model; lower `model-options.piece-tokens` or use a larger context."
    )]
    TooLong,
    #[error("The model declined to answer; run again, or choose another model.")]
    Refused,
    #[error("The model's answer was cut off; raise `model-options.max-output-tokens`.")]
    CutOff,
    #[error("The model twice gave a malformed answer ({0}); choose a model that supports structured output.")]
    Malformed(String),
}

impl ModelError {
    /// Whether another conversation would fail in the same way.
    pub fn is_lasting(&self) -> bool {
        matches!(self, Self::Budget { .. } | Self::Deadline(_) | Self::Unavailable(_))
    }
}
