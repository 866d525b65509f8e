# Every setting is optional. On a pull request, this file is read from the base branch.

# What was promised: pages, forms, buttons, sound.
# plan: PLAN.md

# Only if the project is not built and served correctly by itself.
# build: npm ci && npm run build
# serve: npm start

# A repair must not break this command.
# test: npm test

# Previews often share a real backend, so requests that write are blocked unless they are listed.
# allow-writes: [/api/contact]

# While you try it out: report, but never fail.
report-only: false
