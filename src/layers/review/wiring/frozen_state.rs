use super::{ImportGraph, display, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "frozen-state",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A score or a total starts at zero and is only ever set to zero.",
    explanation: "A React state that is shown or handed on is reset somewhere, and no code gives it another value. \
        A setter that is passed on, or never used at all, stays quiet. Set the state where it is earned.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(r"\[(?:score|points|total|subtotal), *set"), |code| {
        let declared = code.all(Kind::Call).filter(|hook| hook.calls("useState") && is_given_zero(*hook));
        let states = declared.filter_map(|hook| hook.inside(Kind::Assign)?.left()?.left()?.state());
        states
            .filter(|(state, setter)| is_frozen(*state, *setter) && !handlers::is_dead(project, *state, 2))
            .map(finding)
            .collect()
    })
}

fn is_given_zero(call: Node<'_>) -> bool {
    call.argument(0).is_some_and(|value| value.text() == "0")
}

fn is_frozen(state: Node<'_>, setter: Node<'_>) -> bool {
    state.is_named("score points total subtotal")
        && state.reads().any(|read| display::is_printed(read) || display::is_handed_on(read))
        && setter.reads().next().is_some()
        && setter.reads().all(|read| read.called().is_some_and(is_given_zero))
}

fn finding((state, setter): (Node<'_>, Node<'_>)) -> Finding {
    let failure = format!("`{}` is only ever set to 0, so it stays at 0 on the page.", state.text());
    let mut finding =
        RULE.finding(&format!("{} {}", state.code.path, state.text()), state.location(), failure);
    finding.evidence.trace = setter.reads().take(3).map(|reset| reset.clue("It is reset here.")).collect();
    finding
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const CODE: &str = "export default function Darts() {
            const [points, setPoints] = useState(0);
            return <button onClick={() => setPoints(0)}>{points}</button>;
        }";

    #[test]
    fn fires_on_points_that_are_only_reset() {
        assert_eq!(reported(&RULE, &[("Darts.jsx", CODE)]), ["Darts.jsx:2"]);
    }

    #[test]
    fn is_quiet_when_they_get_another_value() {
        let code = CODE.replace("setPoints(0)", "setPoints(20)");
        assert!(reported(&RULE, &[("Darts.jsx", &code)]).is_empty());
    }
}
