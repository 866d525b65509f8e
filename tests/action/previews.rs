//! Finding the head commit's preview, as each host reports it.

use serde_json::json;

use crate::github::{BOT, State};
use crate::job::{Ended, Pull, add_link, assert_has, preview_of, site};
use crate::support::{Project, Server, page, text};

/// Runs a job after `announce` has told GitHub, and nothing else has, of a commit and an address.
fn run_after(pull: &Pull, url: &str, announce: impl FnOnce(&mut State, &str, &str)) -> Ended {
    {
        let state = &mut pull.github.state();
        (state.deployments, state.statuses, state.check_runs, state.comments) = Default::default();
        announce(state, &pull.head, url);
    }
    pull.job().run()
}

fn sound_pull() -> Pull {
    Pull::open(site(), |project| add_link(project, "index.html", "pricing.html"))
}

#[track_caller]
fn assert_checked(ended: &Ended, url: &str) {
    assert!(
        text(&ended.assert_status(0).record["target"]).starts_with(url),
        "{}\n{}",
        ended.record["target"],
        ended.run
    );
}

type Announce = fn(&mut State, &str, &str);

#[test]
fn each_host_is_understood() {
    let pull = sound_pull();
    let (preview, _files) = preview_of(&pull.clone);
    let hosts: [Announce; 9] = [
        |state, head, url| {
            state.status(
                head,
                "Vercel",
                "success",
                "Deployment has completed",
                "https://vercel.com/acme/shop/1",
            );
            state.deploy(head, "vercel[bot]", "Preview", "success", url);
        },
        |state, head, url| state.deploy(head, "render[bot]", "feature - shop PR #7", "success", url),
        |state, head, url| {
            state.status(head, "netlify/shop/deploy-preview", "success", "Deploy Preview ready!", url)
        },
        |state, head, url| {
            let summary = format!(
                "<td>Preview URL:</td><a href='{url}'>it</a> Branch Preview URL: <a href='{url}/branch'>"
            );
            state.host_check(head, "Cloudflare Pages", "https://dash.cloudflare.com/1", &summary);
        },
        |state, head, url| state.host_check(head, "AWS Amplify Console Web Preview", url, ""),
        |state, head, url| {
            state.host_check(
                head,
                "Deploy Preview",
                "https://github.com/acme/shop/runs/1",
                &format!("[{url}]({url})"),
            )
        },
        |state, head, url| {
            let logo = "<a href=\"https://workers.dev\"><img src=\"https://logos.example/w.png\"></a>";
            let row = format!(
                "| ✅ Deployment successful! | shop | {} | <a href='{url}'>Commit Preview URL</a> |",
                &head[..8]
            );
            state.comment(
                "cloudflare-workers-and-pages[bot]",
                &format!("## Deploying with {logo}\n| Latest Commit |\n{row}"),
            );
        },
        |state, head, url| {
            drop(state.comment(
                BOT,
                &format!(
                    "Visit the preview URL for this PR (updated for commit {}):\n\n[{url}]({url})",
                    &head[..7]
                ),
            ))
        },
        |state, head, url| {
            state.status(
                head,
                "Vercel",
                "success",
                "Deployment has completed",
                "https://vercel.com/acme/shop/1",
            );
            state.comment(
                "vercel[bot]",
                &format!(
                    "| **shop** | ✅ Ready ([Inspect](https://vercel.com/acme/1)) | [Visit Preview]({url}) |"
                ),
            );
        },
    ];
    for announce in hosts {
        assert_checked(&run_after(&pull, &preview.url, announce), &preview.url);
    }
}

#[test]
fn what_is_stale_or_a_strangers_is_never_tested() {
    let pull = sound_pull();
    let (preview, _files) = preview_of(&pull.clone);
    let ended = run_after(&pull, &preview.url, |state, head, url| {
        let ready = |commit: &str| {
            format!(
                "### ✅ Deploy Preview ready!\n| Latest commit | {commit} |\n| Deploy Preview | [{url}]({url}) |"
            )
        };
        state.deploy(&pull.base, "vercel[bot]", "Preview", "success", url);
        state.comment("netlify[bot]", &ready(&pull.base));
        state.comment("vercel[bot]", &format!("✅ Ready | [Visit Preview]({url})"));
        for stranger in ["netlify", "netlify-preview[bot]", BOT] {
            state.comment(stranger, &ready(head));
        }
        state.deploy(head, BOT, "ci-secrets", "in_progress", "");
    });
    assert!(!text(&ended.assert_status(0).record["target"]).starts_with(&preview.url));
    ended.assert_note("so the site was built and served in the job");
}

#[test]
fn a_deployment_under_way_is_awaited() {
    let pull = sound_pull();
    let (preview, _files) = preview_of(&pull.clone);
    run_after(&pull, "", |state, head, _| state.deploy(head, "vercel[bot]", "Preview", "in_progress", ""))
        .assert_incomplete("raise `preview-wait`");

    let url = preview.url.clone();
    pull.github.state().charged.clear();
    pull.github.state().before("GET deployments/", 3, move |state| {
        state.advance_deployment("success", &url);
        None
    });
    assert_checked(&pull.job().inputs(&[("preview-wait", "300")]).run(), &preview.url);
    let asked = format!("GET commits/{}/status", pull.head);
    assert_eq!(pull.github.state().charged.iter().filter(|request| **request == asked).count(), 1);
}

