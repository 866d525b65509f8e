use super::sums::{is_close, is_count};
use crate::driver::observation::{
    Control, ControlKind, Moment, PageChange, ShownNumber, Snapshot, Trace, Transition,
};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Cause, Fault, Inquiry};
use crate::layers::syntax::pattern;
use crate::record::script::{Expectation, Step, Target};
use crate::record::{Layer, Severity};

const ABOUT: Rule = Rule {
    id: "stale-total",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A total does not follow its quantity",
    explanation: "A number that was the sum or product of amounts on screen stays as it was when a quantity \
        changes, or when a line is added or removed. So does a total after an option with a price is \
        chosen, or the value beside a slider. A total that some button does move, as Update or Add \
        to cart would, stays quiet.\n\n\
        Work the total out again wherever the quantity changes.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

/// One input, with the page before and after it.
struct Adjustment<'t> {
    control: &'t Control,
    element: Option<&'t crate::driver::Element>,
    now: &'t Transition,
    before: &'t Snapshot,
    after: &'t Snapshot,
}

fn check(moment: Moment) -> Vec<Fault> {
    let (began, now) = (moment.input_began().now(), moment.now());
    let is_whole =
        matches!(now.step, Step::Click(_) | Step::Select { .. } | Step::Submit(_) | Step::Press(_));
    let Some(control) =
        now.control.as_ref().filter(|_| matches!(now.step, Step::Submit(_))).or(began.control.as_ref())
    else {
        return Vec::new();
    };
    if !is_whole
        || control.kind == ControlKind::Link
        || now.before.address != now.after.address
        || now.was_hindered()
    {
        return Vec::new();
    }
    let input = Adjustment {
        control,
        element: began.element.as_ref(),
        now,
        before: &began.before,
        after: &now.after,
    };
    let found = [readout, requantified, repriced, listed, priced_option].iter().find_map(|find| find(&input));
    Vec::from_iter(found.and_then(|(total, does)| fault(&input, total, does)))
}

/// The number that should have moved, and the words for what did.
type Stale<'t> = Option<(&'t ShownNumber, &'static str)>;

impl<'t> Adjustment<'t> {
    fn has_moved(&self, reading: &ShownNumber) -> Option<bool> {
        self.before.counterpart(reading, self.after).map(|now| now.value != reading.value)
    }

    fn climb(&self, reading: &ShownNumber) -> usize {
        self.control.path.climb_to(&reading.path)
    }

    fn unmoved(&self) -> impl DoubleEndedIterator<Item = &'t ShownNumber> {
        self.before.amounts().filter(|amount| self.has_moved(amount) == Some(false))
    }

    /// An amount that was what a column came to, and has not followed it; or a grand total that has not followed that.
    fn total_of(&self, line: &ShownNumber, counts: Option<&ShownNumber>) -> Option<&'t ShownNumber> {
        let column: Vec<_> = self.before.column(line);
        let (then, now) =
            (self.before.sums(&column, counts), self.after.sums(&self.after.column(line), counts));
        let was_sum = |total: &&ShownNumber| {
            then.iter().zip(now).any(|(then, now)| is_close(*then, total.value) && !is_close(*then, now))
        };
        // One line's price may stand anywhere by chance, as in a catalogue.
        let is_apart = |total: &&ShownNumber| {
            column.iter().all(|line| line.path != total.path)
                && (column.len() > 1
                    || column.iter().all(|line| line.path < total.path)
                        && (total.row.is_none() || !total.label.is_empty() || total.id.is_some()))
        };
        let totals: Vec<_> = self.before.amounts().filter(is_apart).filter(was_sum).collect();
        let moved: Vec<_> = totals.iter().filter(|total| self.has_moved(total) == Some(true)).collect();
        match moved.is_empty() {
            true => totals.into_iter().rfind(|total| self.has_moved(total) == Some(false)),
            false => {
                // A fee that some later total takes in is no grand total.
                let is_last = |grand: &&ShownNumber| {
                    self.before
                        .amounts()
                        .all(|later| later.path <= grand.path || self.has_moved(later) != Some(true))
                };
                self.unmoved()
                    .filter(is_last)
                    .rfind(|grand| moved.iter().any(|part| self.before.follows_from(grand, part)))
            }
        }
    }
}

