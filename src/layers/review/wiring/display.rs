//! What a function puts on the screen, and whether anything else does.

use crate::layers::syntax::{Kind, Node, Project, pattern, word_offsets};

/// A value on the screen that only one function gives anything but a constant.
pub struct Display<'a> {
    /// The variable or the selector.
    pub name: String,
    pub write: Node<'a>,
    /// Where it is shown.
    pub shown: Node<'a>,
}

pub fn owned_by<'a>(project: &'a Project, function: Node<'a>) -> Option<Display<'a>> {
    let display = |node: Node<'a>| match node.kind() {
        Kind::Call => react_state(function, node)
            .or_else(|| class_state(function, node))
            .or_else(|| element(project, function, node)),
        Kind::Assign if node.code.is_component() => component_variable(function, node),
        Kind::Assign => element(project, function, node),
        _ => None,
    };
    // A message that never appears is no sign of a fault: there may be nothing to say.
    let is_notice = |name: &str| {
        pattern!(r"(?i)error|message|msg|toast|noti[cf]|alert|status|loading|warning|debug|modal|log$")
            .is_match(name)
    };
    function
        .descendants()
        .filter_map(display)
        .find(|display| !is_notice(&display.name) && !is_notice(function.name()))
}

/// Whether the value itself appears in the page, rather than deciding what does.
fn is_printed(read: Node<'_>) -> bool {
    let is_wrapper = |node: &Node<'_>| match node.kind() {
        Kind::Member | Kind::Arguments | Kind::String => true,
        Kind::Call => !node.is_named("map filter"),
        Kind::Binary => matches!(node.operator(), "+" | "-" | "*" | "/"),
        _ => false,
    };
    let holder = read.ancestors().find(|node| !is_wrapper(node));
    let is_amount = |attribute: Node<'_>| {
        attribute.is(Kind::Attribute)
            && pattern!("(?i)total|count|score|price|amount|sum").is_match(attribute.name())
    };
    holder.is_some_and(|holder| {
        (holder.is(Kind::Element) && !holder.text().starts_with("{#")) || is_amount(holder)
    })
}

fn varies(write: Node<'_>) -> bool {
    let value = if write.is(Kind::Call) { write.argument(0) } else { write.right() };
    !write.operator().is_empty() || value.is_some_and(|value| !value.is_fixed())
}

fn react_state<'a>(function: Node<'a>, write: Node<'a>) -> Option<Display<'a>> {
    let callee = write.left()?;
    let (state, setter) =
        callee.state().filter(|(_, setter)| setter.text() == callee.text() && !function.contains(*setter))?;
    let mut others = setter.reads().filter(|read| !function.contains(*read));
    let is_alone = others.all(|other| other.called().is_some_and(|call| !varies(call)));
    // A list that starts empty and is never loaded shows nothing.
    let is_loader =
        pattern!("^(?:load|fetch)").is_match(function.name()) && state.statement().text().contains("([])");
    let copies = state
        .reads()
        .filter_map(|read| read.statement().all(Kind::Assign).next()?.left())
        .filter(|copy| copy.function() == state.function());
    let mut reads =
        state.reads().chain(copies.flat_map(Node::reads)).filter(|read| !function.contains(*read));
    let shown = reads.find(|read| {
        is_printed(*read) || (is_loader && read.ancestors().any(|node| node.is(Kind::Element)))
    })?;
    (is_alone && varies(write)).then(|| Display { name: state.text().to_owned(), write, shown })
}

fn class_state<'a>(function: Node<'a>, write: Node<'a>) -> Option<Display<'a>> {
    let key = write.argument(0).filter(|_| write.is_named("setState"))?.of(Kind::Object)?.left()?.name();
    let class = function.ancestors().find(|node| node.is(Kind::Class))?;
    let mut others =
        class.all(Kind::Call).filter(|call| call.is_named("setState") && !function.contains(*call));
    let is_alone = others.all(|other| {
        other.argument(0).is_some_and(|change| change.is(Kind::Object) && !change.text().contains(key))
    });
    let shown = class
        .descendants()
        .find(|read| !read.is(Kind::Property) && read.name() == key && is_printed(*read))?;
    (is_alone && varies(write)).then(|| Display { name: key.to_owned(), write, shown })
}

