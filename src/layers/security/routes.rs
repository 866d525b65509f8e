//! A server's routes, in whichever framework they are written.

use regex::Regex;

use super::side::{self, Side};
use crate::layers::syntax::{Code, Kind, Language, Node, Project, among, pattern, stem};

const METHODS: &str = "get post put patch delete";

pub struct ServerRoute<'a> {
    /// In capitals; empty where any is answered.
    pub method: String,
    pub path: String,
    /// Where it is declared.
    pub at: Node<'a>,
    pub handler: Node<'a>,
    /// What runs first: middleware, wrappers and decorators.
    pub before: Vec<Node<'a>>,
}

impl<'a> ServerRoute<'a> {
    /// As in "POST /api/orders".
    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path).trim().to_owned()
    }

    pub fn cause(&self) -> String {
        format!("{} {}", self.at.code.path, self.label())
    }

    /// Whether a request for `address` reaches it. A parameter's place matches anything.
    pub fn answers(&self, address: &str) -> bool {
        fn parts(path: &str) -> impl Iterator<Item = &str> {
            path.rsplit('/').filter(|part| !matches!(*part, "" | "." | ".."))
        }
        let is_slot = |part: &str| part.contains([':', '<', '{', '[']);
        let address = address.split('?').next().unwrap_or_default();
        let pairs = || parts(&self.path).zip(parts(address));
        pairs().any(|(own, asked)| own == asked) && pairs().all(|(own, asked)| own == asked || is_slot(own))
    }

    /// Whether a name or a string in the handler, or in what runs before it, matches.
    pub fn mentions(&self, sign: &Regex) -> bool {
        let nodes = self.before.iter().chain([&self.handler]).flat_map(|node| node.descendants());
        let mut words = nodes
            .filter(|node| matches!(node.kind(), Kind::Name | Kind::Property | Kind::Text | Kind::Constant));
        words.any(|word| {
            word.role() != "name" && sign.is_match(word.text())
                || word.is(Kind::Property) && sign.is_match(word.text())
        })
    }
}

/// The routes of the files in which `sign` matches.
pub fn matching<'a>(project: &'a Project, sign: &Regex) -> Vec<ServerRoute<'a>> {
    let mut routes = project.search(sign, |code| match code.language {
        Language::Python => code.all(Kind::Function).filter_map(python).collect(),
        Language::Php => php(code).into_iter().collect(),
        Language::JavaScript if side::evident(code) == Some(Side::Browser) => Vec::new(),
        Language::JavaScript => {
            let route = |node: Node<'a>| match node.kind() {
                Kind::Call => registered(project, node),
                Kind::Function => exported(node),
                Kind::If => branch(node),
                _ => None,
            };
            code.root().descendants().filter_map(route).collect()
        }
    });
    let mounts = project.search(pattern!(r"\.use\(|Blueprint\(|APIRouter\(|include_router\("), |code| {
        code.all(Kind::Call).filter(|call| call.is_named("use Blueprint APIRouter include_router")).collect()
    });
    for route in &mut routes {
        // The route, the call that mounts its router, the call that mounts that one's, and so on.
        let mut chain = vec![route.at];
        while let Some(call) = mounts.iter().find(|call| {
            !chain.contains(call) && chain.last().is_some_and(|inner| is_mounted_by(project, *inner, **call))
        }) {
            mount(route, *call);
            chain.push(*call);
        }
        let others = mounts.iter().filter(|call| !chain.contains(call));
        let shared: Vec<_> = others.flat_map(|call| middleware(route, &chain, *call)).collect();
        route.before.extend(shared);
    }
    routes
}

/// Express and its kin: `app.post("/orders", auth, handler)`.
fn registered<'a>(project: &'a Project, call: Node<'a>) -> Option<ServerRoute<'a>> {
    let path = call.argument(0)?.literal().filter(|path| path.starts_with('/'));
    let path = path.filter(|_| call.is_named(METHODS) || call.is_named("all"))?;
    let mut before: Vec<_> = call.arguments().skip(1).collect();
    let mut last = before.pop()?;
    if last.is(Kind::Call) {
        before.extend(last.left());
        last = last.arguments().last()?;
    }
    let method = if call.is_named("all") { String::new() } else { call.name().to_uppercase() };
    Some(ServerRoute { method, path: path.to_owned(), at: call, handler: project.function(last)?, before })
}

