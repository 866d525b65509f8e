//! The project's code, parsed only when a rule asks for it, and what could not be read.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use regex::Regex;

use super::{Code, Kind, Node, among, markup, pattern};
use crate::layers::{Context, Outcome};
use crate::process::Deadline;
use crate::repo::{Source, Tree, Unreadable};
use crate::text;

/// Nobody writes more than this by hand.
const LARGEST_CODE: usize = 1 << 20;

pub struct Project {
    pub tree: Arc<Tree>,
    /// Every file of code or markup that could be read, sorted by path.
    pub files: Vec<SourceFile>,
    pub deadline: Deadline,
    unread: Vec<(String, Unreadable)>,
    /// The places in `files` of the modules that each name in a Python import can mean.
    modules: HashMap<String, Vec<usize>>,
}

pub struct SourceFile {
    pub path: String,
    pub source: Arc<Source>,
    pub authorship: Authorship,
    code: OnceLock<Vec<Code>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authorship {
    Own,
    /// A test, a fixture or a sample, which no visitor runs.
    Sample,
    /// A copy of someone else's code, or a build's output.
    Foreign,
    Minified,
    Huge,
}

/// Runs `work` on the project, away from the threads that drive the browser and the network.
pub async fn analyse(context: &Context, work: fn(&Project) -> Outcome) -> Outcome {
    let (tree, deadline) = (context.tree.clone(), context.deadline);
    let analysis = tokio::task::spawn_blocking(move || {
        let project = Project::read(tree, deadline);
        let mut outcome = work(&project);
        outcome.not_covered.extend(project.not_covered());
        outcome.incomplete = deadline.passed().then(|| deadline.reason());
        outcome
    });
    match analysis.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(outcome) => outcome,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(_)) => Outcome::incomplete(deadline.reason()),
    }
}

impl Authorship {
    pub fn of_path(path: &str) -> Self {
        let foreign = pattern!(
            r"(?i)(?:^|/)(?:vendors?|third[_-]?party|bower_components|site-packages|\.?venv",
            r"|\.pythonlibs|\.cache|\.local|\.yarn|\.next|\.nuxt|\.vite|\.output|\.svelte-kit|dist",
            r"|coverage|attached_assets)/|\.d\.[cm]?ts$"
        );
        let sample = pattern!(
            r"(?i)(?:^|/)(?:tests?|__tests__|__mocks__|spec|e2e|cypress|fixtures?|testdata",
            r"|examples?|samples?)/|[._-](?:test|spec|stories|cy|example|sample)\.\w+$",
            r"|(?:^|/)(?:test[_-][^/]*\.(?:py|[cm]?[jt]s|sh|php)|conftest\.py|tests\.py)$"
        );
        match () {
            () if foreign.is_match(path) => Self::Foreign,
            () if sample.is_match(path) => Self::Sample,
            () => Self::Own,
        }
    }

    pub fn of(path: &str, source: &Source) -> Self {
        let (text, is_page) = (source.text(), markup::is_markup(extension(path)));
        let head = &text[..text.floor_char_boundary(400)];
        match Self::of_path(path) {
            Self::Own if !is_page && (source.is_minified() || path.contains(".min.")) => Self::Minified,
            Self::Own if text.len() > LARGEST_CODE * if is_page { 8 } else { 1 } => Self::Huge,
            Self::Own
                if !is_page
                    && text.len() > 10_000
                    && pattern!(r"/\*!|@license|@preserve|@generated").is_match(head) =>
            {
                Self::Foreign
            }
            authorship => authorship,
        }
    }
}

impl SourceFile {
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Nothing if it is too large, or was not written by hand.
    pub fn code(&self) -> &[Code] {
        self.code.get_or_init(|| match self.authorship {
            Authorship::Own => Code::parse(&self.path, &self.source),
            _ => Vec::new(),
        })
    }

    pub fn is_markup(&self) -> bool {
        markup::is_markup(extension(&self.path))
    }
}

impl Project {
    fn read(tree: Arc<Tree>, deadline: Deadline) -> Self {
        let is_code = |path: &&String| {
            markup::is_markup(extension(path)) || among(extension(path), "js jsx mjs cjs ts mts cts tsx py")
        };
        let read = |path: &String| match tree.read(path) {
            Ok(source) => {
                let authorship = Authorship::of(path, &source);
                rayon::iter::Either::Left(SourceFile {
                    path: path.clone(),
                    source,
                    authorship,
                    code: OnceLock::new(),
                })
            }
            Err(why) => rayon::iter::Either::Right((path.clone(), why)),
        };
        let (files, unread): (Vec<SourceFile>, _) =
            tree.files().par_iter().filter(is_code).filter(|_| !deadline.passed()).partition_map(read);
        let mut modules = HashMap::<_, Vec<_>>::new();
        for (place, file) in files.iter().enumerate() {
            modules.entry(stem(&file.path).to_owned()).or_default().push(place);
        }
        Self { tree, files, deadline, unread, modules }
    }

    #[cfg(test)]
    pub fn in_memory(files: &[(&str, &str)]) -> Self {
        Self::read(Arc::new(Tree::in_memory(files)), Deadline::after(std::time::Duration::MAX))
    }

