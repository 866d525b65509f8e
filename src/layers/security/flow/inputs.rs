//! Where a visitor's input enters the code.

use super::{Input, ValueUse};
use crate::layers::security::routes;
use crate::layers::security::side::{self, Side};
use crate::layers::syntax::{
    Binding, Kind, Language, Node, Project, Write, among, pattern, stem, word_offsets,
};

/// What `node` is, if taking `keys` from it gives a visitor's input.
pub fn input<'a>(project: &'a Project, node: Node<'a>, keys: &[&str], purpose: ValueUse) -> Option<Input> {
    if !matches!(node.kind(), Kind::Name | Kind::Call) {
        return None;
    }
    let (function, root) = match node.only_write() {
        // Whatever a route calls its first parameter, and however it takes it apart, it is the request.
        Some(Write { binding: Binding::Parameter(function, 0), keys, .. }) if is_route_handler(function) => {
            (Some(function), keys.iter().rev().fold("req".to_owned(), |path, key| format!("{path}.{key}")))
        }
        Some(Write { binding: Binding::Parameter(function, _), .. }) => {
            (Some(function), node.name().to_owned())
        }
        _ if node.is(Kind::Call) => (None, format!("{}()", node.name())),
        _ => (None, node.name().to_owned()),
    };
    let path = keys.iter().fold(root, |path, key| format!("{path}.{key}"));
    let is_given =
        function.is_some() || node.writes().all(|write| matches!(write.binding, Binding::Imported(_)));
    let is_request = match node.code.language {
        Language::Php => php(node, &path),
        Language::Python => {
            let request = pattern!(
                r"^(?:self\.)?request\.(?:args|form|values|json|get_json|GET|POST|data|body|cookies",
                r"|COOKIES|headers|query_params|path_params)\b"
            );
            (is_given && request.is_match(&path))
                || function.is_some_and(|function| is_route_parameter(project, node, function, keys, purpose))
        }
        Language::JavaScript => {
            let browser = in_browser(project, node, &path, keys, is_given);
            if browser.is_some() {
                return browser;
            }
            is_given && on_server(node, &path, function) && side::evident(node.code) != Some(Side::Browser)
        }
    };
    is_request.then_some(Input::Request)
}

fn is_route_handler(function: Node<'_>) -> bool {
    function.passed_to().is_some()
        && function.parameters().nth(1).is_some_and(|second| second.is_named("res response reply"))
}

fn php(node: Node<'_>, path: &str) -> bool {
    let global = pattern!(
        r"^_(?:GET|POST|REQUEST|COOKIE)\b",
        r"|^_SERVER\.(?:PHP_SELF|QUERY_STRING|HTTP_USER_AGENT|HTTP_REFERER)"
    );
    let reads = pattern!(
        r"^(?:\$request|request\(\))->(?:input|get|query|post|all)\(",
        r"|^file_get_contents\(.php://input"
    );
    let is_unfiltered = node.calls("filter_input") && node.argument(2).is_none();
    global.is_match(path) || is_unfiltered || (node.is(Kind::Call) && reads.is_match(node.text()))
}

/// Flask, FastAPI and Django pass parts of the address and the body as parameters, converted by their types.
fn is_route_parameter(
    project: &Project,
    name: Node<'_>,
    function: Node<'_>,
    keys: &[&str],
    purpose: ValueUse,
) -> bool {
    let Some(declared) = function.parameters().find(|parameter| parameter.name() == name.name()) else {
        return false;
    };
    let is_routed = routes::decorator(function).is_some() || routes::is_django_view(function);
    if !is_routed
        || name.is_named("self request response")
        || pattern!(r"Depends|Security|Session").is_match(declared.text())
    {
        return false;
    }
    let declares = |word: &str, test: &dyn Fn(&str, &str) -> bool| {
        let python = project.own_files().filter(|file| file.path.ends_with(".py"));
        python
            .map(|file| file.text())
            .any(|text| word_offsets(text, word).any(|at| test(&text[..at], &text[at + word.len()..])))
    };
    let is_text = |annotation: &str| {
        pattern!(r"^: *(?:(?:Optional|Annotated|Union|[Ll]ist)\[)*(?:str|dict|Dict|Any)\b")
            .is_match(annotation)
    };
    let annotation = declared.text().strip_prefix(name.name()).filter(|rest| rest.starts_with(':'));
    match (annotation, keys.last(), routes::decorator(function)) {
        _ if purpose == ValueUse::Fact => true,
        (Some(annotation), ..) if is_text(annotation) => {
            !annotation.contains("pattern=") && !annotation.contains("regex=")
        }
        (Some(_), Some(key), _) => declares(key, &|before, after| before.ends_with("    ") && is_text(after)),
        (Some(_), None, _) => false,
        (None, _, Some(route)) => !["int", "float", "uuid"]
            .iter()
            .any(|kind| route.text().contains(&format!("<{kind}:{}>", name.name()))),
        (None, ..) => declares(name.name(), &|before, after| {
            after.starts_with('>') && ["<", "<str:", "<path:"].iter().any(|lead| before.ends_with(lead))
        }),
    }
}

