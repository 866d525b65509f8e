//! The ways in which a control is used.

use crate::driver::observation::{Control, ControlKind};
use crate::record::script::{Step, Target};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    /// As it is meant to be.
    Plain,
    EmptySubmit,
    DoubleClick,
    ThenEscape,
    ThenClickAway,
    /// Then the page of the site that it opened in a window of its own.
    ThenOpen(String),
}

impl Usage {
    pub fn steps(&self, control: &Control) -> Vec<Step> {
        let target = control.target.clone();
        let own = match (self, control.kind, control.value.clone()) {
            (Self::EmptySubmit, ..) => vec![Step::Submit(target)],
            (Self::DoubleClick, ..) => vec![Step::DoubleClick(target)],
            (_, ControlKind::Form, _) => vec![Step::Fill(target.clone()), Step::Submit(target)],
            (_, ControlKind::Listener, _) if control.double_clicks => vec![Step::DoubleClick(target)],
            (_, _, Some(option)) if control.option_text.is_some() => {
                vec![Step::Select { from: target, option }]
            }
            (_, _, Some(text)) => {
                vec![Step::Type { into: target, text, env: None }, Step::Press("Tab".to_owned())]
            }
            (_, _, None) => vec![Step::Click(target)],
        };
        let then = match self {
            Self::ThenEscape => Some(Step::Press("Escape".to_owned())),
            Self::ThenClickAway => Some(Step::Click(Target::css("body"))),
            Self::ThenOpen(path) => Some(Step::Go(path.clone())),
            _ => None,
        };
        control.hover.clone().map(Step::Hover).into_iter().chain(own).chain(then).collect()
    }
}
