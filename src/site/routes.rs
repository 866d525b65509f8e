//! The routes that a project declares: in a router's table, or by where its files lie.

use std::sync::LazyLock;

use regex::Regex;

use super::address;
use super::trace::imports;
use crate::repo::Tree;

#[derive(Debug, Clone)]
pub struct Route {
    /// Such as `/posts/:slug`. A last segment `*` takes the rest.
    pub pattern: String,
    /// The file that renders it, where that is known.
    pub file: Option<String>,
    /// Whether it stands after `#`.
    pub in_hash: bool,
}

#[derive(Debug, Default)]
pub struct Routes(pub Vec<Route>);

static ROUTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<Route\b|create(Browser|Hash)?Router\b|useRoutes|VueRouter|RouteObject|RouteRecord|: Routes\b|\broutes\s*=\s*\[")
        .expect("valid pattern")
});
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\bpath["']?\s*[:=]\s*\{?\s*["'`]([^"'`\s$]{0,200})["'`]|<Route\s+index\b"#)
        .expect("valid pattern")
});
static HASH_ROUTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"HashRouter|WebHashHistory|useHashLocation|useHash: true").expect("valid pattern")
});

impl Routes {
    pub(super) fn of_project(tree: &Tree, sources: &[String], is_in_use: impl Fn(&str) -> bool) -> Self {
        let mut tables = Vec::new();
        let mut in_hash = false;
        let is_code = |file: &&String| {
            matches!(
                address::extension(file).as_str(),
                "js" | "jsx" | "ts" | "tsx" | "mjs" | "vue" | "svelte"
            )
        };
        for file in sources.iter().filter(is_code) {
            let Some(source) = tree.read(file).ok().filter(|source| !source.is_minified()) else { continue };
            in_hash |= HASH_ROUTER.is_match(source.text());
            if ROUTER.is_match(source.text()) {
                tables.push((
                    file,
                    table(source.text(), |entry| component_file(tree, file, source.text(), entry)),
                ));
            }
        }
        if tables.iter().any(|(file, table)| !table.is_empty() && is_in_use(file)) {
            tables.retain(|(file, _)| is_in_use(file));
        }
        let mut routes: Vec<Route> = tables.into_iter().flat_map(|(_, table)| table).collect();
        routes.iter_mut().for_each(|route| route.in_hash = in_hash);
        for manifest in sources.iter().filter_map(|file| Some((file, file.strip_suffix("package.json")?))) {
            let text = tree.read(manifest.0).map(|source| source.text().to_owned()).unwrap_or_default();
            if ["next", "astro", "nuxt", "gatsby", "@sveltejs/kit"]
                .iter()
                .any(|name| text.contains(&format!("\"{name}\"")))
            {
                routes
                    .extend(sources.iter().filter_map(|file| by_place(file, file.strip_prefix(manifest.1)?)));
            }
        }
        Self(routes)
    }

    /// The table of a router whose source we have only as it is served.
    pub(super) fn of_bundle(code: &str) -> Self {
        static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\bpath:\s*["'`]([\w/:.?*-]{0,200})["'`],\s*(?:exact:[^,]+,\s*)?(?:name:[^,]+,\s*)?(?:element|[cC]omponent|lazy|redirect)\b"#)
                .expect("valid pattern")
        });
        let route = |entry: regex::Captures| Route {
            pattern: format!("/{}", entry[1].trim_matches('/')),
            file: None,
            in_hash: false,
        };
        Self(ENTRY.captures_iter(code).map(route).collect())
    }

    /// The most specific route for a path below the base. A route for every address declares none.
    pub fn find(&self, path: &str) -> Option<&Route> {
        let matching = self.0.iter().filter(|route| !route.takes_everything() && route.matches(path));
        // An index route follows the layout that it stands in.
        matching.max_by_key(|route| std::cmp::Reverse(route.pattern.matches([':', '*']).count()))
    }
}

impl Route {
    pub fn is_fixed(&self) -> bool {
        !self.pattern.contains([':', '*', '('])
    }

    pub fn takes_everything(&self) -> bool {
        self.pattern == "/*" || (self.pattern.contains("(.*)") && self.pattern.matches('/').count() == 1)
    }

    fn matches(&self, path: &str) -> bool {
        let mut segments = address::page_key(path).split('/').filter(|segment| !segment.is_empty());
        for part in self.pattern.split('/').filter(|part| !part.is_empty()) {
            match segments.next() {
                _ if part.contains('*') => return true,
                None if part.ends_with('?') => {}
                Some(segment) if part.starts_with(':') || part.eq_ignore_ascii_case(segment) => {}
                _ => return false,
            }
        }
        segments.next().is_none()
    }
}

