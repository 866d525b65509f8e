//! Astro sites whose pages on demand are built for a host's own runtime. They are built once more, for Node.

use super::package::Package;
use crate::repo::Tree;

const HOSTED_ADAPTERS: [&str; 3] = ["@astrojs/cloudflare", "@astrojs/vercel", "@astrojs/netlify"];
/// Where those adapters put the code of such pages.
const SERVER_CODE: [&str; 5] = [
    "dist/server/entry.mjs",
    "dist/_worker.js",
    ".vercel/output/functions",
    ".netlify/v1/functions",
    ".netlify/functions-internal",
];

/// The command, if the build in `app` needs it.
pub(super) fn node_build(package: &Package, tree: &Tree, app: &std::path::Path) -> Option<String> {
    HOSTED_ADAPTERS.iter().find(|adapter| package.depends_on(adapter))?;
    SERVER_CODE.iter().find(|path| app.join(path).exists())?;
    let names = ["mjs", "ts", "js", "mts"].map(|extension| format!("astro.config.{extension}"));
    let config = names.iter().find(|name| tree.contains(&format!("{}{name}", package.folder)))?;
    // Its major version runs four ahead of Astro's. It stands beside the project's packages, and uses their Astro.
    let version = r#"$(node -p "parseInt(require('astro/package.json').version) + 4")"#;
    let wrapper = format!(
        "import own from './{config}'; import node from '@astrojs/node'; export default {{ ...own, adapter: node({{ mode: 'standalone' }}) }};"
    );
    Some(format!(
        r#"npm install --no-save --legacy-peer-deps --include=dev --no-audit --no-fund "@astrojs/node@{version}" && echo "{wrapper}" > on-node.config.mjs && astro build --config on-node.config.mjs"#
    ))
}
