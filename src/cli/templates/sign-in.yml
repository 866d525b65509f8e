
# Pages behind the sign-in are checked once this names a test account of yours.
# sign-in: member
# journeys:
#   - name: member
#     steps:
#       - go: /login
#       - type: { into: Email, env: SITE_EMAIL }
#       - type: { into: Password, env: SITE_PASSWORD }
#       - click: Sign in
#       - expect: { text: Your account }
