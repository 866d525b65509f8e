//! Embeds axe-core, at the version that package.json pins, from node_modules or else through `npm pack`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sha2::{Digest, Sha256};

const VERSION: &str = "4.14.1";
const SHA256: &str = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c";
const FILES: [(&str, &str); 2] = [("axe.min.js", "axe.min.js"), ("locales/_template.json", "axe-texts.json")];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=demo");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if let Err(why) = embed(&out) {
        println!(
            "cargo::error=axe-core {VERSION} is needed to build: {why}. Install npm and run `npm install`."
        );
    }
}

fn embed(out: &Path) -> Result<(), String> {
    let candidates = [PathBuf::from("node_modules/axe-core"), out.join("package")];
    let package = match candidates.into_iter().find(|package| is_genuine(package)) {
        Some(package) => package,
        None => download(out)?,
    };
    FILES.iter().try_for_each(|(from, to)| {
        fs::copy(package.join(from), out.join(to)).map(drop).map_err(|error| format!("{from}: {error}"))
    })
}

fn is_genuine(package: &Path) -> bool {
    fs::read(package.join("axe.min.js")).is_ok_and(|bytes| format!("{:x}", Sha256::digest(bytes)) == SHA256)
}

fn download(out: &Path) -> Result<PathBuf, String> {
    run(Command::new("npm").args(["pack", "--silent", &format!("axe-core@{VERSION}")]).current_dir(out))?;
    run(Command::new("tar").args(["-xzf", &format!("axe-core-{VERSION}.tgz")]).current_dir(out))?;
    Some(out.join("package")).filter(|package| is_genuine(package)).ok_or("its checksum is wrong".to_owned())
}

fn run(command: &mut Command) -> Result<(), String> {
    let program = command.get_program().display().to_string();
    match command.output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("{program} ended with {}", output.status)),
        Err(error) => Err(format!("{program} did not start ({error})")),
    }
}