    pub fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }

    /// Any file's text.
    pub fn source(&self, path: &str) -> Result<Arc<Source>, Unreadable> {
        self.file(path).map_or_else(|| self.tree.read(path), |file| Ok(file.source.clone()))
    }

    pub fn own_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| file.authorship == Authorship::Own)
    }

    /// What `find` finds in the project's own code. Only files whose text or path matches `sign` are parsed.
    pub fn search<'a, T: Send>(
        &'a self,
        sign: &Regex,
        find: impl Fn(&'a Code) -> Vec<T> + Send + Sync,
    ) -> Vec<T> {
        let wanted = |file: &&SourceFile| {
            file.authorship == Authorship::Own
                && !self.deadline.passed()
                && (sign.is_match(file.text()) || sign.is_match(&file.path))
        };
        self.files.par_iter().filter(wanted).flat_map_iter(SourceFile::code).flat_map_iter(find).collect()
    }

    /// The project's own code in which this word stands.
    pub fn code_with<'a>(&'a self, word: &str) -> impl Iterator<Item = &'a Code> {
        self.own_files()
            .filter(move |file| word_offsets(file.text(), word).next().is_some())
            .flat_map(SourceFile::code)
    }

    /// The function that a callee or a handler means: in its own file, or the only one of that name that
    /// it can have imported.
    pub fn function<'a>(&'a self, reference: Node<'a>) -> Option<Node<'a>> {
        if let Some(function) = reference.value().of(Kind::Function) {
            return Some(function);
        }
        let origin = reference.origin().of(Kind::Name)?;
        let files = self.imported_files(origin)?.into_iter();
        let functions = files.flat_map(SourceFile::code).flat_map(|code| code.all(Kind::Function));
        let is_method = reference != origin;
        let renamed =
            origin.only_write().and_then(|write| write.name.parent()?.field("name")).filter(|_| !is_method);
        let name = renamed.map_or(reference.name(), Node::text);
        let mut functions = functions.filter(|function| {
            function.name() == name
                && function.function().is_none()
                && (is_method || function.naming().is_some_and(|name| !name.is(Kind::Property)))
        });
        functions.next().filter(|_| functions.next().is_none())
    }

    /// The project's own modules from which a name may be imported, or that a `require` call loads.
    pub fn imported_files(&self, name: Node<'_>) -> Option<Vec<&SourceFile>> {
        let import = if name.is(Kind::Call) { name } else { name.only_write()?.name.statement() }.text();
        let import = Some(import).filter(|it| pattern!(r"^(?:import|from)\b|\brequire\(").is_match(it))?;
        let module = pattern!(r#"['"]([^'"]+)['"]|^(?:from|import) ([\w.]+)"#).captures(import)?;
        Some(match module.get(1) {
            Some(path) => vec![self.file(self.tree.guess_module(&name.code.path, path.as_str())?)?],
            None => self
                .modules
                .get(module[2].rsplit('.').next()?)?
                .iter()
                .map(|place| &self.files[*place])
                .collect(),
        })
    }

    fn not_covered(&self) -> Vec<String> {
        let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for file in &self.files {
            let why = match file.authorship {
                Authorship::Own if file.code.get().into_iter().flatten().all(|code| code.whole) => continue,
                Authorship::Own => "did not parse in full, so parts were not analysed",
                Authorship::Sample => "not analysed as code (tests and samples)",
                Authorship::Foreign => "not analysed as code (vendored or built)",
                Authorship::Minified => "not analysed as code (minified)",
                Authorship::Huge => "not analysed as code (larger than 1 MiB)",
            };
            groups.entry(why.to_owned()).or_default().push(&file.path);
        }
        for (path, why) in &self.unread {
            groups.entry(format!("not read ({why})")).or_default().push(path);
        }
        let mut lines: Vec<_> = groups.into_iter().collect();
        let others =
            self.tree.files().iter().filter(|path| among(extension(path), "rb go java kt cs rs ex astro"));
        lines.push((
            "not analysed as code (another language)".to_owned(),
            others.map(String::as_str).collect(),
        ));
        let line = |(why, paths): (String, Vec<&str>)| {
            format!("{} {why}: {}", text::count(paths.len(), "file"), text::list(&paths, 8))
        };
        lines.into_iter().filter(|(_, paths)| !paths.is_empty()).map(line).collect()
    }
}

pub fn extension(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, extension)| extension)
}

/// The name by which a module is imported: its file's without the extension, or its folder's for an index.
pub fn stem(path: &str) -> &str {
    let mut names = path.rsplit('/');
    let name = names.next().unwrap_or(path);
    let is_code = among(extension(name), "js jsx mjs cjs ts mts cts tsx py php vue svelte html");
    match name.rsplit_once('.').filter(|_| is_code).map_or(name, |(stem, _)| stem) {
        index @ ("index" | "__init__") => names.next().unwrap_or(index),
        stem => stem,
    }
}

/// Where `word` stands in `text` as a whole word.
pub fn word_offsets<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    let in_word = |at: Option<usize>| {
        at.and_then(|at| text.as_bytes().get(at))
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    };
    let places = memchr::memmem::find_iter(text.as_bytes(), word);
    places
        .filter(move |at| !word.is_empty() && !in_word(at.checked_sub(1)) && !in_word(Some(at + word.len())))
}
