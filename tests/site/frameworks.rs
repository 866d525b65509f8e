//! Real installs and builds, too slow for every run: `make test-builds`.

use serde_json::json;

use crate::support::{Project, Run};

const HEAD: &str = "<title>Shop</title><meta name=\"description\" content=\"A shop\" /><link rel=\"icon\" href=\"data:,\" />";

fn check(project: &Project, args: &[&str]) -> Run {
    project.check(&[&["--layers", "links,accessibility"], args].concat())
}

fn vite_page(script: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><head>{HEAD}</head><body><div id=\"app\"></div><script type=\"module\" src=\"{script}\"></script></body></html>"
    )
}

#[test]
#[ignore = "installs and builds Next.js"]
fn next_is_built_and_started() {
    let manifest = json!({"scripts": {"build": "next build"}, "dependencies": {"next": "15.5.9", "react": "19.1.0", "react-dom": "19.1.0"}});
    let layout = "export const metadata = {\n  title: 'Create Next App',\n  description: 'A shop',\n};\n\
        export default function Layout({ children }) {\n  return <html lang=\"en\"><body><main>{children}</main></body></html>;\n}\n";
    let home = "import Link from 'next/link';\nexport default function Home() {\n  return (<>\n    <h1>Shop</h1>\n\
        <p><Link href=\"/pricing\">Pricing</Link></p>\n  </>);\n}\n";
    let price = "export default function Price() {\n  return (<>\n    <h1>Price</h1>\n    <input name=\"coupon\" />\n  </>);\n}\n";
    let project = Project::new(&[
        ("package.json", &manifest.to_string()),
        ("next.config.mjs", "const nextConfig = {\n  basePath: '/shop',\n};\nexport default nextConfig;\n"),
        ("app/layout.jsx", layout),
        ("app/page.jsx", home),
        ("app/(sale)/price/page.jsx", price),
    ]);
    let run = check(&project, &[]);
    assert_eq!(
        run.errors(),
        [
            "dead-link app/page.jsx:5",
            "label app/(sale)/price/page.jsx:4",
            "placeholder-metadata app/layout.jsx:2"
        ],
        "{run}"
    );

    project.replace("app/page.jsx", "next/link", "./absent");
    assert_eq!(check(&project, &[]).only("failed-build")["file"], "app/page.jsx");
}

#[test]
#[ignore = "installs and builds Astro"]
fn astro_is_built_with_yarn() {
    let manifest = json!({"type": "module", "scripts": {"build": "astro build"}, "dependencies": {"astro": "4.16.19"}, "packageManager": "yarn@1.22.22"});
    let layout = format!(
        "<html lang=\"en\"><head>{HEAD}</head><body>\n<nav><a href=\"/blgo\">Blog</a></nav>\n<main><slot /></main></body></html>\n"
    );
    let home = "---\nimport Layout from '../layouts/Layout.astro';\n---\n<Layout>\n  <h1>Shop</h1>\n  <button class=\"cart\"></button>\n</Layout>\n";
    let project = Project::new(&[
        ("package.json", &manifest.to_string()),
        (
            "astro.config.mjs",
            "import { defineConfig } from 'astro/config';\nexport default defineConfig({});\n",
        ),
        ("src/layouts/Layout.astro", &layout),
        ("src/pages/index.astro", home),
        (
            "src/pages/blog.md",
            "---\nlayout: ../layouts/Layout.astro\n---\n# Blog\n\nRead the [first post](/posts/first).\n",
        ),
    ]);
    let run = check(&project, &[]);
    assert_eq!(
        run.errors(),
        [
            "button-name src/pages/index.astro:6",
            "dead-link src/layouts/Layout.astro:2",
            "dead-link src/pages/blog.md:6"
        ],
        "{run}"
    );
}

#[test]
#[ignore = "installs and builds Vue"]
fn vue_is_installed_from_the_root_of_its_pnpm_workspace() {
    let dependencies = json!({"vue": "3.5.13", "vue-router": "4.5.0", "vite": "5.4.21", "@vitejs/plugin-vue": "5.2.4", "brand": "workspace:*"});
    let main = "import { createApp, h } from 'vue';\nimport { createRouter, createWebHashHistory, RouterView } from 'vue-router';\n\
        import Home from './Home.vue';\nconst routes = [\n  { path: '/', component: Home },\n  { path: '/cart', component: () => import('./Cart.vue') },\n];\n\
        createApp(() => h('main', h(RouterView))).use(createRouter({ history: createWebHashHistory(), routes })).mount('#app');\n";
    let home = "<script setup>\nimport brand from 'brand';\n</script>\n<template>\n  <h1>{{ brand }}</h1>\n  <RouterLink to=\"/basket\">Basket</RouterLink>\n</template>\n";
    let project = Project::new(&[
        ("package.json", "{\"private\": true}"),
        ("pnpm-workspace.yaml", "packages:\n  - 'apps/*'\n  - brand\n"),
        ("brand/package.json", "{\"name\": \"brand\", \"type\": \"module\", \"main\": \"index.js\"}"),
        ("brand/index.js", "export default 'Shop';"),
        (
            "apps/web/package.json",
            &json!({"type": "module", "scripts": {"build": "vite build"}, "dependencies": dependencies})
                .to_string(),
        ),
        (
            "apps/web/vite.config.js",
            "import vue from '@vitejs/plugin-vue';\nexport default { plugins: [vue()] };",
        ),
        ("apps/web/index.html", &vite_page("/src/main.js")),
        ("apps/web/src/main.js", main),
        ("apps/web/src/Home.vue", home),
        (
            "apps/web/src/Cart.vue",
            "<template>\n  <h1>Cart</h1>\n  <input :value=\"1\" class=\"amount\">\n</template>\n",
        ),
    ]);
    let run = check(&project, &["apps/web"]);
    assert_eq!(run.errors(), ["dead-link src/Home.vue:6", "label src/Cart.vue:3"], "{run}");
}

#[test]
#[ignore = "installs and builds Svelte"]
fn svelte_is_found_below_the_root_and_built_with_modern_yarn() {
    let dependencies = json!({"svelte": "5.20.0", "vite": "5.4.21", "@sveltejs/vite-plugin-svelte": "4.0.4"});
    let manifest = json!({"type": "module", "scripts": {"build": "vite build"}, "dependencies": dependencies, "packageManager": "yarn@4.9.1"});
    let app = "<script>\n  const sizes = ['S', 'M'];\n</script>\n<main>\n  <h1>Shop</h1>\n  {#each sizes as size}\n    <button class=\"size\" data-size={size}></button>\n  {/each}\n\
        <p><a href=\"/help\">Help</a></p>\n</main>\n<style>.size { padding: 20px }</style>\n";
    let project = Project::new(&[
        ("client/package.json", &manifest.to_string()),
        (
            "client/vite.config.js",
            "import { svelte } from '@sveltejs/vite-plugin-svelte';\nexport default { plugins: [svelte()] };",
        ),
        ("client/index.html", &vite_page("/src/main.js")),
        (
            "client/src/main.js",
            "import { mount } from 'svelte';\nimport App from './App.svelte';\nmount(App, { target: document.getElementById('app') });",
        ),
        ("client/src/App.svelte", app),
    ]);
    let run = check(&project, &[]);
    assert_eq!(
        run.errors(),
        ["button-name client/src/App.svelte:7", "dead-link client/src/App.svelte:9"],
        "{run}"
    );
}
