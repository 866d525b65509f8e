//! A script as a Playwright test: one file, which needs nothing but `@playwright/test`.

mod expectations;
mod steps;

use serde::Serialize;

use crate::layers::accessibility::axe_rules;
use crate::record::script::{Expectation, Step};
use crate::record::{Finding, Script};

const HELPERS: &str = include_str!("helpers.mjs");
const USUAL_SITE: &str = "http://localhost:3000/";
const IMPORT: &str = "import { expect, test } from '@playwright/test';";

/// The error says what Playwright cannot do, and what to do instead.
pub fn of_script(title: &str, script: &Script, site: Option<&str>) -> Result<String, String> {
    Ok(test(IMPORT, title, site, &script.steps, &steps::body(&script.steps)?))
}

/// It needs `@axe-core/playwright` too.
pub fn of_axe_finding(finding: &Finding, site: Option<&str>) -> Result<String, String> {
    let route = &finding.evidence.route;
    if route.is_empty() || axe_rules().all(|rule| rule.id != finding.rule) {
        return Err(format!(
            "Finding {} has no script to export. Leave out --export, and its layer looks for it again.",
            finding.id
        ));
    }
    let mut body = steps::body(route)?;
    body.push(format!(
        "const {{ violations }} = await new AxeBuilder({{ page }}).withRules({}).analyze();",
        js(&finding.rule)
    ));
    body.push("expect(violations).toEqual([]);".to_owned());
    let imports = format!("import AxeBuilder from '@axe-core/playwright';\n{IMPORT}");
    Ok(test(&imports, &finding.failure, site, route, &body))
}

fn test(imports: &str, title: &str, site: Option<&str>, steps: &[Step], body: &[String]) -> String {
    let has = |is_it: fn(&Step) -> bool| steps.iter().any(is_it);
    let mut lines =
        vec![format!("const site = process.env.BASE_URL ?? baseURL ?? {};", js(site.unwrap_or(USUAL_SITE)))];
    lines.push(format!(
        "{}observe(page);",
        if body.iter().any(|line| line.contains("seen")) { "const seen = " } else { "" }
    ));
    if has(|step| matches!(step, Step::Expect(Expectation::Sound | Expectation::NoSound))) {
        lines.push("await listen(page);".to_owned());
    }
    if has(|step| matches!(step, Step::Advance(_))) {
        lines.push("await page.clock.install();".to_owned());
    }
    let body = String::from_iter(lines.iter().chain(body).map(|line| format!("  {line}\n")));
    let title = js(&format!("Regression: {title}"));
    format!(
        "{imports}\n\ntest.use({{ viewport: {{ width: 1280, height: 800 }} }});\n\n\
         test({title}, async ({{ page, baseURL }}) => {{\n{body}}});\n\n{}",
        helpers_of(&body)
    )
}

/// Those that the code calls, and those that they call, without their types.
fn helpers_of(code: &str) -> String {
    let named = |block: &'static str| {
        Some((block.split_once("export ")?.1.split('(').next()?.rsplit(' ').next()?, block))
    };
    let all = Vec::from_iter(HELPERS.split("\n\n").filter_map(named));
    let mut used = Vec::<&str>::new();
    while let Some((_, block)) = all.iter().find(|(name, block)| {
        !used.contains(block) && used.iter().chain([&code]).any(|caller| caller.contains(&format!("{name}(")))
    }) {
        used.push(block);
    }
    let types = crate::layers::syntax::pattern!(
        r"(?m)^ \* @.*\n|^ */\*\* @.*\*/\n|/\*\* @type \S+( \| null\})? \*/ |^export "
    );
    let blocks = all.iter().filter(|(_, block)| used.contains(block)).map(|(_, block)| block.trim_end());
    types.replace_all(&Vec::from_iter(blocks).join("\n\n"), "").replace("/**\n */\n", "")
}

/// JSON is JavaScript, so nothing that a page said can become code.
fn js(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn unsupported(what: impl std::fmt::Display) -> String {
    format!(
        "Playwright has nothing like the step \"{what}\". Keep the script under `journeys` in .thirdbutton.yml instead."
    )
}
