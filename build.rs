//! Embeds axe-core and bundles the probe and the backend's launcher, with the versions that package.json pins: from node_modules, or else through npm.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sha2::{Digest, Sha256};

const VERSION: &str = "4.14.1";
const SHA256: &str = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c";
const ESBUILD: &str = "esbuild@0.28.2";
const FILES: [(&str, &str); 2] = [("axe.min.js", "axe.min.js"), ("locales/_template.json", "axe-texts.json")];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=demo");
    println!("cargo::rerun-if-changed=examples/rules");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if let Err(why) = embed(&out) {
        println!(
            "cargo::error=axe-core {VERSION} is needed to build: {why}. Install npm and run `npm install`."
        );
    }
    println!("cargo::rerun-if-changed=src/driver/probe");
    let launcher_files = fs::read_dir("backend").into_iter().flatten().flatten().map(|entry| entry.path());
    for file in launcher_files.filter(|path| path.is_file()) {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    if let Err(why) = bundle_scripts(&out) {
        println!("cargo::error=The scripts could not be bundled: {why}. Install npm and run `npm install`.");
    }
}

fn bundle_scripts(out: &Path) -> Result<(), String> {
    let mut bundler = find_esbuild(Path::new(".")).or_else(|| find_esbuild(out));
    if bundler.is_none() {
        run(Command::new("npm")
            .args(["install", "--silent", "--ignore-scripts", ESBUILD, "--prefix"])
            .arg(out))?;
        bundler = find_esbuild(out);
    }
    let bundler = bundler.ok_or("esbuild has no build for this machine")?;
    let bundle = |arguments: &[&str], name: &str| {
        let mut command = Command::new(&bundler);
        command.args(arguments).args(["--bundle", "--minify-whitespace", "--charset=utf8"]);
        run(command.arg(format!("--outfile={}", out.join(name).display())))
    };
    bundle(&["src/driver/probe/api.js"], "probe.js")?;
    bundle(&["backend/main.mjs", "--platform=node", "--format=esm", "--packages=external"], "launcher.mjs")
}

/// npm installs only the build for this machine, which runs without Node.
fn find_esbuild(project: &Path) -> Option<PathBuf> {
    let builds = fs::read_dir(project.join("node_modules/@esbuild")).ok()?;
    builds.flatten().map(|build| build.path().join("bin/esbuild")).find(|program| program.is_file())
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
        Ok(output) => Err(format!(
            "{program} ended with {} ({})",
            output.status,
            String::from_utf8_lossy(&output.stderr).replace('\n', " ")
        )),
        Err(error) => Err(format!("{program} did not start ({error})")),
    }
}
