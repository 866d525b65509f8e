use crate::layers::{Outcome, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::backend::{FailedStatement, SchemaReport};

pub const RULE: Rule = Rule {
    id: "failed-migration",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A migration that the change adds does not apply.",
    explanation: "It is applied after the older ones, to a throw-away Supabase whose tables each hold a row. It is \
        `undecided` if the older ones do not make the whole schema. One that only needs an extension which the \
        stand-in lacks stays quiet.\n\nCorrect the statement. Give a new required column a default.",
};

pub fn check(schema: &SchemaReport) -> Outcome {
    Outcome { findings: schema.faults.iter().map(finding).collect(), ..Outcome::default() }
}

fn finding(fault: &FailedStatement) -> Finding {
    let failure = format!("The migration does not apply: {}.", fault.message);
    let mut finding = RULE.finding(&fault.at.file, fault.at.clone(), failure);
    finding.is_known_new = true;
    match fault.is_sure {
        true => finding,
        false => {
            finding.undecided("The real project's schema or rows may differ from those that it was tried on.")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Location;

    #[test]
    fn blocks_only_where_the_real_project_would_fail_too() {
        let blocks = |is_sure| {
            let (at, message) = (Location::line("2_add.sql", 3), "no such column".to_owned());
            finding(&FailedStatement { at, message, is_sure }).blocks()
        };
        assert_eq!((blocks(true), blocks(false)), (true, false));
    }
}
