# Keeps out the major AI crawlers: training, search and user-triggered fetches.
version: 1
expect:
  - name: AI crawlers stay out
    bots: ai
    blocked: /*