/// The one number beside a slider that showed its value.
fn readout<'t>(input: &Adjustment<'t>) -> Stale<'t> {
    let (least, most) = input.control.range?;
    let slider =
        input.before.numbers.iter().find(|own| {
            own.field && own.path.0.len() == input.control.path.0.len() && input.climb(own) == 0
        })?;
    let beside: Vec<_> = input
        .before
        .numbers
        .iter()
        .filter(|one| !one.field && one.value == slider.value && input.climb(one) <= 2)
        .collect();
    // The marks of a scale stand at its ends and its middle.
    let may_be_mark = [least, most, least.midpoint(most)].contains(&slider.value);
    let [shown] = beside[..] else { return None };
    let is_stale = input.has_moved(slider)?
        && !input.has_moved(shown)?
        && (shown.output || shown.id.is_some() || !may_be_mark);
    is_stale.then_some((shown, "moves, but the value beside it"))
}

fn requantified<'t>(input: &Adjustment<'t>) -> Stale<'t> {
    let counts = input
        .before
        .numbers
        .iter()
        .filter(|one| is_count(one) && input.climb(one) <= 2 && input.has_moved(one) == Some(true));
    let count = counts
        .min_by_key(|one| input.climb(one))
        .filter(|_| input.before.numbers.len() == input.after.numbers.len() && !waits_for_form(input))?;
    let mut prices: Vec<_> =
        input.before.amounts().filter(|amount| amount.row == count.row && input.climb(amount) <= 3).collect();
    prices.sort_by_key(|amount| input.climb(amount));
    let of_line = || {
        let is_product = |total: &&ShownNumber| {
            prices.iter().any(|price| {
                price.path < total.path
                    && price.value != 0.0
                    && is_close(price.value * count.value, total.value)
            })
        };
        let is_any_moved = prices.iter().any(|amount| input.has_moved(amount) == Some(true));
        prices
            .iter()
            .copied()
            .filter(|total| !is_any_moved && count.value > 0.0 && count.path < total.path)
            .find(is_product)
    };
    let total =
        prices.iter().take(2).find_map(|price| input.total_of(price, Some(count))).or_else(of_line)?;
    Some((total, "changes the quantity, but the total"))
}

/// A control in a line changed that line's amount.
fn repriced<'t>(input: &Adjustment<'t>) -> Stale<'t> {
    let mut lines = input
        .before
        .amounts()
        .filter(|line| line.row.is_some() && input.climb(line) <= 2 && input.has_moved(line) == Some(true));
    let line = lines
        .next()
        .filter(|_| input.control.in_row && input.before.numbers.len() == input.after.numbers.len())?;
    Some((input.total_of(line, None)?, "changes the quantity, but the total"))
}

/// A field that no code listens to is sent with its form.
fn waits_for_form(input: &Adjustment) -> bool {
    let element = input.element;
    let depth = element.and_then(|element| element.ancestors.iter().position(|around| around.tag == "form"));
    let is_in_form = |other: &Control| {
        other.role() == "button"
            && depth.is_some_and(|depth| input.control.path.climb_to(&other.path) <= depth + 1)
    };
    input.control.wiring == 0 && input.before.controls.iter().any(is_in_form)
}

