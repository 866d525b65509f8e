name: thirdbutton
description: Checks a pull request's preview in six layers, repairs what it can on a side branch, and posts the record.
branding:
  icon: check-circle
  color: red

inputs:
  preview-url:
    description: The running preview. By default the host's deployment is found, or else the site is built in the job.
  preview-headers:
    description: "`Name: value` lines that open a protected preview. They are sent to its origin only."
  preview-project:
    description: In a monorepo, the host's name for this project.
  preview-wait:
    description: The most seconds to wait for a deployment. The default is 600.
  site:
    description: A folder of ready static files, such as one that an earlier step built.
  base-url:
    description: A running site of the base branch, in place of a build of it.
  plan:
    description: The file that says what was promised. The default is PLAN.md.
  layers:
    description: Any of review, security, links, accessibility, conformance and browser. The default is all six.
  fix:
    description: How proven fixes are offered, as `branch`, `pull-request` or `off`.
    default: branch
  model:
    description: anthropic/NAME or openai/NAME. No model is used unless one is named.
  model-url:
    description: A compatible server's URL, including /v1.
  api-key:
    description: The model's key.
  build-env:
    description: "`NAME=value` lines for the project's build. A fork's build never gets them."
  same-behaviour:
    description: Set to true to block on every change of behaviour, as for a refactor.
  offline:
    description: With `true`, only the site's own origins are contacted.
  budget:
    description: Seconds for verifying, the build and the wait aside. The default is 360.
  report-only:
    description: With `true`, the verdict is reported and never fails the job.
  config:
    description: The config file, read from the base branch. The default is .thirdbutton.yml.
  working-directory:
    description: The project's folder in the repository.
  out:
    description: Where the record and the reports go. The default is thirdbutton-report.
  cache:
    description: A folder for actions/cache to keep. The base's install and build are stored there for the next run.
  shard:
    description: This job's share of the pages, as in 2/4. A shard posts nothing and repairs nothing.
  merge:
    description: Folders that hold the shards' records, one a line. They are joined and posted as one run.
  github-token:
    description: The token for reading the pull request, posting and pushing.
    default: ${{ github.token }}
  comment-author:
    description: The login behind `github-token` if that is an app's own, as in my-app[bot].

outputs:
  verdict:
    description: pass, fail or incomplete.
  record:
    description: The path of record.json, from the workspace.
  fix-branch:
    description: The side branch that holds the fixes. Empty if none was pushed.

runs:
  using: docker
  image: Dockerfile
  args: [action]
