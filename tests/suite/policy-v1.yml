version: 1
robots: robots.txt
site: https://example.com
extends: [production]
custom_bots: [AcmeBot]
unenforceable: skip
lint: { sitemap-missing: "off", bom: error }

targets:
  www:
    expect:
      - name: Search engines reach the shop
        bots: [search, AcmeBot]
        allowed: [/, /shop/*]
        blocked: [/admin/*]
        except: [/admin/help/*]
        except_bots: [Baiduspider]
      - { bots: Googlebot, allowed_from: [open.txt], blocked_from: shut.txt }
      - { bots: ai-search, allowed: /, yields: true }
    changes:
      deny:
        - { bots: search, newly: blocked, urls: [/blog/*] }
      accept:
        - { bots: "ai:all", except_bots: GPTBot, newly: allowed, base: 3f9c1a7e52d0, reason: Site launch }
    pages:
      indexable: [/]
      noindex: [/account]
      resources: [/]
  staging:
    robots: staging.txt
    status: 401
    extends: staging