/// A line with an amount was entered, or was taken away by its own control.
fn listed<'t>(input: &Adjustment<'t>) -> Stale<'t> {
    let growth = |line: &ShownNumber| {
        input.after.column(line).len().cast_signed() - input.before.column(line).len().cast_signed()
    };
    let entries = input.now.submission.iter().flat_map(|form| &form.entries);
    let typed: Vec<f64> = entries.clone().filter_map(|entry| entry.value.parse().ok()).collect();
    let own: Vec<_> = input.before.amounts().filter(|amount| input.climb(amount) <= 2).collect();
    if input.control.in_row
        && let Some(line) = own.iter().find(|line| line.row.is_some() && growth(line) == -1)
    {
        return Some((input.total_of(line, None)?, "takes an amount away, but the total"));
    }
    let is_entered = |line: &&ShownNumber| {
        typed
            .iter()
            .copied()
            .chain(own.iter().map(|price| price.value))
            .any(|value| is_close(value, line.value))
    };
    let line =
        input.after.amounts().filter(is_entered).find(|line| line.row.is_some() && growth(line) == 1)?;
    // The date that we give may lie outside the period that a total covers, and a zero may be any total.
    let is_first = input.before.column(line).is_empty();
    if entries.clone().any(|entry| entry.kind == "date")
        || (is_first && input.unmoved().count() < input.before.amounts().count())
    {
        return None;
    }
    Some((input.total_of(line, None)?, "adds an amount, but the total"))
}

/// An option with a price, after which nothing at all is drawn again.
fn priced_option<'t>(input: &Adjustment<'t>) -> Stale<'t> {
    let price = |text: &str| {
        pattern!(r"\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc}").find(text).map(|found| found.as_str().to_owned())
    };
    let control = input.control;
    let shown = input.after.controls.iter().find(|shown| shown.pressed_last)?;
    let changes_price = match (&control.option_text, &shown.option_text) {
        (Some(then), Some(now)) => price(now).is_some() && price(then) != price(now),
        _ => {
            let mut others = input
                .before
                .controls
                .iter()
                .filter(|other| other.role() == "radio" && other.name != control.name);
            price(&control.name).is_some() && others.all(|other| price(&other.name) != price(&control.name))
        }
    };
    let is_idle = control.kind == ControlKind::Choice
        && input.now.changed_at_most(&[PageChange::OwnValue])
        && !input.now.reaction.redrew;
    let is_written_by_code = |total: &&ShownNumber| {
        (total.id.is_some() || total.output) && control.path < total.path && input.climb(total) <= 5
    };
    let total = input
        .unmoved()
        .filter(|_| changes_price && is_idle && !waits_for_form(input))
        .filter(is_written_by_code)
        .min_by_key(|total| input.climb(total))?;
    Some((total, "changes the price, but the total"))
}

fn fault(input: &Adjustment, total: &ShownNumber, does: &str) -> Option<Fault> {
    let namesakes = input
        .before
        .numbers
        .iter()
        .filter(|other| other.label == total.label && other.path < total.path)
        .count();
    let is_readout = input.control.range.is_some();
    let target = match &total.id {
        Some(id) => Target::css(id),
        None if is_readout => Target::named(&total.text),
        None if total.label.is_empty() => return None,
        None => Target {
            nth: u32::try_from(namesakes).ok().filter(|nth| *nth > 0),
            ..Target::named(&total.label)
        },
    };
    let name = if is_readout { Some(total.text.clone()) } else { target.name.clone().or(target.css.clone()) };
    let seen = format!("{} {does} stays at {}", input.control.label(), total.value);
    Some(Fault {
        sentence: Some(seen.clone()),
        cause: Cause::InFile(name?),
        inquiry: Some(Inquiry::Total),
        ..Fault::new(Expectation::NumberChanges(target), seen)
    })
}

