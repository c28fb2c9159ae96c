# Keeps out the major crawlers that collect training data.
version: 1
expect:
  - name: AI training crawlers stay out
    bots: ai-training
    blocked: /*
