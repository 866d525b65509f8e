use super::{ImportGraph, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "unread-choice",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A search box, sort order or filter sets a state that nothing reads.",
    explanation: "The control keeps its value in a React state, and only the control itself reads that state, so \
        the list never changes. A field with a `name` or a `ref`, or whose handlers pass the value on, stays \
        quiet. Use the state where the list is built.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(r"(?i)\[\w*(?:sort|filter|search|query|category)\w*, *set"), |code| {
        let unread = code.all(Kind::Tag).filter_map(|tag| Some((tag, unread_state(tag)?)));
        unread.filter(|(tag, _)| !handlers::is_dead(project, *tag, 2)).map(finding).collect()
    })
}

fn unread_state(tag: Node<'_>) -> Option<Node<'_>> {
    let shown = tag.attribute("value").or(tag.attribute("checked"))?;
    let (state, setter) = shown.all(Kind::Name).find_map(Node::state)?;
    let is_field = pattern!("(?i)^(?:input|select|checkbox|switch|slider|textfield)$").is_match(tag.name());
    let leaves_otherwise = tag.attribute("name").or(tag.attribute("ref")).is_some()
        || tag.children().any(|attribute| {
            let sets = attribute.all(Kind::Name).any(|name| name.text() == setter.text());
            attribute.text().starts_with("{") || (attribute.name().starts_with("on") && !sets)
        })
        || tag.all(Kind::Call).any(|call| call.name() != setter.text() && call.name() != "Number");
    let is_unread = state.reads().all(|read| shown.contains(read));
    let narrows = pattern!("(?i)sort|filter|search|query|category").is_match(state.text());
    (is_field && narrows && is_unread && !leaves_otherwise && setter.reads().any(|read| tag.contains(read)))
        .then_some(state)
}

fn finding((tag, state): (Node<'_>, Node<'_>)) -> Finding {
    let failure = format!(
        "This control sets `{}`, which nothing else reads, so using it changes nothing.",
        state.text()
    );
    let mut finding = RULE.finding(&format!("{} {}", tag.code.path, state.text()), tag.location(), failure);
    finding.evidence.trace = vec![state.clue("The state is declared here.")];
    finding
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const CODE: &str = "export default function Books({ books }) {
            const [category, setCategory] = useState('all');
            return <div>
                <select value={category} onChange={(event) => setCategory(event.target.value)} />
                <Shelf books={books} />
            </div>;
        }";

    #[test]
    fn fires_on_a_choice_that_only_its_control_reads() {
        assert_eq!(reported(&RULE, &[("Books.jsx", CODE)]), ["Books.jsx:4"]);
    }

    #[test]
    fn is_quiet_when_the_choice_is_handed_on() {
        let code = CODE.replace("<Shelf", "<Shelf only={category}");
        assert!(reported(&RULE, &[("Books.jsx", &code)]).is_empty());
    }
}