/// A total may wait for a button, such as Update or Add to cart: one that moves it while no count beside it moves.
fn sift(fault: Fault, moment: Moment, traces: &[Trace]) -> Option<Fault> {
    let Expectation::NumberChanges(target) = &fault.expectation else { return None };
    let control = moment.input_began().now().control.as_ref()?;
    let applies = |other: &Transition| {
        let Some(button) = other
            .control
            .as_ref()
            .filter(|button| button.identity() != control.identity() && button.role() == "button")
        else {
            return false;
        };
        let input = Adjustment {
            control: button,
            element: None,
            now: other,
            before: &other.before,
            after: &other.after,
        };
        let is_total = |one: &&ShownNumber| {
            if target.css.is_some() { one.id == target.css } else { Some(&one.label) == target.name.as_ref() }
        };
        let moves_total =
            other.before.numbers.iter().filter(is_total).any(|total| input.has_moved(total) == Some(true));
        let moves_count = other.before.numbers.iter().any(|one| {
            is_count(one) && !one.shared && input.climb(one) <= 2 && input.has_moved(one) != Some(false)
        });
        let is_beside = other
            .before
            .controls
            .iter()
            .any(|one| one.identity() == control.identity() && one.path.climb_to(&button.path) <= 3);
        moves_total
            && !moves_count
            && other.before.amounts().all(|amount| input.has_moved(amount).is_some())
            && (is_beside || other.after.numbers.len() == other.before.numbers.len())
    };
    // Where the line itself follows at once, nothing waits.
    let (before, now) = (&moment.input_began().now().before, moment.now());
    let input = Adjustment { control, element: None, now, before, after: &now.after };
    let has_followed = before.amounts().count() != now.after.amounts().count()
        || before.amounts().any(|line| input.climb(line) <= 2 && input.has_moved(line) == Some(true));
    (has_followed || !traces.iter().flat_map(|trace| &trace.transitions).any(applies)).then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    /// One line of a cart, a subtotal, a fee of 5 and a total.
    fn cart(count: f64, subtotal: f64, total: f64) -> Snapshot {
        let reading = |(at, (label, value)): (usize, (&str, f64))| ShownNumber {
            value,
            money: label != "count",
            label: label.to_owned(),
            shape: label.to_owned(),
            row: (at < 2).then_some(1),
            path: TreePath(vec![0, at.max(1) as u32, 10 + at as u32]),
            ..ShownNumber::default()
        };
        let numbers = [("price", 20.0), ("count", count), ("Vorp", subtotal), ("fee", 5.0), ("Ulka", total)];
        Snapshot { numbers: numbers.into_iter().enumerate().map(reading).collect(), ..showing(&[]) }
    }

    fn raising(after: Snapshot) -> Vec<String> {
        let more = click(Control { path: TreePath(vec![0, 1, 9]), ..button("+") }, redrawn());
        seen(&RULE, vec![Transition { before: cart(2.0, 40.0, 45.0).into(), after: after.into(), ..more }])
    }

    #[test]
    fn a_number_that_was_a_sum_must_follow_its_parts() {
        assert_eq!(
            raising(cart(3.0, 40.0, 45.0)),
            ["the \"+\" button changes the quantity, but the total stays at 40"]
        );
        assert_eq!(
            raising(cart(3.0, 60.0, 45.0)),
            ["the \"+\" button changes the quantity, but the total stays at 45"]
        );
        assert_eq!(raising(cart(3.0, 60.0, 65.0)), NOTHING);
    }

    #[test]
    fn a_fee_that_equals_a_difference_by_chance_is_no_total() {
        let with_free_delivery = |count: f64| {
            let mut page = cart(count, 20.0 * count, 0.0);
            (page.numbers[3].value, page.numbers[4].value) = (30.0, 10.0);
            page.numbers.push(ShownNumber {
                value: 20.0 * count + 10.0,
                label: "Zim".to_owned(),
                path: TreePath(vec![0, 5, 15]),
                ..page.numbers[4].clone()
            });
            page
        };
        let more = click(Control { path: TreePath(vec![0, 1, 9]), ..button("+") }, redrawn());
        let (before, after) = (with_free_delivery(2.0).into(), with_free_delivery(3.0).into());
        assert_eq!(seen(&RULE, vec![Transition { before, after, ..more }]), NOTHING);
    }
}
