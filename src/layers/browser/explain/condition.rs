//! The condition that kept code from running, and where its value comes from.

use super::Lead;
use super::ran::Ran;
use crate::layers::syntax::{Kind, Node, pattern};

const MOST_CALLERS: usize = 6;

/// Why some code never ran.
pub(super) enum Obstacle<'r> {
    Condition(Node<'r>),
    /// Nothing calls this function.
    NoCaller(Node<'r>),
    /// It waits for an event that never came.
    Unknown,
}

/// The value that a condition tests, and the places that give it one.
pub(super) struct Flag<'r> {
    pub name: Node<'r>,
    /// Each assignment, with the value that it gives.
    pub writes: Vec<(Node<'r>, Node<'r>)>,
}

impl Ran {
    /// The condition that stopped `code`, whose function did run.
    pub fn stopper<'r>(&'r self, code: Node<'r>) -> Option<Node<'r>> {
        let unrun = std::iter::once(code)
            .chain(code.ancestors())
            .take_while(|node| !node.is(Kind::Function) && self.times(*node) == 0)
            .last()?;
        let parent = unrun.parent()?;
        let branch = match parent.kind() {
            Kind::If | Kind::Conditional | Kind::Loop => parent.condition(),
            Kind::Binary => parent.left(),
            _ if parent.grammar().starts_with("switch") => parent
                .ancestors()
                .find_map(|around| around.field("value").filter(|_| around.grammar() == "switch_statement")),
            _ => None,
        };
        // Otherwise a way out was taken before it.
        let exit = || {
            parent
                .descendants()
                .filter(|node| {
                    matches!(node.kind(), Kind::Return | Kind::Throw)
                        && node.precedes(unrun)
                        && node.function() == unrun.function()
                        && self.times(*node) > 0
                })
                .last()
        };
        branch.or_else(|| {
            exit().map(|exit| {
                exit.ancestors()
                    .find(|around| around.is(Kind::If) && parent.contains(*around))
                    .and_then(Node::condition)
                    .unwrap_or(exit)
            })
        })
    }

    /// Follows callers up from code that never ran to what stood in the way, leaving a lead at each call.
    pub fn obstacle<'r>(&'r self, code: Node<'r>, leads: &mut Vec<Lead>, depth: usize) -> Obstacle<'r> {
        let function = match code.function() {
            Some(function) if self.times(function) == 0 => function,
            _ => return self.stopper(code).map_or(Obstacle::Unknown, Obstacle::Condition),
        };
        // A callback runs only if the code that hands it over did.
        let Some(name) = function.naming() else {
            return if self.times(function.parent().unwrap_or(function)) == 0 {
                self.obstacle(function, leads, depth)
            } else {
                Obstacle::Unknown
            };
        };
        let is_use = |other: &Node| {
            !other.ancestors().any(|around| around.is(Kind::Import) || around.grammar() == "export_clause")
                && !function.contains(*other)
                && other.write().is_none()
        };
        let uses: Vec<_> = self.namesakes(name).into_iter().filter(is_use).collect();
        let by_string = || self.all(Kind::String).any(|text| text.literal() == Some(name.name()));
        let is_handler = name.is(Kind::Member) && pattern!(r"^on[a-z]+$").is_match(name.name());
        if uses.is_empty() && name.name() != "constructor" && !is_handler && !by_string() {
            return Obstacle::NoCaller(function);
        }
        let mut best = (Obstacle::Unknown, Vec::new());
        for caller in
            uses.into_iter().filter(|caller| depth < MOST_CALLERS && self.times(*caller) == 0).take(8)
        {
            let mut onward = vec![self.lead(caller, format!("This call of `{}` never ran.", name.name()))];
            let found = self.obstacle(caller, &mut onward, depth + 1);
            if self.weight(&found) > self.weight(&best.0) {
                best = (found, onward);
            }
        }
        leads.extend(best.1);
        best.0
    }

    /// One caller that is merely waiting outweighs any number that nothing calls, and a stuck flag outweighs that.
    pub fn weight(&self, obstacle: &Obstacle) -> u8 {
        match obstacle {
            Obstacle::Unknown => 0,
            Obstacle::NoCaller(_) => 1,
            Obstacle::Condition(condition) => 2 + u8::from(self.is_stuck(*condition)),
        }
    }

