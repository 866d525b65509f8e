//! What a function puts on the screen, and whether anything else does.

use super::handlers;
use crate::layers::syntax::{Code, Kind, Node, Project, pattern, word_offsets};

/// A value on the screen that, once the page has started, only one function gives anything but a constant.
pub struct DisplayedValue<'a> {
    /// The variable or the selector.
    pub name: String,
    pub write: Node<'a>,
    /// Where it is shown.
    pub shown: Node<'a>,
}

pub fn is_updater(function: Node<'_>) -> bool {
    pattern!("^(?:update|(?:re)?calc|(?:re)?compute|refresh|sync)").is_match(function.name())
}

pub fn owned_by<'a>(project: &'a Project, function: Node<'a>) -> Option<DisplayedValue<'a>> {
    let display = |write: Node<'a>| {
        let (name, shown) = match write.kind() {
            Kind::Call => react_state(function, write).or_else(|| keyed_state(function, write)),
            _ => variable(project, function, write),
        }
        .or_else(|| element(project, function, write))?;
        Some(DisplayedValue { name, write, shown })
    };
    // A message that never appears is no sign of a fault, and neither is a title that is never renamed.
    let is_notice =
        pattern!(r"(?i)error|message|msg|toast|noti[cf]|alert|status|loading|warning|debug|modal|log$");
    let is_amount = pattern!(r"(?i)total|sum|count|score|point|price|amount|tax|balance");
    let fills_the_page =
        is_updater(function) || pattern!("^(?:render|display|draw|load|fetch)").is_match(function.name());
    let is_needed = |display: &DisplayedValue<'_>| {
        let is_copy = given(display.write)
            .is_some_and(|value| function.parameters().any(|own| own.name() == value.text()));
        (is_amount.is_match(&display.name) || (fills_the_page && !is_copy))
            && !is_notice.is_match(&display.name)
    };
    let writes = function
        .descendants()
        .filter(|node| is_write(*node) && varies(*node) && !is_notice.is_match(function.name()));
    writes.filter_map(display).find(is_needed)
}

fn is_write(node: Node<'_>) -> bool {
    node.is(Kind::Call) || is_assignment(node)
}

pub fn is_assignment(node: Node<'_>) -> bool {
    (node.is(Kind::Assign) && node.grammar() != "variable_declarator")
        || node.grammar() == "update_expression"
}

fn given(write: Node<'_>) -> Option<Node<'_>> {
    if write.is(Kind::Call) { write.argument(0) } else { write.right() }
}

fn varies(write: Node<'_>) -> bool {
    !write.operator().is_empty() || given(write).is_some_and(|value| !value.is_fixed())
}

/// Whether another write of the same value can keep it up to date in the function's place.
fn stands_in(other: Node<'_>, function: Node<'_>) -> bool {
    let is_first_value = is_updater(function) && handlers::runs_once(other);
    !function.contains(other) && varies(other) && !is_first_value
}

/// Whether the value itself appears in the page, rather than deciding what does.
pub fn is_printed(read: Node<'_>) -> bool {
    let is_wrapper = |node: &Node<'_>| match node.kind() {
        Kind::Member | Kind::Arguments | Kind::String => true,
        Kind::Call => !node.is_named("map filter fillText"),
        Kind::Binary => matches!(node.operator(), "+" | "-" | "*" | "/"),
        _ => false,
    };
    read.ancestors().find(|node| !is_wrapper(node)).is_some_and(|holder| match holder.kind() {
        Kind::Element => !holder.text().starts_with("{#"),
        Kind::Assign => {
            holder.left().is_some_and(|target| target.is_named("textContent innerText innerHTML"))
        }
        _ => holder.calls("fillText"),
    })
}

/// Whether a component passes the value to another, or a hook returns it.
pub fn is_handed_on(read: Node<'_>) -> bool {
    let holder = read.inside(Kind::Object).unwrap_or(read).parent();
    holder.is_some_and(|holder| {
        holder.is(Kind::Return)
            || (holder.is(Kind::Attribute) && !holder.is_named("className style disabled key"))
    })
}

fn react_state<'a>(function: Node<'a>, write: Node<'a>) -> Option<(String, Node<'a>)> {
    let (state, setter) = write.left()?.state().filter(|(_, setter)| !function.contains(*setter))?;
    let mut others = setter.reads().filter(|read| !function.contains(*read));
    let is_alone = others.all(|other| other.called().is_some_and(|call| !stands_in(call, function)));
    // A list that starts empty and is never loaded shows nothing.
    let is_loader =
        pattern!("^(?:load|fetch)").is_match(function.name()) && state.statement().text().contains("([])");
    let copies = state.reads().filter_map(|read| read.statement().all(Kind::Assign).next()?.left());
    let copies = copies.filter(|copy| copy.function() == state.function());
    let mut reads =
        state.reads().chain(copies.flat_map(Node::reads)).filter(|read| !function.contains(*read));
    let is_listed = |read: Node<'_>| is_loader && read.ancestors().any(|node| node.is(Kind::Element));
    let shown = reads.find(|read| {
        is_printed(*read) || is_listed(*read) || (is_updater(function) && is_handed_on(*read))
    })?;
    is_alone.then(|| (state.text().to_owned(), shown))
}

