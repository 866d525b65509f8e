//! Which numbers on a page add up to which.

use crate::driver::observation::{ShownNumber, Snapshot};

pub fn is_close(a: f64, b: f64) -> bool {
    (a.abs() - b.abs()).abs() < 0.006
}

pub fn is_count(reading: &ShownNumber) -> bool {
    !reading.money
        && !reading.in_control
        && reading.value.fract() == 0.0
        && (0.0..1000.0).contains(&reading.value)
}

impl Snapshot {
    pub(super) fn amounts(&self) -> impl DoubleEndedIterator<Item = &ShownNumber> + Clone {
        self.numbers.iter().filter(|reading| reading.money && !reading.in_control)
    }

    /// The same number in another state, by its place among those of its kind, counted from the end.
    pub(super) fn counterpart<'s>(&self, reading: &ShownNumber, other: &'s Self) -> Option<&'s ShownNumber> {
        let is_alike = |one: &&ShownNumber| {
            (&one.shape, &one.label, &one.id) == (&reading.shape, &reading.label, &reading.id)
        };
        let place = self.numbers.iter().rev().filter(is_alike).position(|one| one.path == reading.path)?;
        other.numbers.iter().rev().filter(is_alike).nth(place)
    }

    /// Its like in each other line of the list, and itself.
    pub(super) fn column(&self, of: &ShownNumber) -> Vec<&ShownNumber> {
        let is_in_line = |one: &&ShownNumber| {
            one.shape == of.shape
                && one.id.is_none() == of.id.is_none()
                && one.row.is_some() == of.row.is_some()
        };
        let mut column: Vec<_> = self
            .amounts()
            .filter(is_in_line)
            .filter(|one| of.row.is_some() || one.path.0.len() == of.path.0.len())
            .collect();
        column.dedup_by(|next, first| next.row.is_some() && next.row == first.row);
        column
    }

    /// What a column comes to: as it stands, and with each line times the count beside it.
    pub(super) fn sums(&self, column: &[&ShownNumber], counts: Option<&ShownNumber>) -> [f64; 2] {
        let count_beside = |amount: &ShownNumber| {
            let alike = self
                .numbers
                .iter()
                .filter(|one| is_count(one) && counts.is_none_or(|like| like.shape == one.shape));
            let beside = alike.filter(|one| one.row == amount.row && amount.path.climb_to(&one.path) <= 3);
            beside.min_by_key(|one| amount.path.climb_to(&one.path)).map_or(1.0, |one| one.value)
        };
        [
            column.iter().map(|amount| amount.value).sum(),
            column.iter().map(|amount| amount.value * count_beside(amount)).sum(),
        ]
    }

    /// Whether a total is an earlier amount, give or take the few that stand between them.
    pub(super) fn follows_from(&self, total: &ShownNumber, part: &ShownNumber) -> bool {
        let between: Vec<_> =
            self.amounts().filter(|one| part.path < one.path && one.path < total.path).collect();
        let is_near = part.path < total.path
            && total.path.climb_to(&part.path) <= 3
            && (1..=3).contains(&between.len());
        // A row of some other list, such as past orders, may match by chance.
        let is_near = is_near && (total.row.is_none() || total.shape == part.shape || total.id.is_some());
        let add = |sums: Vec<f64>, one: &&ShownNumber| {
            sums.iter().flat_map(|sum| [sum + one.value, sum - one.value]).collect()
        };
        is_near
            && part.value != 0.0
            && total.value != 0.0
            && between.iter().fold(vec![part.value], add).into_iter().any(|sum| is_close(sum, total.value))
    }
}
