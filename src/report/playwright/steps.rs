//! The statements that take a script's steps.

use super::expectations::{self, Reading};
use super::{js, unsupported};
use crate::record::script::{Step, Target};

const MOST_REPEATS: u32 = 50;

pub(super) fn element(target: &Target) -> String {
    format!("(await find(page, {}))", js(target))
}

pub(super) fn body(steps: &[Step]) -> Result<Vec<String>, String> {
    let opens = matches!(steps.iter().find(|step| !matches!(step, Step::Resize { .. })), Some(Step::Go(_)));
    let steps = [&[Step::Go(String::new())][..usize::from(!opens)], steps].concat();
    let mut lines = Vec::new();
    if steps.contains(&Step::Expect(crate::record::script::Expectation::FormDelivers)) {
        lines.push("const typed = [];".to_owned());
    }
    let keeps_typed = !lines.is_empty();
    for (index, step) in steps.iter().enumerate() {
        let follows_expectation = index > 0 && matches!(steps[index - 1], Step::Expect(_));
        if *step == Step::Watch || (follows_expectation && !matches!(step, Step::Expect(_))) {
            lines.push("forget(seen);".to_owned());
        }
        for (later, reading) in readings_before(&steps, index) {
            if let (true, Some(target)) = (reading.is_of_input, step.target()) {
                lines.push(format!("await {}.hover();", element(target)));
                lines.push("await settle(page);".to_owned());
            }
            lines.push(format!("const before{later} = {};", reading.code));
        }
        match step {
            Step::Expect(expectation) => {
                lines.push(expectations::statement(expectation, &format!("before{index}"))?)
            }
            Step::Watch => {}
            _ => {
                lines.extend(statements(step, keeps_typed)?);
                lines.extend(
                    (!matches!(step, Step::Type { .. })
                        || index + 1 == steps.len()
                        || !matches!(steps[index + 1], Step::Type { .. }))
                    .then(|| "await settle(page);".to_owned()),
                );
            }
        }
    }
    Ok(lines)
}

/// What later expectations of change must read just before this step, each with the expectation's index.
fn readings_before(steps: &[Step], index: usize) -> Vec<(usize, Reading)> {
    let is_input =
        |step: &Step| !matches!(step, Step::Expect(_) | Step::Watch | Step::Wait(_) | Step::Advance(_));
    let reading = |(at, step): (usize, &Step)| {
        let Step::Expect(expectation) = step else { return None };
        let reading = expectations::reading(expectation)?;
        let group = steps[..at].iter().rposition(|step| !matches!(step, Step::Expect(_)))?;
        let start = steps[..=group]
            .iter()
            .rposition(|step| matches!(step, Step::Expect(_) | Step::Watch | Step::Go(_)))?;
        // With no `watch`, the element may show only just before the last input.
        let last_input = steps[..at].iter().rposition(is_input).filter(|last| *last > start);
        let is_late = reading.is_of_input || matches!(steps[start], Step::Go(_));
        (last_input.filter(|_| is_late).unwrap_or(start + 1) == index).then_some((at, reading))
    };
    steps.iter().enumerate().skip(index).filter_map(reading).collect()
}

fn statements(step: &Step, keeps_typed: bool) -> Result<Vec<String>, String> {
    let call = |target: &Target, method: &str| format!("await {}.{method};", element(target));
    let statement = match step {
        Step::Go(path) => {
            format!("await page.goto(new URL({}, site).href);", js(path.trim_start_matches('/')))
        }
        Step::Reload => "await page.reload();".to_owned(),
        Step::Revisit(visitor) => format!("await revisit(page, {});", js(visitor)),
        Step::Back => "await page.goBack();".to_owned(),
        Step::Click(target) => call(target, "click()"),
        Step::DoubleClick(target) => call(target, "dblclick()"),
        Step::Hover(target) => call(target, "hover()"),
        Step::Scroll(target) => call(target, "scrollIntoViewIfNeeded()"),
        Step::Type { into, env: Some(name), .. } => call(into, &format!("fill(process.env[{}])", js(name))),
        Step::Type { into, text, .. } => {
            let kept = keeps_typed.then(|| format!("typed.push({});", js(text)));
            return Ok([call(into, &format!("fill({})", js(text)))].into_iter().chain(kept).collect());
        }
        Step::Select { from, option } => format!("await choose(page, {}, {});", element(from), js(option)),
        Step::Fill(target) => {
            let filling = format!("await fillIn(await formOf{})", element(target));
            if keeps_typed { format!("typed.push(...({filling}));") } else { format!("{filling};") }
        }
        Step::Submit(target) => format!("await submit{};", element(target)),
        Step::Press(key) => format!("await page.keyboard.press({});", js(key)),
        Step::Hold { key, ms } => format!("await page.keyboard.press({}, {{ delay: {ms} }});", js(key)),
        Step::Drag { from, to: Some(to), .. } => call(from, &format!("dragTo{}", element(to))),
        Step::Drag { from, dx, dy, .. } => format!("await dragBy(page, {}, {dx}, {dy});", element(from)),
        Step::Resize { width, height } => {
            format!("await page.setViewportSize({{ width: {width}, height: {height} }});")
        }
        Step::Wait(ms) => format!("await page.waitForTimeout({ms});"),
        Step::Advance(ms) => format!("await page.clock.runFor({ms});"),
        Step::Repeat { click, until, at_most } if expectations::reading(until).is_none() => {
            let check = expectations::statement(until, "")?;
            return Ok(vec![
                format!("for (let clicks = 0; clicks < {}; clicks++) {{", at_most.unwrap_or(MOST_REPEATS)),
                format!("  const check = async (expect) => {{ {check} }};"),
                "  if (await check(expect.configure({ timeout: 300 })).then(() => true, () => false)) break;"
                    .to_owned(),
                format!("  {}", call(click, "click({ timeout: 5000 })")),
                "}".to_owned(),
                check,
            ]);
        }
        Step::Play(_) | Step::Repeat { .. } | Step::Watch | Step::Expect(_) => return Err(unsupported(step)),
    };
    Ok(vec![statement])
}
