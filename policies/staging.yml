# A site that no crawler may read.
version: 1
expect:
  - name: Staging is closed to crawlers
    bots: everyone
    blocked: /*
lint:
  site-blocked: "off"
