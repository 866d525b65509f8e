use crate::layers::Rule;
use crate::record::{Finding, Layer, Severity};
use crate::site::BuildFailure;

pub const RULE: Rule = Rule {
    id: "failed-build",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "The project does not install, build or start.",
    explanation: "There is no site to check, so the site layers are incomplete. The evidence holds the \
        telling lines of the log. If the detected commands are wrong for this project, set `build` and \
        `serve`; if the build needs variables, pass them in `build-env`.",
};

pub fn finding(failure: &BuildFailure) -> Finding {
    let finding = RULE.finding(&failure.command, failure.location.clone(), &failure.summary);
    failure.telling_lines.iter().fold(finding, Finding::observed)
}