/// One key of a state object: `setCart({ ...cart, total })` or `this.setState({ total })`.
fn keyed_state<'a>(function: Node<'a>, write: Node<'a>) -> Option<(String, Node<'a>)> {
    let object_of = |call: Node<'a>| {
        let change = call.argument(0)?;
        change
            .of(Kind::Function)
            .and_then(|update| update.results().next())
            .unwrap_or(change)
            .of(Kind::Object)
    };
    let callee = write.left().filter(|callee| callee.is_named("setState") || callee.state().is_some())?;
    let key = object_of(write)?.children().find(|key| !key.is(Kind::Spread))?.name();
    let view = function.ancestors().find(|node| matches!(node.kind(), Kind::Class | Kind::Function))?;
    let mut others = view.descendants().filter(|other| {
        other.text() == callee.text() && other.write().is_none() && !function.contains(*other)
    });
    let is_alone = others.all(|other| {
        other
            .called()
            .and_then(object_of)
            .is_some_and(|change| change.children().all(|own| own.name() != key))
    });
    let shown = view
        .descendants()
        .find(|read| !read.is(Kind::Property) && read.name() == key && is_printed(*read))?;
    is_alone.then(|| (key.to_owned(), shown))
}

/// `total = …`, `state.total = …`, `this.total = …` and Vue's `total.value = …`.
fn variable<'a>(project: &'a Project, function: Node<'a>, write: Node<'a>) -> Option<(String, Node<'a>)> {
    let is_outer = |name: Node<'_>| {
        name.text() == "this" || name.writes().next().is_some_and(|first| !function.contains(first.name))
    };
    let target =
        write.left().filter(|target| !target.origin().is(Kind::Call) && is_outer(target.origin()))?;
    let is_ref = |target: Node<'_>| target.is_named("value") && target.origin().value().calls("ref");
    let key_of = |target: Node<'a>| target.receiver().filter(|_| is_ref(target)).unwrap_or(target).name();
    let name = Some(key_of(target))
        .filter(|name| !matches!(*name, "" | "value" | "textContent" | "innerText" | "innerHTML"))?;
    let is_shared = !write.code.is_markup() && write.code.all(Kind::Import).next().is_none();
    let codes = || {
        project.code_with(name).filter(|code| {
            code.path == write.code.path
                || (is_shared && !code.is_component() && code.text().contains(target.text()))
        })
    };
    let is_changed = |node: Node<'a>| match node.kind() {
        Kind::Attribute => pattern!("^(?:v-model|bind:)").is_match(node.name()) && node.text().contains(name),
        Kind::Call => node.is_named("assign") && !target.is(Kind::Name),
        _ if is_assignment(node) => {
            node.left().is_some_and(|other| key_of(other) == name || other.text() == target.origin().text())
                && stands_in(node, function)
        }
        _ => false,
    };
    let mut reads = write.code.root().descendants().filter(|read| {
        !function.contains(*read)
            && (read.text() == target.text() || (read.is(Kind::Name) && read.text() == name))
    });
    let shown = reads.find(|read| is_printed(*read))?;
    (!codes().flat_map(|code| code.root().descendants()).any(is_changed)).then(|| (name.to_owned(), shown))
}

/// `element.textContent = …`, or jQuery's `.text(…)`.
fn element<'a>(project: &'a Project, function: Node<'a>, write: Node<'a>) -> Option<(String, Node<'a>)> {
    let target = if write.is(Kind::Call) { write } else { write.left()? };
    let holder = target.receiver().filter(|_| {
        target.is_named("textContent innerText innerHTML value text html append appendChild replaceChildren")
    })?;
    let selector = holder
        .value()
        .of(Kind::Call)
        .filter(|call| call.is_named("getElementById querySelector $ byId"))?
        .argument(0)?;
    let word = selector.literal()?.trim_start_matches(['#', '.']);
    let is_class = selector.name().starts_with('.');

    let may_write = |other: Node<'_>| {
        let write = other.access().and_then(|access| access.assigned()?.parent());
        let leaves_content = other
            .access()
            .is_some_and(|access| access.is_named("addEventListener classList style scrollTop"));
        !function.contains(other) && !leaves_content && write.is_none_or(|write| stands_in(write, function))
    };
    let is_held_elsewhere = match holder.kind() {
        Kind::Name => holder.reads().any(may_write),
        Kind::Member => {
            holder.code.all(Kind::Member).any(|other| other.text() == holder.text() && may_write(other))
        }
        _ => false,
    };
    let selects =
        |text: &str| text == word || word_offsets(text, word).any(|at| text[..at].ends_with(['#', '.']));
    let strings = project.code_with(word).flat_map(|code| code.all(Kind::Text));
    let others = strings.filter(|text| !selector.contains(*text) && selects(text.text()));
    let mut lookups = others
        .filter_map(|text| text.parent()?.passed_to())
        .filter(|call| !call.is_named("log getItem setItem"));
    if is_held_elsewhere || lookups.any(may_write) {
        return None;
    }
    let place = |page: &'a Code| match is_class {
        true => page
            .text()
            .split("class=\"")
            .skip(1)
            .any(|rest| rest.split('"').next().is_some_and(|names| names.split(' ').any(|name| name == word)))
            .then_some(selector),
        // What a visitor types into is no display.
        false => page.all(Kind::Tag).find(|tag| {
            tag.attribute_text("id") == Some(word)
                && (!target.is_named("value")
                    || tag.is_named("output")
                    || tag.attribute("readonly").is_some())
        }),
    };
    let shown = project.code_with(word).filter(|code| code.is_markup()).find_map(place)?;
    Some((format!("{}{word}", if is_class { '.' } else { '#' }), shown))
}