/// A relative route belongs to the nearest one above it that is indented less.
fn table(code: &str, file_of: impl Fn(&str) -> Option<String>) -> Vec<Route> {
    let entries: Vec<_> = PATH.captures_iter(code).take(2000).collect();
    let mut parents: Vec<(usize, String)> = Vec::new();
    let mut routes = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let at = entry.get_match();
        let line = code[..at.start()].rsplit('\n').next().unwrap_or_default();
        if line.trim_start().starts_with("//")
            || line.trim_start().starts_with("{/*")
            || is_menu_entry(code, at)
        {
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        parents.retain(|(outer, _)| *outer < indent);
        let written = entry.get(1).map_or("", |path| path.as_str());
        let parent = parents.last().filter(|_| !written.starts_with('/')).map_or("", |(_, parent)| parent);
        let pattern = format!(
            "/{}",
            format!("{}/{written}", parent.trim_end_matches('*').trim_matches('/')).trim_matches('/')
        );
        parents.push((indent, pattern.clone()));
        let end = entries.get(index + 1).map_or(code.len(), |next| next.get_match().start());
        routes.push(Route { pattern, file: file_of(&code[at.end()..end]), in_hash: false });
    }
    routes
}

/// A menu's list has paths too, but says nothing of what to show at them.
fn is_menu_entry(code: &str, path: regex::Match) -> bool {
    static TARGET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"\b(element|[cC]omponents?|lazy|load\w*|redirect\w*|children|view|render|handler|page)\s*[:(,]",
        )
        .expect("valid pattern")
    });
    let start = code[..path.start()].rfind('{').unwrap_or(0);
    let mut depth = 1;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    let end = code[path.end()..].bytes().position(closes).map_or(code.len(), |length| path.end() + length);
    path.as_str().split(['"', '\'', '`']).next().is_some_and(|key| key.contains(':'))
        && !TARGET.is_match(&code[start..end])
}

fn component_file(tree: &Tree, router: &str, code: &str, entry: &str) -> Option<String> {
    static LAZY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"import\(\s*["']([^"']+)["']"#).expect("valid pattern"));
    // The innermost element is the page; those around it are guards and layouts.
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[cC]omponent\s*[:=]\s*\{?\s*([A-Z]\w*)|<([A-Z]\w*)[^<>]*/>").expect("valid pattern")
    });
    let entry = entry.split("<Route").next().unwrap_or(entry);
    if let Some(lazy) = LAZY.captures(entry) {
        return imports::resolve(tree, router, &lazy[1]);
    }
    let name = NAME.captures(entry)?;
    let name = name.get(1).or(name.get(2))?.as_str();
    imports::of_name(tree, router, code, name).or_else(|| Some(router.to_owned()))
}

/// The route of a page in a framework that routes by files.
fn by_place(file: &str, in_package: &str) -> Option<Route> {
    let path = in_package.strip_prefix("src/").unwrap_or(in_package);
    let (stem, extension) = path.rsplit_once('.')?;
    let route = match (stem.split_once('/')?, extension) {
        (("app", rest), "js" | "jsx" | "ts" | "tsx" | "mdx") => rest.strip_suffix("page")?,
        (("routes", rest), "svelte") => rest.strip_suffix("+page")?,
        (("pages", rest), "js" | "jsx" | "tsx" | "astro" | "md" | "mdx" | "vue" | "html") => {
            address::page_key(rest)
        }
        _ => return None,
    };
    let segments = route.split('/').filter(|segment| !segment.is_empty() && !segment.starts_with(['(', '@']));
    let segment = |segment: &str| match segment {
        rest if rest.contains("[...") => "*".to_owned(),
        named if named.contains('[') => ":name".to_owned(),
        fixed => fixed.to_owned(),
    };
    let pattern = format!("/{}", segments.map(segment).collect::<Vec<_>>().join("/"));
    let is_page =
        !pattern.contains("/_") && !pattern.starts_with("/api/") && !matches!(&*pattern, "/404" | "/500");
    is_page.then(|| Route { pattern, file: Some(file.to_owned()), in_hash: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_routes_join_their_parents() {
        let code = r#"
            const menu = [{ path: '/pricing', label: 'Pricing' }, { path: '/team', label: 'Team' }];
            const more = [{ path: '/help', name: 'help', component: Help }];
            <Route path="/" element={<Home />} />
            <Route path="/account" element={<Account />}>
              <Route path="orders/:id" element={<Order />} />
            </Route>
            {/* <Route path="/old" element={<Old />} /> */}
            <Route path="*" element={<NotFound />} />"#;
        let routes = Routes(table(code, |_| None));
        assert_eq!(routes.find("/account/orders/7").unwrap().pattern, "/account/orders/:id");
        assert!(routes.find("/help").is_some());
        for undeclared in ["/pricing", "/team", "/orders/7", "/old", "/account/orders"] {
            assert!(routes.find(undeclared).is_none(), "{undeclared}");
        }
    }

    #[test]
    fn files_declare_routes() {
        let pattern = |file| by_place(file, file).map(|route| route.pattern);
        assert_eq!(pattern("src/app/(shop)/items/[id]/page.tsx").unwrap(), "/items/:name");
        assert_eq!(pattern("src/pages/docs/index.astro").unwrap(), "/docs");
        assert_eq!(pattern("src/routes/+page.svelte").unwrap(), "/");
        assert_eq!(pattern("pages/_app.tsx").or(pattern("app/layout.tsx")), None);
    }
}
