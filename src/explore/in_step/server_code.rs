//! Which changed lines of a server a request is likely to run. Only their routes tell, so `reach` does not count them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::compare::Side;
use crate::record::Location;
use crate::repo::{ChangedFile, Tree};
use crate::site::{address, project};

static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\w\.(route|get|post|put|patch|delete|all)\(\s*["'`](/[^"'`]*)"#).expect("valid pattern")
});
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:def|function)\s+(\w+)|^(?:export )?const (\w+) = ").expect("valid pattern")
});
static ROUTE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|/)(?:app|routes)(/.*)?/(?:route|page|actions|\+server|\+page\.server)\.[jt]sx?$|(?:^|/)(api/.*)\.[jt]s$|([^/]+\.php)$")
        .expect("valid pattern")
});

#[derive(Debug, Clone, PartialEq)]
struct Route {
    /// In capitals; absent where any is answered.
    method: Option<String>,
    path: String,
}

#[derive(Default)]
pub(super) struct ServerCode(Vec<(Location, Route)>);

impl ServerCode {
    pub fn new<'c>(files: impl Iterator<Item = &'c ChangedFile>, tree: &Tree) -> Self {
        let is_code = |path: &str| {
            matches!(
                address::extension(path).as_str(),
                "py" | "js" | "mjs" | "cjs" | "ts" | "tsx" | "jsx" | "php"
            ) && !project::is_foreign(path)
                && !project::is_test(path)
        };
        let routers = std::cell::LazyCell::new(|| {
            let sources =
                tree.files().iter().filter(|path| is_code(path)).filter_map(|path| tree.read(path).ok());
            Vec::from_iter(
                sources.filter(|source| !source.is_minified() && DECLARATION.is_match(source.text())),
            )
        });
        let mut lines = Vec::new();
        for file in files.filter(|file| is_code(&file.path)) {
            let Some(source) = tree.read(&file.path).ok().filter(|source| !source.is_minified()) else {
                continue;
            };
            let text = Vec::from_iter(source.text().lines());
            for line in file.added_lines.union(&file.after_removals).take(400) {
                let index = (*line as usize).saturating_sub(1);
                let routes = match route_around(&text, index).or_else(|| route_of_file(&file.path)) {
                    Some(route) => vec![route],
                    None => routers.iter().flat_map(|router| callers(&text, index, router.text())).collect(),
                };
                lines.extend(routes.into_iter().map(|route| (Location::line(&file.path, *line), route)));
            }
        }
        Self(lines)
    }

    pub fn behind(&self, side: &Side) -> BTreeSet<Location> {
        let answered =
            side.requests().filter(|request| request.own && (request.top_level || request.is_for_data()));
        let lines = answered.flat_map(|request| {
            self.0.iter().filter(|(_, route)| route.answers(&request.method, request.url.path()))
        });
        lines.map(|(line, _)| line.clone()).collect()
    }
}

impl Route {
    /// A router may be mounted anywhere, so only the end of the path must fit.
    fn answers(&self, method: &str, path: &str) -> bool {
        fn parts(path: &str) -> Vec<&str> {
            path.rsplit('/')
                .filter(|part| !matches!(*part, "" | "index" | "index.php") && !part.starts_with('('))
                .collect()
        }
        let (own, asked) = (parts(&self.path), parts(path));
        let fits = |(own, asked): (&&str, &&str)| own == asked || own.contains([':', '<', '{', '[']);
        self.method.as_deref().is_none_or(|own| own == method)
            && own.len() <= asked.len()
            && own.is_empty() == asked.is_empty()
            && own.iter().zip(&asked).all(fits)
    }
}

/// The line itself and those that enclose it, the innermost first, each followed by its decorators.
fn enclosing<'t>(text: &[&'t str], index: usize) -> impl Iterator<Item = &'t str> {
    let mut depth = usize::MAX;
    let mut is_heading = false;
    text.iter().take(index + 1).rev().copied().filter(move |line| {
        let (code, indent) = (line.trim_start(), line.len() - line.trim_start().len());
        is_heading = !code.is_empty() && (indent < depth || (is_heading && code.starts_with('@')));
        depth = if is_heading { indent } else { depth };
        is_heading
    })
}

fn route_around(text: &[&str], index: usize) -> Option<Route> {
    let declared = enclosing(text, index).find_map(|line| DECLARATION.captures(line))?;
    let method = Some(declared[1].to_uppercase()).filter(|method| !matches!(&**method, "ROUTE" | "ALL"));
    Some(Route { method, path: declared[2].to_owned() })
}

fn route_of_file(file: &str) -> Option<Route> {
    let found = ROUTE_FILE.captures(file)?;
    Some(Route { method: None, path: found.iter().skip(1).flatten().map(|part| part.as_str()).collect() })
}

/// The routes of `router` that name the function in which the line stands.
fn callers(text: &[&str], index: usize, router: &str) -> Vec<Route> {
    let function = enclosing(text, index).filter_map(|line| FUNCTION.captures(line)).last();
    let Some(name) = function.and_then(|found| found.get(1).or(found.get(2))) else { return Vec::new() };
    let lines = Vec::from_iter(router.lines());
    let names_it = |at: &usize| {
        lines[*at].split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name.as_str())
    };
    (0..lines.len()).filter(names_it).filter_map(|at| route_around(&lines, at)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVER: &str = "def tax(sum):
    return sum * 0.2

@app.post('/orders/<id>')
@login_required
def order(id):
    if id:
        return tax(id)

app.get('/stock', (req, res) => {
  res.json(stock);
});
limit = 3";

    #[test]
    fn a_line_belongs_to_the_route_around_it_or_to_those_that_call_it() {
        let text = Vec::from_iter(SERVER.lines());
        let path_at = |index| route_around(&text, index).map(|route| route.path);
        assert_eq!((path_at(7).unwrap().as_str(), path_at(10).unwrap().as_str()), ("/orders/<id>", "/stock"));
        assert_eq!((path_at(1), path_at(12)), (None, None));
        let [order] = &callers(&text, 1, SERVER)[..] else { panic!() };
        assert!(order.answers("POST", "/shop/orders/7"));
        assert!(!order.answers("GET", "/shop/orders/7") && !order.answers("POST", "/orders"));
    }

    #[test]
    fn a_file_may_be_its_own_route() {
        let answers = |file, path| route_of_file(file).is_some_and(|route| route.answers("GET", path));
        assert!(answers("src/app/(shop)/api/items/[id]/route.ts", "/api/items/4"));
        assert!(answers("src/routes/+page.server.ts", "/") && answers("public/cart.php", "/cart.php"));
        assert!(!answers("src/routes/+page.server.ts", "/cart") && !answers("src/lib/cart.ts", "/cart"));
    }
}
