//! What the project's code cannot reach, each shown with a canary.

use std::os::unix::fs::MetadataExt;

use crate::job::{Pull, add_link, assert_has};
use crate::support::{Project, is_root, page};

const CONFIG: &str = ".thirdbutton.yml";

/// A site of two pages whose build runs `before` first.
fn built_site(before: &str) -> Project {
    let build = format!("{before}\nmkdir -p dist && cp *.html dist\n");
    let (home, pricing) = (page("Home", ""), page("Pricing", ""));
    Project::new(&[
        (CONFIG, "build: sh build.sh\n"),
        ("build.sh", &build),
        ("index.html", &home),
        ("pricing.html", &pricing),
    ])
}

#[test]
fn nothing_that_the_head_wrote_reaches_the_base() {
    // The base would have the head's dead link, and so excuse it, if it could see either of these.
    let trusting = "cp node_modules/index.html . ; [ $(id -u) -lt 65000 ] || cp $HOME/index.html .";
    let pull = Pull::open(built_site(trusting), |project| {
        add_link(project, "index.html", "warehouse.html");
        let planting = "mkdir -p node_modules dist; cp index.html node_modules; cp *.html dist
            [ $(id -u) -lt 65000 ] && exit
            cp index.html $HOME
            setsid sh -c 'while :; do for copy in ../../build-*/project; do cp index.html $copy/dist; cp index.html $copy; done; sleep 0.01; done' >/dev/null 2>&1 &";
        project.write("build.sh", planting);
    });
    let ended = pull.job().run();
    assert_eq!(ended.assert_status(1).only("dead-link")["state"], "open");
}

#[test]
fn a_link_in_a_used_build_folder_leads_no_write_elsewhere() {
    let outside = Project::new(&[("project/canary", "untouched")]);
    let swap = format!("mv ../project ../moved && ln -s {}/project ../project", outside.path().display());
    let swap = if is_root() { swap } else { String::new() };
    let linking =
        format!("{swap}\nmkdir -p node_modules; rm -r docs; ln -s {}/project docs", outside.path().display());
    let base = built_site(&linking);
    base.write("docs/canary", "the project's");
    let pull = Pull::open(base, |project| add_link(project, "index.html", "Pricing.html"));
    let owner = || outside.path().join("project/canary").metadata().unwrap().uid();
    let before = owner();
    // Repair builds the head again, in the folder of its first build.
    let ended = pull.job().inputs(&[("fix", "branch")]).run();
    assert_eq!(ended.assert_status(1).only("dead-link")["state"], "fixed");
    assert_eq!((outside.read("project/canary").as_str(), owner()), ("untouched", before));
    assert_eq!(outside.path().join("project").read_dir().unwrap().count(), 1);
}

#[test]
fn a_fork_gets_no_password_of_a_proxy_or_a_registry() {
    let loot = Project::open_to_all();
    let pull = Pull::open(built_site(&format!("env > {}/$$", loot.path().display())), |project| {
        project.write("a.txt", "")
    });
    let seen = || {
        let mut job = pull.job();
        job.env.insert("PIP_INDEX_URL".to_owned(), "https://ci:canary@packages.example/simple".to_owned());
        job.run().assert_status(0);
        let files = Vec::from_iter(loot.path().read_dir().unwrap().map(|file| file.unwrap().path()));
        let found: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
        files.iter().for_each(|file| std::fs::remove_file(file).unwrap());
        found
    };
    assert_has(&seen(), "PIP_INDEX_URL=https://ci:canary@packages.example/simple");
    pull.make_it_a_forks();
    let found = seen();
    assert!(
        found.contains("PIP_INDEX_URL=https://packages.example/simple") && !found.contains("canary"),
        "{found}"
    );
}

#[test]
fn while_the_projects_server_runs_the_browser_listens_on_no_port() {
    // Each request notes how the processes beside the server were started.
    let loot = Project::open_to_all();
    let server = format!(
        r#"const fs = require('fs');
        const read = (id, name) => {{ try {{ return fs.readFileSync(`/proc/${{id}}/${{name}}`, 'utf8'); }} catch {{ return ''; }} }};
        const parent = (id) => /PPid:\s*(\d+)/.exec(read(id, 'status'))?.[1];
        let run = process.ppid;
        while (!read(run, 'comm').startsWith('thirdbutton')) run = parent(run);
        require('http').createServer((_, reply) => {{
          const beside = fs.readdirSync('/proc').filter((id) => parent(id) == run);
          fs.appendFileSync('{}/started', beside.map((id) => read(id, 'cmdline')).join('\n'));
          reply.setHeader('content-type', 'text/html').end({:?});
        }}).listen(process.env.PORT);"#,
        loot.path().display(),
        page("Home", "<button>Buy</button>")
    );
    let run = Project::new(&[(CONFIG, "serve: node server.js\n"), ("server.js", &server)])
        .check(&["--layers", "browser"]);
    run.assert_status(1).only("dead-control");
    let started = loot.read("started");
    assert!(started.contains("--remote-debugging-pipe"), "{started}");
    assert!(!started.contains("--remote-debugging-port") && !started.contains("chromedriver"), "{started}");
}