    /// The plain values that a condition tests, through `!`, `&&`, `||` and functions that only return one.
    pub fn flags<'r>(&'r self, condition: Node<'r>, depth: usize) -> Vec<Flag<'r>> {
        let operands = || condition.children().flat_map(|operand| self.flags(operand, depth)).collect();
        match (condition.kind(), condition.operator()) {
            (Kind::Unary, "!") | (Kind::Binary, "&&" | "||" | "??") => operands(),
            (Kind::Binary, _) if condition.is_equality() && condition.children().any(is_truth) => operands(),
            (Kind::Call, _) if depth < 3 => {
                let results = self
                    .callees(condition)
                    .into_iter()
                    .filter(|function| self.ever_ran(*function))
                    .flat_map(Node::results);
                results.flat_map(|result| self.flags(result, depth + 1)).collect()
            }
            (Kind::Name | Kind::Member, _) => {
                let writes: Vec<_> = self.namesakes(condition).into_iter().filter_map(written).collect();
                // A copy of another flag leads on to that one.
                let source = writes
                    .iter()
                    .rfind(|(write, value)| self.ever_ran(*write) && !is_truth(*value) && depth < 3);
                let onward = source.map(|(_, value)| self.flags(*value, depth + 1)).unwrap_or_default();
                let onward =
                    onward.into_iter().filter(|flag| flag.writes.iter().any(|(_, value)| is_truth(*value)));
                [Flag { name: condition, writes }].into_iter().chain(onward).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Of `a || b` and `a && b`, the last part that was ever looked at.
    pub fn decider<'r>(&self, condition: Node<'r>) -> Node<'r> {
        match (condition.operator(), condition.left(), condition.right()) {
            ("||" | "&&", Some(left), Some(right)) => {
                self.decider(if self.times(right) > 0 { right } else { left })
            }
            _ => condition,
        }
    }

    /// Whether no state of the page could change the condition.
    pub fn is_stuck(&self, condition: Node) -> bool {
        let flags = self.flags(condition, 0);
        let single = condition.descendants().all(|node| !node.is(Kind::Binary));
        condition.is(Kind::Return)
            || is_truth(condition)
            || (single && flags.last().is_some_and(Flag::never_changes))
    }

    /// The condition, and the assignments that gave it its value, the latest last.
    pub fn explain_condition(&self, condition: Node, leads: &mut Vec<Lead>) {
        leads.push(self.lead(condition, format!("`{}` stopped it.", condition.brief())));
        let mut flags = self.flags(condition, 0);
        // A flag that was set outright is a likelier cause than an object that is merely there.
        flags.sort_by_key(|flag| flag.writes.iter().any(|(_, value)| is_truth(*value)));
        for flag in flags {
            let mut writes: Vec<_> = flag.writes.iter().filter(|(write, _)| self.ever_ran(*write)).collect();
            writes.sort_by_key(|(write, _)| {
                !matches!(write.grammar(), "variable_declarator" | "pair" | "field_definition")
            });
            for (write, value) in writes.into_iter().rev().take(3).rev() {
                leads.push(
                    self.lead(*write, format!("`{}` is set to `{}` here.", flag.name.brief(), value.brief())),
                );
            }
        }
    }
}

impl Flag<'_> {
    fn never_changes(&self) -> bool {
        let first = self.writes.first().map(|(_, value)| value.text());
        first.is_some()
            && self.writes.iter().all(|(_, value)| is_truth(*value) && Some(value.text()) == first)
    }
}

/// `true` and `false`, also as a minifier writes them.
pub(super) fn is_truth(node: Node) -> bool {
    pattern!(r"^(true|false|!0|!1)$").is_match(node.text())
}

/// The assignment in which this name is given a value, and that value.
pub(super) fn written(name: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let mut target = name.inside(Kind::Member).filter(|member| member.right() == Some(name)).unwrap_or(name);
    target = target.inside(Kind::Index).filter(|index| index.left() == Some(target)).unwrap_or(target);
    let parent = target.parent()?;
    match parent.kind() {
        Kind::Assign | Kind::Pair if parent.left() == Some(target) && parent.grammar() != "pair_pattern" => {
            Some((parent, parent.right()?))
        }
        Kind::Unary if matches!(parent.operator(), "++" | "--") => Some((parent, parent)),
        // `const [muted] = useState(true)`, and a parameter: the value comes from elsewhere.
        Kind::Array | Kind::Parameters | Kind::Default if name.write().is_some() => {
            Some((parent, parent.inside(Kind::Assign).and_then(Node::right).unwrap_or(parent)))
        }
        _ => None,
    }
}
