name: thirdbutton

on:
  pull_request:
    # A description is a plan, so editing it starts a run too.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: write # the side branch; `read` is enough with `fix: off`
  pull-requests: write # the comment
  checks: write # the check run and its annotations
  deployments: read # finding the preview
  statuses: read # finding the preview
  issues: read # the issues that a pull request closes

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/thirdbutton@v0
        with:
          fix: branch
          # A dependency update should change no behaviour, so there any change blocks.
          same-behaviour: ${{ contains(fromJSON('["dependabot[bot]", "renovate[bot]"]'), github.event.pull_request.user.login) }}
          # model: anthropic/claude-sonnet-5-6
          # api-key: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: thirdbutton-report
          path: thirdbutton-report