#[test]
fn a_failed_deployment_is_reported_and_a_declined_one_is_built_here() {
    let pull = sound_pull();
    let netlify = |state: &'static str, description: &'static str| {
        run_after(&pull, "https://app.netlify.com/1", |github, head, url| {
            github.status(head, "netlify/shop/deploy-preview", state, description, url)
        })
    };
    netlify("failure", "Build script returned 2.")
        .assert_incomplete("to Netlify (shop) failed (Build script returned 2)");
    let declined = netlify("success", "Deploy Preview canceled.");
    declined.assert_status(0);
    declined.assert_note("Netlify (shop) made no preview");
}

#[test]
fn each_project_of_a_monorepo_has_its_own_preview_comment_and_check() {
    let (web, docs) = (page("Web", ""), page("Docs", ""));
    let projects = Project::new(&[("apps/web/index.html", &web), ("apps/docs/index.html", &docs)]);
    let pull = Pull::open(projects, |project| add_link(project, "apps/docs/index.html", "gone.html"));
    let previews = ["web", "docs"].map(|name| {
        let (preview, files) = preview_of(&Project::new(&[(
            "index.html",
            &pull.clone.read(&format!("apps/{name}/index.html")),
        )]));
        pull.github.state().deploy(
            &pull.head,
            "vercel[bot]",
            &format!("Preview – acme-{name}"),
            "success",
            &preview.url,
        );
        (preview, files)
    });
    assert_checked(&pull.job().inputs(&[("working-directory", "apps/web")]).run(), &previews[0].0.url);
    let docs = pull.job().inputs(&[("working-directory", "./apps/docs/")]).run();
    assert_eq!(docs.assert_status(1).findings()[0]["file"], "index.html");
    assert_eq!(pull.github.state().annotations[0].1["path"], json!("apps/docs/index.html"));
    assert_eq!(
        pull.checks(&pull.head),
        ["thirdbutton (apps/web): success", "thirdbutton (apps/docs): failure"]
    );
    assert_eq!(pull.github.state().comments.len(), 2);

    pull.job().run().assert_incomplete("ambiguous");
    assert_checked(&pull.job().inputs(&[("preview-project", "acme-web")]).run(), &previews[0].0.url);
}

#[test]
fn what_is_no_preview_is_neither_opened_nor_awaited() {
    let pull = sound_pull();
    let hosts: [Announce; 5] = [
        |state, head, url| state.deploy(head, "railway-app[bot]", "shop / shop-pr-7", "success", url),
        |state, head, _| state.status(head, "Vercel", "failure", "Deployment was blocked", ""),
        |state, head, _| {
            state.status(head, "Vercel", "failure", "Deployment rate limited — retry in 24 hours.", "")
        },
        |state, head, _| {
            state.status(
                head,
                "Vercel",
                "failure",
                "No GitHub account was found matching the commit author",
                "",
            )
        },
        |state, head, _| {
            state.host_check(head, "Deploy Preview", "https://github.com/acme/shop/actions/runs/5/job/6", "");
            (state.check_runs[0]["status"], state.check_runs[0]["conclusion"]) =
                (json!("in_progress"), json!(null));
        },
    ];
    // A dashboard's address, on a port where nothing listens.
    let dashboard = "http://127.0.0.1:9/project/7c9e6679-7425-40de-944b-e07fc1f90ae7?environmentId=1";
    for announce in hosts {
        let ended = run_after(&pull, dashboard, announce);
        ended.assert_status(0);
        ended.assert_note("so the site was built and served in the job");
    }
    run_after(&pull, "", |state, head, _| {
        state.status(head, "Vercel", "failure", "Deployment has failed", "")
    })
    .assert_incomplete("to Vercel failed");
}

#[test]
fn a_protected_preview_that_we_found_is_built_here_and_one_that_was_given_is_not() {
    let pull = Pull::with_dead_link();
    let wall = Server::start(axum::Router::new().fallback(async || {
        let cookie = [("set-cookie", "_vercel_sso_nonce=1; Path=/; HttpOnly")];
        (
            axum::http::StatusCode::UNAUTHORIZED,
            cookie,
            axum::response::Html("<title>Authentication Required</title>"),
        )
    }));
    let ended = run_after(&pull, &wall.url, |state, head, url| {
        state.deploy(head, "vercel[bot]", "Preview", "success", url)
    });
    ended.assert_status(1).only("dead-link");
    assert_has(
        &pull.comment(),
        "behind Vercel's deployment protection, so the site was built and served in the job",
    );
    ended.assert_note("VERCEL_AUTOMATION_BYPASS_SECRET");

    pull.job()
        .inputs(&[("preview-url", &wall.url)])
        .run()
        .assert_incomplete("is behind Vercel's deployment protection");
    pull.job()
        .inputs(&[("preview-headers", "x-vercel-protection-bypass: stale")])
        .run()
        .assert_incomplete("did not open it");
}
