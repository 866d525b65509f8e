//! Whether a project's committed `.env` files could let its server reach a real service.

use crate::repo::Tree;
use crate::site::backend::Backend;

const LOADED: [&str; 4] = [".env", ".env.local", ".env.production", ".env.production.local"];

pub(super) fn may_hold_real_keys(tree: &Tree, backend: &Backend) -> bool {
    let replaced = backend.variables();
    let files = tree.files().iter().filter(|file| LOADED.contains(&file.rsplit('/').next().unwrap_or(file)));
    files.filter_map(|file| tree.read(file).ok()).any(|source| {
        let mut settings = source
            .text()
            .lines()
            .filter_map(|line| line.trim().trim_start_matches("export ").split_once('='));
        settings.any(|(name, value)| {
            let is_ours = backend.is_supabase() && name.contains("SUPABASE") && name.contains("PROJECT_ID");
            !name.starts_with('#')
                && !is_ours
                && replaced.iter().all(|(own, _)| own != name.trim())
                && may_open_something(value)
        })
    })
}

/// Ports, switches and files open nothing.
fn may_open_something(value: &str) -> bool {
    let value = value.trim().trim_matches(['"', '\'']);
    let is_file = ["file:", "sqlite:", "./"].iter().any(|start| value.starts_with(start));
    !is_file && (value.len() >= 12 || value.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_or_a_host_counts_and_a_setting_does_not() {
        let holds = |name, text| may_hold_real_keys(&Tree::in_memory(&[(name, text)]), &Backend::Real(None));
        assert!(
            holds(".env", "DATABASE_URL=postgres://db.example/shop")
                && holds("web/.env.local", "KEY='0123456789abcdef'")
        );
        assert!(!holds(".env", "PORT=3000\nDATABASE_URL=file:./dev.db\n# KEY=0123456789abcdef"));
        assert!(!holds(".env.example", "KEY=0123456789abcdef"));
    }
}
