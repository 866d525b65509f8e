//! The statement that checks an expectation.

use super::steps::element;
use super::{js, unsupported};
use crate::record::script::{Expectation, Step, Target};

const BODY: &str = "page.locator('body')";
/// As scripts read text: what shows, in any letter case.
const AS_SHOWN: &str = "{ ignoreCase: true, useInnerText: true }";

/// What an expectation of change compares.
pub(super) struct Reading {
    pub code: String,
    /// Whether it is about the last input alone.
    pub is_of_input: bool,
}

pub(super) fn reading(expectation: &Expectation) -> Option<Reading> {
    use Expectation::*;
    let code = match expectation {
        NumberChanges(target) | NumberRises(target) | NumberFalls(target) => {
            format!("await numberIn{}", element(target))
        }
        Same(target) => format!("await contentOf{}", element(target)),
        SomethingHappens | PictureChanges => "await stateOf(page, seen)".to_owned(),
        Storage(_) => "await stored(page)".to_owned(),
        Sound | NoSound => "await heard(page)".to_owned(),
        _ => return None,
    };
    Some(Reading { code, is_of_input: *expectation == SomethingHappens })
}

/// `before` names the variable that holds its reading.
pub(super) fn statement(expectation: &Expectation, before: &str) -> Result<String, String> {
    use Expectation::*;
    let that = |subject: &str, matcher: &str| format!("await expect({subject}).{matcher};");
    let of = |target: &Target, matcher: &str| format!("await expect{}.{matcher};", element(target));
    let poll = |value: &str, matcher: &str| format!("await expect.poll(async () => {value}).{matcher};");
    let again = |matcher: &str| {
        poll(&reading(expectation).map(|it| it.code).unwrap_or_default(), &format!("{matcher}({before})"))
    };
    let all = |target: &Target| format!("(await matches(page, {}))", js(target));
    let shows = |text: &str| format!("toContainText({}, {AS_SHOWN})", js(text));
    let holds = |text: &str| format!("toContain({})", js(&text.to_lowercase()));
    Ok(match expectation {
        Text(text) => that(BODY, &shows(text)),
        NoText(text) => that(BODY, &format!("not.{}", shows(text))),
        TextIn { of: target, contains } => poll(
            &format!("(await contentOf{}).toLowerCase()", element(target)),
            &holds(js(contains).trim_matches('"')),
        ),
        Visible(target) => of(target, "toBeVisible()"),
        Hidden(target) => poll(&format!("{}.first().isVisible()", all(target)), "toBe(false)"),
        Readable(target) => {
            let is_opaque =
                "evaluate((own) => (own.scrollIntoView(), own.checkVisibility({ opacityProperty: true })))";
            poll(&format!("{}.{is_opaque}", element(target)), "toBe(true)")
        }
        Count { of, is: Some(is), .. } => poll(&format!("{}.count()", all(of)), &format!("toBe({is})")),
        Count { of, at_least, .. } => poll(
            &format!("{}.count()", all(of)),
            &format!("toBeGreaterThanOrEqual({})", at_least.unwrap_or(1)),
        ),
        Value { of, is } => {
            let values = "evaluate((field) => [field.value, field.selectedOptions?.[0]?.text.trim(), field.innerText])";
            poll(&format!("{}.{values}", element(of)), &format!("toContain({})", js(is)))
        }
        Offers { of: target, option } => {
            of(target, &format!("toContainText({}, {{ ignoreCase: true }})", js(option)))
        }
        Checked(target) | Unchecked(target) => {
            let on = "':checked, [aria-checked=true], [aria-pressed=true], [aria-selected=true], [aria-expanded=true]'";
            let is_on = matches!(expectation, Checked(_));
            poll(
                &format!("{}.evaluate((own) => own.matches({on}))", element(target)),
                &format!("toBe({is_on})"),
            )
        }
        Enabled(target) => of(target, "toBeEnabled()"),
        Disabled(target) => of(target, "toBeDisabled()"),
        Every { of: target, contains } => {
            let others = that(
                &format!("{}.filter({{ hasNotText: {} }})", all(target), js(contains)),
                "toHaveCount(0)",
            );
            format!("{} {others}", of(target, "toBeVisible()"))
        }
        Order(texts) => {
            let escaped =
                texts.iter().map(|text| regex::escape(&crate::text::one_line(text)).replace(' ', r"\s+"));
            that(
                BODY,
                &format!(
                    "toContainText(new RegExp({}, 's'), {AS_SHOWN})",
                    js(&Vec::from_iter(escaped).join(".*"))
                ),
            )
        }
        Number { of, is } => poll(&format!("numberIn{}", element(of)), &format!("toBeCloseTo({is})")),
        Same(_) => again("toBe"),
        NumberChanges(_) | SomethingHappens | PictureChanges => again("not.toBe"),
        NumberRises(_) => again("toBeGreaterThan"),
        NumberFalls(_) => again("toBeLessThan"),
        Storage(part) => {
            format!("{} {}", again("not.toBe"), poll("(await stored(page)).toLowerCase()", &holds(part)))
        }
        Address(part) => poll("decodeURIComponent(page.url()).toLowerCase()", &holds(part)),
        Request(part) => poll("seen.requests.join(' ').toLowerCase() || null", &holds(part)),
        PageLoads => format!(
            "expect(seen.status).toBeLessThan(400); expect(seen.errors).toEqual([]); {}",
            that(BODY, "not.toBeEmpty()")
        ),
        FormDelivers => format!(
            "for (const value of typed) {}",
            poll("delivered(page, seen)", "toContain(value.toLowerCase())")
        ),
        Scrolls => format!(
            "await page.mouse.wheel(0, 400); {}",
            poll("page.evaluate(() => scrollY)", "toBeGreaterThan(0)")
        ),
        Sound => poll("heard(page)", "toBe(true)"),
        NoSound => "expect(await heard(page)).toBe(false);".to_owned(),
        Uncovered(target) => format!("await {}.click({{ trial: true, timeout: 5000 }});", element(target)),
        NoError => "expect(seen.errors).toEqual([]);".to_owned(),
        NoBrokenValue => that(
            BODY,
            r"not.toContainText(/\bNaN\b|\bundefined\b|\[object Object\]/, { useInnerText: true })",
        ),
        ScoreChanges | InputMatters | PurchaseHelps(_) | Output(_) | DoesAsLabelled => {
            return Err(unsupported(Step::Expect(expectation.clone())));
        }
    })
}
