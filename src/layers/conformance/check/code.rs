//! The site's own code, which may put on a page what is not there on arrival.

use super::{Checker, Search};
use crate::site::{address, project};
use crate::text;

const SIZE_LIMIT: usize = 8 << 20;
const CODE: &[&str] = &["js", "mjs", "jsx", "ts", "tsx", "vue", "svelte", "php", "py", "rb", "ejs", "hbs"];

impl Checker<'_> {
    /// The project's code and data in lower case; where it has no code, the scripts that the site serves.
    pub async fn code(&self) -> &str {
        let gather = async || {
            let tree = &self.context.tree;
            let is_code = |file: &str| CODE.contains(&address::extension(file).as_str());
            let is_wanted = |file: &&String| {
                (is_code(file) || (file.ends_with(".json") && !file.contains("package")))
                    && !(project::is_test(file) || project::is_foreign(file))
                    && self.plans.all.iter().all(|plan| plan.source != **file)
            };
            let written =
                tree.files().iter().filter(is_wanted).filter_map(|file| Some((file, tree.read(file).ok()?)));
            let (mut code, mut has_code) = (String::new(), false);
            for (file, source) in written.filter(|(file, source)| !(source.is_minified() && is_code(file))) {
                has_code |= is_code(file);
                code.push_str(&text::fold(source.text()));
                if code.len() > SIZE_LIMIT {
                    break;
                }
            }
            for url in
                self.live.survey.scripts.iter().filter(|url| !has_code && !project::is_foreign(url.path()))
            {
                if let Some(source) = self.live.tracer.served(url).await.filter(|_| code.len() < SIZE_LIMIT) {
                    code.push_str(&text::fold(source.text()));
                }
            }
            code
        };
        self.code.get_or_init(gather).await
    }

    /// Why words that no page shows on arrival may show later.
    pub(super) async fn may_appear(&self, search: &Search<'_>, words: &str) -> Option<String> {
        let words = text::fold(words);
        let hides = |held: &str, shown: &str| {
            text::fold(held).matches(&words).count() > text::fold(shown).matches(&words).count()
        };
        if let Some((sheet, _)) =
            search.views.iter().find(|(_, view)| hides(&view.look.held, &view.look.shown))
        {
            return Some(format!("{} holds these words out of sight", sheet.path));
        }
        let is_inline = search.views.iter().any(|(_, view)| text::fold(&view.look.code).contains(&words));
        (is_inline || self.code().await.contains(&words))
            .then(|| "the site's code holds these words, so it may show them later".to_owned())
    }
}
