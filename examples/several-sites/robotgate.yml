version: 1
extends: [production, block-ai-training]

targets:
  shop:
    robots: shop/robots.txt
    site: https://shop.example.com
    expect:
      - name: Search engines reach every product
        bots: search
        allowed_from: shop/sitemap.xml
      - name: Nobody crawls the checkout
        bots: everyone
        blocked: /checkout/*
  blog:
    robots: blog/robots.txt
    site: https://blog.example.com
    expect:
      - name: Press releases may be used for training
        bots: ai-training
        allowed: /press/*
  staging:
    robots: staging/robots.txt
    extends: staging