fn on_server(node: Node<'_>, path: &str, function: Option<Node<'_>>) -> bool {
    let request = pattern!(
        r"^(?:req|request|ctx|ctx\.request|c\.req|event\.request|context)\.(?:body|query",
        r"|params|param|headers|cookies|url|originalUrl|nextUrl|json|formData|text)\b",
        r"|^event\.(?:queryStringParameters|pathParameters|body|url\.searchParams|params)\b",
        r"|^(?:getQuery|readBody|getRouterParam)\(\)"
    );
    let is_read_body = node.is(Kind::Call)
        && pattern!(r"(?i)body|json").is_match(node.name())
        && node.argument(0).is_some_and(|first| first.is_named("req request"));
    let is_handed = |function: Node<'_>| {
        let is_handler = function.is_named("GET POST PUT PATCH DELETE load loader action getServerSideProps")
            || among(stem(&node.code.path), "page +page.server");
        let is_chunk = function.passed_to().is_some_and(|call| call.text().starts_with("req.on("));
        let is_action = node.code.text().contains("use server")
            && (function.statement().is(Kind::Export) || node.is_named("formData"));
        let declared = function
            .parameters()
            .find(|parameter| parameter.descendants().any(|part| part.text() == node.text()));
        let is_decorated = declared
            .is_some_and(|declared| pattern!(r"^@(?:Query|Body|Param)\([^,]*$").is_match(declared.text()));
        let is_number = declared.is_some_and(|declared| declared.text().ends_with("number"));
        is_chunk
            || (!is_number && (is_action || is_decorated))
            || (is_handler
                && pattern!(r"^(?:props\.)?(?:params|searchParams|query|url\.searchParams)\b").is_match(path))
    };
    request.is_match(path) || is_read_body || function.is_some_and(is_handed)
}

fn in_browser<'a>(
    project: &'a Project,
    node: Node<'a>,
    path: &str,
    keys: &[&str],
    is_given: bool,
) -> Option<Input> {
    // The browser itself encodes the rest of the address.
    let address = pattern!(
        r"^(?:(?:window|document)\.)?location\.(?:search|hash",
        r"|(?:href\.|pathname\.)?(?:searchParams|decoded))\b",
        r"|^document\.URL\.(?:searchParams|decoded)|^use(?:Search)?Params\(\)",
        r"|^useLocation\(\)\.(?:search|hash)",
        r"|^(?:useRouter?\(\)|(?:this\.)?\$route)\.(?:query|params|hash)\b",
        r"|^\$?page\.(?:url\.(?:searchParams|hash)|params)\b"
    );
    if is_given && address.is_match(path) {
        return Some(Input::Address);
    }
    let is_bound = || {
        let bindings =
            node.code.all(Kind::Attribute).filter(|bound| bound.is_named("v-model v-model.trim bind:value"));
        let wanted = path.trim_start_matches("this.").trim_end_matches(".value");
        bindings
            .filter(|bound| bound.right().is_some_and(|value| value.text() == wanted))
            .filter_map(Node::parent)
            .any(takes_text)
    };
    let is_typed = match keys {
        _ if node.calls("prompt") => node.receiver().is_none_or(|object| object.is_named("window")),
        _ if node.code.is_component() && node.is(Kind::Name) && is_bound() => true,
        [name, ..] if node.calls("FormData") => named_field(project, "name", name).is_some_and(takes_text),
        ["target" | "currentTarget", "value"] | ["value"] if is_given && node.is(Kind::Name) => {
            listened_to(project, node, keys).is_some_and(takes_text)
        }
        [.., name, "value"] if *name != "current" && (node.is(Kind::Call) || keys[0] == "target") => {
            named_field(project, "name", name).is_some_and(takes_text)
        }
        ["value"] => looked_up(project, node).is_some_and(takes_text),
        _ => false,
    };
    is_typed.then_some(Input::Field)
}

fn takes_text(tag: Node<'_>) -> bool {
    let is_free = among(tag.attribute_text("type").unwrap_or("text"), "text search email url tel password");
    pattern!("(?i)^(?:input|textarea)$").is_match(tag.name())
        && is_free
        && tag.attribute("readonly").is_none()
}

fn named_field<'a>(project: &'a Project, attribute: &str, value: &str) -> Option<Node<'a>> {
    let mut tags = project.code_with(value).flat_map(|code| code.all(Kind::Tag));
    tags.find(|tag| {
        tag.attribute_text(attribute)
            .or(tag.attribute_text("id"))
            .is_some_and(|text| text.split(' ').any(|word| word == value))
    })
}

/// The tag that `getElementById` or `querySelector` finds.
pub fn looked_up<'a>(project: &'a Project, call: Node<'a>) -> Option<Node<'a>> {
    let selector =
        call.argument(0).filter(|_| call.calls("getElementById querySelector $ jQuery"))?.literal()?;
    let last = pattern!(r#"(?:([#.])|\[(name)=['"]?|^| )([\w-]+)['"]?\]?$"#).captures(selector)?;
    let value = last.get(3)?.as_str();
    match last.get(1).or(last.get(2)).map(|mark| mark.as_str()) {
        Some(".") => named_field(project, "class", value),
        Some("name") => named_field(project, "name", value),
        None if among(value, "input textarea") && !call.is_named("getElementById") => {
            project.code_with(value).flat_map(|code| code.all(Kind::Tag)).find(|tag| tag.name() == value)
        }
        _ => named_field(project, "id", value),
    }
}

/// The tag whose event, or whose `this`, a handler reads.
fn listened_to<'a>(project: &'a Project, name: Node<'a>, keys: &[&str]) -> Option<Node<'a>> {
    if keys.len() == 1 && name.text() != "this" {
        return None;
    }
    let handler = name.function()?;
    let mut uses = handler.naming().into_iter().flat_map(Node::reads).chain([handler]);
    uses.find_map(|used| match used.passed_to() {
        Some(listen) => looked_up(project, listen.receiver()?.value()),
        None => used.inside(Kind::Attribute)?.parent(),
    })
}