/// Next.js, SvelteKit, Nuxt and hosted functions, where the file's place is the path.
fn exported(function: Node<'_>) -> Option<ServerRoute<'_>> {
    let (file, statement) = (&function.code.path, function.statement());
    let wrapper = function.passed_to();
    let name = wrapper.and_then(|call| call.inside(Kind::Assign)?.left()).unwrap_or(function).name();
    let is_exported = statement.is(Kind::Export)
        || statement.text().starts_with("exports.")
        || statement.text().starts_with("module.exports");
    let is_function_file = pattern!(r"(?:^|/)(?:api|functions)/").is_match(file);
    let takes_request = function.parameters().next().is_some_and(|first| first.is_named("req request event"));
    let method = match () {
        () if function.function().is_some() => return None,
        () if is_exported && among(name, "GET POST PUT PATCH DELETE") => name,
        () if is_function_file
            && takes_request
            && (is_exported || wrapper.is_some_and(|call| call.is_named("serve"))) =>
        {
            ""
        }
        () => return None,
    };
    let path = pattern!(
        r"^(?:.*/)??(?:app|pages|routes|server|functions)/|\([^/]*\)/",
        r"|(?:/(?:route|\+server|index))?(?:\.\w+)+$"
    )
    .replace_all(file, "");
    let before = wrapper.and_then(Node::left).into_iter().collect();
    Some(ServerRoute {
        method: method.to_owned(),
        path: format!("/{path}"),
        at: function,
        handler: function,
        before,
    })
}

/// Node's own server: `if (req.url === "/orders") { … }`.
fn branch(choice: Node<'_>) -> Option<ServerRoute<'_>> {
    let condition = choice.condition()?;
    let is_path_test = |string: &Node<'_>| {
        let subject = string
            .opposite()
            .filter(|_| string.parent().is_some_and(|test| test.operator().starts_with("==")));
        let subject =
            subject.or_else(|| string.passed_to().filter(|call| call.is_named("startsWith"))?.receiver());
        string.name().starts_with('/') && subject.is_some_and(|subject| subject.is_named("url path pathname"))
    };
    let path = condition.all(Kind::String).find(is_path_test)?.name().to_owned();
    let method =
        condition.all(Kind::String).map(Node::name).find(|text| among(text, "GET POST PUT PATCH DELETE"));
    let earlier =
        choice.function()?.all(Kind::If).filter(|other| other.precedes(choice)).filter_map(Node::condition);
    let before = earlier.filter(|test| !test.text().contains("==")).chain([condition]).collect();
    Some(ServerRoute {
        method: method.unwrap_or_default().to_owned(),
        path,
        at: choice,
        handler: choice.consequence()?,
        before,
    })
}

/// The decorator that makes a Flask or FastAPI route of a function.
pub fn decorator(function: Node<'_>) -> Option<Node<'_>> {
    let mut calls = function.decorators().filter_map(Node::left);
    calls.find(|call| (call.calls(METHODS) || call.calls("route")) && call.receiver().is_some())
}

pub fn is_django_view(function: Node<'_>) -> bool {
    function.parameters().take(2).any(|first| first.name() == "request")
        && function.code.path.contains("views")
}

fn python(function: Node<'_>) -> Option<ServerRoute<'_>> {
    let Some(call) = decorator(function) else {
        let (path, before) =
            (format!("/{}", function.name().replace('_', "/")), function.decorators().collect());
        let is_view = is_django_view(function) && function.inside(Kind::Block).is_none();
        return is_view.then_some(ServerRoute {
            method: String::new(),
            path,
            at: function,
            handler: function,
            before,
        });
    };
    let listed = call.all(Kind::Array).flat_map(Node::children).map(Node::name).last();
    let method = if call.is_named("route") { listed.unwrap_or("GET") } else { call.name() }.to_uppercase();
    let others = function.decorators().filter(|other| !other.contains(call));
    let before = others.chain(call.arguments().filter(|option| option.is_named("dependencies"))).collect();
    Some(ServerRoute {
        method,
        path: call.argument(0)?.literal()?.to_owned(),
        at: call,
        handler: function,
        before,
    })
}

/// A plain PHP page is its own route.
fn php(code: &Code) -> Option<ServerRoute<'_>> {
    let script = code.root().left()?;
    let acts = |node: &Node<'_>| {
        node.function().is_none()
            && (node.is(Kind::Echo)
                || pattern!(r"^\$_(?:GET|POST|REQUEST)$|^php://input$").is_match(node.text()))
    };
    let at = script.descendants().find(acts)?;
    Some(ServerRoute {
        method: String::new(),
        path: format!("/{}", code.path),
        at,
        handler: script,
        before: Vec::new(),
    })
}

/// The router that `call` mounts or makes.
fn mounted(call: Node<'_>) -> Option<Node<'_>> {
    match call.name() {
        "use" => call.arguments().last(),
        "include_router" => call.argument(0),
        _ => call.inside(Kind::Assign)?.left(),
    }
}

fn prefix(call: Node<'_>) -> Option<Node<'_>> {
    let option =
        call.arguments().find(|option| option.is(Kind::Pair) && option.is_named("prefix url_prefix"));
    option.or(call.argument(0).filter(|first| first.is(Kind::String) && call.is_named("use")))
}

/// Whether `call` mounts or makes the router that `inner` makes or is declared on.
fn is_mounted_by<'a>(project: &Project, inner: Node<'a>, call: Node<'a>) -> bool {
    let Some(router) = mounted(call).filter(|_| call.code.language == inner.code.language) else {
        return false;
    };
    if router.code.path == inner.code.path {
        let own = inner.receiver().or_else(|| inner.inside(Kind::Assign)?.left());
        return own.is_some_and(|own| own.namesakes().any(|name| name == router));
    }
    let is_its_file = |name: Node<'_>| {
        project.imported_files(name).iter().flatten().any(|file| file.path == inner.code.path)
    };
    let mut names = [router]
        .into_iter()
        .chain(router.descendants())
        .filter(|part| part.is(Kind::Name) || part.is(Kind::Call));
    names.any(is_its_file)
        || (inner.code.language == Language::Python && router.origin().name() == stem(&inner.code.path))
}

/// Adds the prefix and the middleware with which the route's router is mounted.
fn mount<'a>(route: &mut ServerRoute<'a>, call: Node<'a>) {
    let written = prefix(call).map_or("", |prefix| {
        prefix.children().last().filter(|_| prefix.is(Kind::Pair)).unwrap_or(prefix).name()
    });
    route.path = format!("{}{}", written.trim_end_matches('/'), route.path);
    route.before.extend(
        call.arguments().filter(|other| {
            !other.is(Kind::String) && ![mounted(call), prefix(call)].contains(&Some(*other))
        }),
    );
}

/// What `app.use(…)` runs before the route.
fn middleware<'a>(
    route: &ServerRoute<'a>,
    chain: &[Node<'a>],
    call: Node<'a>,
) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let beside = chain.iter().rfind(|link| link.code.path == call.code.path);
    let is_earlier = beside.is_none_or(|link| call.precedes(*link) || link.contains(call));
    // A prefix starts at its own router, which may itself be mounted below one.
    let is_above = prefix(call).map(|prefix| prefix.name().trim_end_matches('*')).is_none_or(|prefix| {
        route.path.starts_with(prefix) || (beside.is_some() && route.path.contains(prefix))
    });
    let applies =
        call.is_named("use") && route.at.code.language == Language::JavaScript && is_earlier && is_above;
    let is_stock = pattern!(r"(?i)^\w*rout|^(?:cors|session|express|cookie|bodyParser|helmet)");
    call.arguments()
        .filter(move |given| applies && !given.is(Kind::String) && !is_stock.is_match(given.text()))
}
