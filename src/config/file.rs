//! Reads `.thirdbutton.yml`.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Settings, UsageError};
use crate::record::Script;
use crate::text;

pub const FILE_NAMES: [&str; 2] = [".thirdbutton.yml", ".thirdbutton.yaml"];

/// The YAML scanner's time is quadratic in nesting and aliases, so its input is capped.
const SIZE_LIMIT: usize = 64 * 1024;
const NESTING_LIMIT: usize = 64;

impl Settings {
    /// Reads the file given with `--config`, or else the project's own if it has one.
    pub fn load(project: &Path, named: Option<&Path>) -> Result<Self, UsageError> {
        let own = FILE_NAMES.map(|name| project.join(name));
        let Some(path) = named.or_else(|| own.iter().map(AsRef::as_ref).find(|path: &&Path| path.exists()))
        else {
            return Ok(Self::default());
        };
        let shown = path.strip_prefix(project).unwrap_or(path).display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| {
            UsageError(format!("Cannot read the config file {shown}: {error}. Check its path."))
        })?;
        Self::parse(&bytes, &shown)
    }

    /// `name` stands for the file in messages.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self, UsageError> {
        if bytes.len() > SIZE_LIMIT {
            return Err(UsageError(format!(
                "{name} is larger than 64 KiB, the limit for a config file. Shorten it."
            )));
        }
        let yaml = text::decode(bytes);
        if nests_too_deeply(&yaml) {
            return Err(UsageError(format!(
                "{name} nests brackets more than {NESTING_LIMIT} deep. Close them."
            )));
        }
        let settings: Option<Self> =
            Script::from_yaml(&yaml).map_err(|error| explain(&error, name, &yaml))?;
        let mut settings = settings.unwrap_or_default();
        settings.given.config_file = Some(name.to_owned());
        settings.validate_file().map_err(|error| UsageError(format!("{name}: {error}")))?;
        Ok(settings)
    }

    /// The schema that editors use to complete and check the file.
    pub fn json_schema() -> serde_json::Value {
        schemars::schema_for!(Self).to_value()
    }
}

pub fn nests_too_deeply(yaml: &str) -> bool {
    let depths = yaml.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().is_some_and(|depth| depth > NESTING_LIMIT)
}

fn explain(error: &serde_yaml::Error, name: &str, yaml: &str) -> UsageError {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"unknown (field|variant) `([^`]*)`, expected (.*)").expect("valid pattern")
    });
    static POSITION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" at line \d+ column \d+").expect("valid pattern"));

    let message = error.to_string();
    let message = POSITION.replace(&message, "");
    let place = error.location().map_or(name.to_owned(), |at| format!("{name}, line {}", at.line()));
    let near = error.location().map(|at| yaml.split('\n').take(at.line()).skip(at.line().saturating_sub(2)));
    let has_false_space =
        |line: &str| line.contains(":\u{a0}") || line.trim_start_matches(' ').starts_with(['\t', '\u{a0}']);
    if near.into_iter().flatten().any(has_false_space) {
        return UsageError(format!("{place}: YAML needs plain spaces here, not a tab or a no-break space."));
    }
    let Some(found) = UNKNOWN.captures(&message) else {
        return UsageError(format!(
            "{place}: {message}. Correct that line; docs/configuration.md lists every key."
        ));
    };
    let kind = if &found[1] == "field" { "key" } else { "value" };
    let nearest = text::nearest(&found[2], found[3].split('`').skip(1).step_by(2)).unwrap_or_default();
    UsageError(format!("{place}: unknown {kind} `{}`. Did you mean `{nearest}`?", &found[2]))
}
