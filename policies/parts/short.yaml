# Take the "#" off what you need, and check the file with `sentinel-env policy lint`.
# `sentinel-env policy show` prints the rules that it gives, such as {{first rule}}.
extends: {{preset}}

files:
  # hide: [.env.production, ~/Documents]  # patterns as in .gitignore, or from ~ or /
  # read-only: [migrations]
  # writable: [~/notes]

network:
  # allow: [github.com, "*.example.com"]  # closes the rest; `sentinel-env policy learn` finds yours
  # deny: [uploads.example.com]

commands:
  # deny: [npm publish]
  # ask: [git push]

variables:
  # hide: ["AWS_*"]

# The run sees a stand-in for each of these. Only the hosts get the real value.
secrets:
  # STRIPE_KEY: [api.stripe.com]
