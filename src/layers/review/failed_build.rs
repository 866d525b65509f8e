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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Location;

    fn failed(command: &str, line: u32) -> Finding {
        finding(&BuildFailure {
            command: command.to_owned(),
            location: Location::line("src/main.js", line),
            summary: "The build fails.".to_owned(),
            telling_lines: vec!["SyntaxError".to_owned()],
        })
    }

    #[test]
    fn blocks_at_the_line_that_the_log_names() {
        let finding = failed("npm run build", 3);
        assert!(finding.blocks());
        assert_eq!(finding.location().to_string(), "src/main.js:3");
    }

    #[test]
    fn the_same_command_failing_on_another_line_is_no_new_finding() {
        assert_eq!(failed("npm run build", 3).id, failed("npm run build", 9).id);
        assert_ne!(failed("npm run build", 3).id, failed("npm ci", 3).id);
    }
}
