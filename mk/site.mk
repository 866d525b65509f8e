.PHONY: test-builds

# Installs and builds Next.js, Astro, Vue and Svelte projects under npm, pnpm and yarn.
test-builds: node_modules
	cargo test --test site frameworks -- --ignored --test-threads 1
