//! `thirdbutton explain`: what a rule means.

use anstyle::Style;
use anyhow::Result;

use super::console;
use crate::config::UsageError;
use crate::record::Layer;
use crate::report::rules;

const BOLD: Style = Style::new().bold();

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// The rule, as a finding names it [default: list them all]
    rule: Option<String>,
}

pub fn run(args: &ExplainArgs) -> Result<u8> {
    let Some(name) = &args.rule else {
        let all = rules::all();
        for layer in Layer::ALL {
            let of_layer = all.iter().filter(|rule| rule.layer == layer);
            let rows = of_layer
                .map(|rule| format!("  {:36} {:8} {}\n", rule.id, rules::severity(rule), rule.summary));
            console::say(&format!("{BOLD}{layer}{BOLD:#}\n{}", rows.collect::<String>()));
        }
        return Ok(0);
    };
    let rule = &rules::find(name).map_err(|problem| UsageError(format!("You asked for {problem}")))?;
    let (id, layer, severity) = (rule.id, rule.layer, rules::severity(rule));
    console::say(&format!(
        "{BOLD}{id}{BOLD:#} ({layer}, {severity})\n{}\n\n{}",
        rule.summary,
        rules::described(rule)
    ));
    Ok(0)
}
