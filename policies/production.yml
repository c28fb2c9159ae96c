# A site that must stay in search results.
version: 1
expect:
  - name: Search engines reach the site
    bots: [Googlebot, bingbot]
    allowed: /
lint:
  site-blocked: error
