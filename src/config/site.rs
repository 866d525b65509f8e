//! How a project is built and served when it is not detected.

use schemars::JsonSchema;
use serde::Deserialize;

/// One shell command, or several that run in turn.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a command, or a list of commands")]
pub enum Commands {
    One(String),
    Several(Vec<String>),
}

/// One server, or several.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a command, or `run` with an optional `port`, or a list of those")]
pub enum Servers {
    Several(Vec<Server>),
    One(Server),
}

/// A command that keeps running. It finds its port in the variable PORT.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Server {
    Command(String),
    WithPort {
        /// The shell command.
        #[serde(alias = "command")]
        run: String,
        /// The port on which it listens, where that is fixed.
        port: Option<u16>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum BackendChoice {
    Detected,
    Supabase,
    Off,
    Own(url::Url),
}

impl super::Settings {
    pub fn backend_choice(&self) -> Result<BackendChoice, super::UsageError> {
        let Some(written) = self.backend.as_deref().map(str::trim) else {
            return Ok(BackendChoice::Detected);
        };
        match written.to_lowercase().as_str() {
            "off" | "false" | "no" => Ok(BackendChoice::Off),
            "supabase" => Ok(BackendChoice::Supabase),
            _ => super::web_address("backend", written).map(BackendChoice::Own).map_err(|_| {
                super::UsageError(format!(
                    "`backend` is `{written}`. Write `supabase`, `off`, or a full URL such as http://127.0.0.1:54321."
                ))
            }),
        }
    }

    pub fn has_fixed_port(&self) -> bool {
        self.serve.iter().flat_map(Servers::all).any(|server| server.port().is_some())
    }

    /// Whether two copies of the site can run side by side.
    pub fn can_run_twice(&self) -> bool {
        !self.has_fixed_port() && !matches!(self.backend_choice(), Ok(BackendChoice::Own(_)))
    }

    /// Whether opening the site may run the project's code. Beside `build`, a relative `site` is the folder that it writes.
    pub fn may_build(&self) -> bool {
        self.url.is_none()
            && self.site.as_ref().is_none_or(|folder| self.build.is_some() && folder.is_relative())
    }
}

impl Commands {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(command) => std::slice::from_ref(command),
            Self::Several(commands) => commands,
        }
    }
}

impl Servers {
    pub fn all(&self) -> &[Server] {
        match self {
            Self::One(server) => std::slice::from_ref(server),
            Self::Several(servers) => servers,
        }
    }
}

impl Server {
    pub fn command(&self) -> &str {
        let (Self::Command(run) | Self::WithPort { run, .. }) = self;
        run
    }

    pub fn port(&self) -> Option<u16> {
        if let Self::WithPort { port, .. } = self { *port } else { None }
    }
}