/// Vue's `total.value = …` and `this.total = …`, and Svelte's `total = …`.
fn component_variable<'a>(function: Node<'a>, write: Node<'a>) -> Option<Display<'a>> {
    let target = write.left().filter(|target| {
        target.origin().writes().all(|write| {
            write.name.function().is_none()
                || write
                    .name
                    .inside(Kind::Assign)
                    .is_some_and(|assign| assign.grammar() != "variable_declarator")
        })
    })?;
    let name = target.text().trim_start_matches("this.").trim_end_matches(".value");
    let same = || {
        write
            .code
            .root()
            .descendants()
            .filter(|node| !function.contains(*node) && [name, target.text()].contains(&node.text()))
    };
    let is_changed = |node: Node<'_>| {
        node.parent().is_some_and(|parent| match parent.kind() {
            Kind::Assign => {
                parent.left() == Some(node) && parent.grammar() != "variable_declarator" && varies(parent)
            }
            Kind::Attribute => parent.name().starts_with("v-model") || parent.name().starts_with("bind:"),
            _ => parent.grammar() == "update_expression",
        })
    };
    let shown = same().find(|read| is_printed(*read))?;
    (varies(write) && !same().any(is_changed)).then(|| Display { name: name.to_owned(), write, shown })
}

/// `element.textContent = …`, or jQuery's `.text(…)`.
fn element<'a>(project: &'a Project, function: Node<'a>, write: Node<'a>) -> Option<Display<'a>> {
    let target = if write.is(Kind::Call) { write } else { write.left()? };
    let holder = target
        .receiver()
        .filter(|_| target.is_named("textContent innerText innerHTML text html") && varies(write))?;
    let lookup =
        holder.value().of(Kind::Call).filter(|call| call.is_named("getElementById querySelector $"))?;
    let selector = lookup.argument(0)?;
    let word = selector.literal()?.trim_start_matches(['#', '.']);
    let is_reset = |other: Node<'_>| other.access().and_then(Node::assigned).is_some_and(Node::is_fixed);
    let used_elsewhere = holder.origin().reads().any(|read| {
        holder.origin().text() != "document"
            && holder.is(Kind::Name)
            && !function.contains(read)
            && !is_reset(read)
    });
    let used_as_key = holder.is(Kind::Member)
        && holder
            .code
            .all(Kind::Member)
            .any(|other| other.text() == holder.text() && !function.contains(other));
    let strings = project.code_with(word).flat_map(|code| code.all(Kind::Text));
    let mut others = strings.filter(|text| {
        !selector.contains(*text)
            && !function.contains(*text)
            && word_offsets(text.text(), word).next().is_some()
    });
    let is_lookup = |text: Node<'_>| {
        text.parent()
            .and_then(Node::passed_to)
            .is_some_and(|call| !is_reset(call) && !call.is_named("log getItem setItem"))
    };
    let looked_up_elsewhere = others.any(is_lookup);
    let pages = project.code_with(word).filter(|code| code.is_markup());
    let has_class = |page: &&crate::layers::syntax::Code| {
        selector.name().starts_with('.') && page.text().contains(&format!("class=\"{word}\""))
    };
    let mut places = pages.filter_map(|page| {
        page.all(Kind::Tag)
            .find(|tag| tag.attribute_text("id") == Some(word))
            .or(has_class(&page).then_some(selector))
    });
    let (shown, mark) = (places.next()?, if selector.name().starts_with('.') { '.' } else { '#' });
    (!used_elsewhere && !used_as_key && !looked_up_elsewhere).then(|| Display {
        name: format!("{mark}{word}"),
        write,
        shown,
    })
}
