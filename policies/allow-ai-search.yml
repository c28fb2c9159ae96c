# Keeps the site visible to the major AI search crawlers.
version: 1
expect:
  - name: AI search reaches the site
    bots: ai-search
    allowed: /
